"""The parameters that every network, and every vote with one in it, shares."""

from dataclasses import dataclass, fields
from importlib import import_module
from typing import Annotated, Any, Self

from pydantic import Field

from idsbench.models.weighing import Weighing
from idsbench.support.bounds import Count, Device, Dropout, Positive
from idsbench.support.rows import Rows

MOST_EPOCHS = 150


@dataclass(kw_only=True)
class Trained(Weighing):
    """The parameters of a model that is, or contains, a network.

    Parameters:
        units: The width of each hidden layer.
        dropout: Applied before the last layer.
        learning_rate: Adam's, at the peak of its one cycle.
        epochs, visits: Without `epochs`, enough to pass over `visits` rows: from 2 to 150.
        patience: The epochs without progress on validation rows after which it stops.
        step_width: The inputs in a recurrent step. None takes 8, 4, 2 or 1: the most that makes five steps.
        bins: A recurrent network also reads a learnt function of each input, with this many pieces.
        steps: Where rows are true sequences, their length. It overrides `step_width`.
    """

    units: Annotated[int, Field(ge=1, le=8192)] = 64
    dropout: Dropout = 0.2
    learning_rate: Positive = 0.02
    batch_size: Count = 256
    epochs: Count | None = None
    visits: Count = 1_500_000
    patience: Count | None = 25
    step_width: Count | None = 8
    bins: Annotated[int, Field(ge=2, le=256)] | None = None
    steps: Count | None = None
    device: Device = "auto"

    def fit(self, X: Any, y: Any, validation: Rows | None = None, *, benign: Any = None) -> Self:
        import_module(
            "torch"
        )  # Before the work is shared out: only a loaded library can be held to a thread.
        return super().fit(X, y, validation, benign=benign)

    def network_parameters(self) -> dict[str, Any]:
        """What a committee hands on to a member that is a network."""
        return {field.name: getattr(self, field.name) for field in fields(Trained)} | {"offsets": False}

    def epochs_for(self, rows: int) -> int:
        return self.epochs or min(max(2, round(self.visits / rows)), MOST_EPOCHS)
