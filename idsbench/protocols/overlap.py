"""How many test rows a protocol would also train on: the audit's view of the protocols."""

from idsbench.data.dataset import Dataset
from idsbench.protocols.base import Protocol
from idsbench.protocols.paper import Paper
from idsbench.support.errors import UserError


def overlaps(dataset: Dataset, protocol: Protocol, seed: int) -> list[dict]:
    """Under the protocol, and under a random split unless there is a test file."""
    random = (
        [Paper(name="paper", test_size=protocol.test_size)] if len(dataset) == dataset.training_rows else []
    )
    found = []
    for each in (protocol, *random):
        try:
            fold = each.split(dataset, seed).folds[0]
        except UserError:  # A dataset too small to split still deserves its audit.
            continue
        found.append(
            {
                "protocol": each.name,
                "test_rows": len(fold.test),
                "also_in_training": fold.test_rows_in_training,
            }
        )
    return found
