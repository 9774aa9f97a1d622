"""One network trains, and another tests."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from idsbench.data.dataset import Dataset, dataset_in
from idsbench.data.description import Description
from idsbench.data.duplicates import also_in, firsts, positions_of, renumbered, without_duplicates
from idsbench.data.locate import Files, locate
from idsbench.data.repeats import frequent_rows
from idsbench.data.transfer import with_target
from idsbench.protocols.base import OuterSplits, Pool, Protocol
from idsbench.protocols.split import Split
from idsbench.support.errors import UserError
from idsbench.support.fingerprints import fingerprint


@dataclass(frozen=True, kw_only=True)
class Transfer(Protocol):
    """Trains on the dataset, and tests on a fixed share of the target. Always binary.

    The target's other rows are its pool, which is used only if `local_rows` asks for some. Where the target
    is the dataset itself, the whole pool trains.

    Parameters:
        target: A dataset's name. Without it, the target is `dataset.test_path`.
        local_rows: How many rows of the pool get their labels, and join the training.
        local_choice: `active` picks them in rounds, from the labels of earlier rounds alone.
    """

    target: str | None = None
    local_rows: Annotated[int, Field(ge=0)] = 0
    local_choice: Literal["random", "active"] = "random"
    target_description: Description | None = None

    def describe(self, description: Description) -> Description:
        return replace(description, task="binary", test_path=None)

    def describe_target(self, source: Description) -> Description:
        if not (self.target_description or source.test_path):
            raise UserError("protocol=transfer needs protocol.target=NAME, or dataset.test_path=FILE.")
        # A file is laid out as the source is, but has attacks of its own.
        target = self.target_description or replace(
            source, name="file", files=[], families={}, simulated_flows=None, note=None
        )
        return self.describe(replace(target, path=source.test_path or target.path, features=source.features))

    def identity(self, description: Description) -> str:
        sides = (description, self.describe_target(description))
        return fingerprint([Protocol.identity(self, side) for side in sides])

    def read(self, description: Description, files: Files) -> Dataset:
        target = self.describe_target(description)
        # What the target's cells look like must not decide which columns are features.
        return with_target(
            super().read(description, files), dataset_in(target, locate(target, False), judge_content=False)
        )

    def _tested(self, dataset: Dataset, seed: int) -> np.ndarray:
        """A mask of the target's test rows. It depends on no label, and on no row of the source."""
        assert dataset.target
        units, start = dataset.target.groups, dataset.training_rows
        is_grouped = units is not None
        units = renumbered(dataset.row_ids(dataset.columns)[start:] if units is None else units)
        draws, flows = np.random.default_rng([seed, 1]).random(len(units))[firsts(units)], np.bincount(units)
        if not is_grouped:
            draws[frequent_rows(flows, np.zeros_like(flows), self.frequent_share)] = 1
        is_tested = ((draws < self.test_size) & (draws < draws.max())) | (draws == draws.min())
        return is_tested[units]

    def withheld(self, dataset: Dataset, seed: int) -> dict[str, np.ndarray]:
        assert dataset.target
        if not dataset.target.is_source:
            return {}
        return {"tested_as_the_target": np.pad(self._tested(dataset, seed), (0, dataset.training_rows))}

    def outer_splits(self, pool: Pool) -> OuterSplits:
        start = pool.dataset.training_rows
        return {"": (pool.rows, start + positions_of(pool.y[start:] >= 0))}

    def split(self, dataset: Dataset, seed: int, calibrate: bool = False, window: int | None = None) -> Split:
        assert dataset.target
        if window and self.local_rows:
            raise UserError("protocol.local_rows cannot be used with a window, which would hold other rows.")
        whole = super().split(dataset, seed, calibrate, window)
        (fold,), ids = whole.folds, dataset.row_ids(dataset.columns)
        is_tested, flows = self._tested(dataset, seed)[fold.test - dataset.training_rows], fold.flows.copy()
        test = without_duplicates(fold.test[is_tested], ids, dataset.y, flows)
        pool = without_duplicates(fold.test[~is_tested], ids, np.zeros_like(dataset.y), flows)
        if len(np.unique(dataset.y[test])) < 2:
            raise UserError("The target's test rows have one class only. Raise protocol.test_size.")
        wanted = 0 if dataset.target.is_source else self.local_rows
        if wanted > len(pool):
            raise UserError(
                f"protocol.local_rows is {wanted:,}, but the pool has {len(pool):,} distinct rows."
            )
        known = np.r_[fold.train, fold.validation, fold.calibration]
        fold = replace(
            fold,
            test=test,
            flows=flows,
            test_repeats=np.zeros(len(test), bool),
            test_rows_in_training=int(also_in(test, known, ids).sum()),
            pool=pool,
        )
        duplicates = whole.dropped["duplicate"] + len(is_tested) - len(test) - len(pool)
        return Split(
            [fold], whole.dropped | {"duplicate": duplicates, "left_in_the_pool": len(pool) - wanted}
        )
