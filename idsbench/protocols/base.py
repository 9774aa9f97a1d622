"""What every protocol shares."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from idsbench.data.dataset import Dataset, data_identity, dataset_in
from idsbench.data.description import Description
from idsbench.data.locate import Files, locate
from idsbench.protocols.pool import Pool
from idsbench.protocols.split import Split, split_rows
from idsbench.support.bounds import Probability, Share

# For each fold's name, the rows to learn from and the rows to test on. A lone fold is named "".
OuterSplits = dict[str, tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, kw_only=True)
class Protocol(ABC):
    """Decides which rows train, validate, calibrate and test.

    Write `outer_splits`, and name the class as `_target_` in `protocol/NAME.yaml`. Its dataclass fields are
    its keys. Merging equal rows, caps, and counting what crosses the split are done for it.

    Parameters:
        test_size: The share of rows to test on, for protocols that have a use for one.
        validation_size: The share of the rest for searches and early stopping.
        calibration_size: The share of what is then left for thresholds, if the run sets any.
        frequent_share: A row with more than this share of its class's flows trains without being split.
        sample_rows: Of more training rows than this, a sample is fitted on. Every test row is scored.

    Example:
        >>> class LastRows(Protocol):
        ...     def outer_splits(self, pool):
        ...         cut = round(len(pool.rows) * (1 - self.test_size))
        ...         return {"": (pool.rows[:cut], pool.rows[cut:])}
        >>> protocol = LastRows(frequent_share=1)
        >>> dataset = protocol.load(Description(simulated_flows=1000))
        >>> protocol.split(dataset, seed=0).folds[0].test[[0, -1]].tolist()
        [800, 999]
    """

    name: str = "custom"
    test_size: Share = 0.2
    validation_size: Share = 0.15
    calibration_size: Share = 0.15
    frequent_share: Probability = 0.01
    sample_rows: Annotated[int, Field(ge=1000)] | None = 2_000_000

    uses_test_file: ClassVar[bool] = False
    uses_time: ClassVar[bool] = False  # Whether `pool.dataset.times` is read.
    leaks: ClassVar[bool] = False  # Whether it splits row by row, whatever is equal or in one group.
    independent_rows: ClassVar[bool] = True  # Whether test rows are a random sample, which intervals suppose.

    @property
    def keeps_duplicates(self) -> bool:
        return False

    @property
    def balances_first(self) -> bool:
        return False

    def describe(self, description: Description) -> Description:
        """The dataset as this protocol has to read it."""
        return description

    def load(self, description: Description, frame: pd.DataFrame | None = None) -> Dataset:
        return self.read(description, locate(self.describe(description), self.uses_test_file, frame))

    def read(self, description: Description, files: Files) -> Dataset:
        return dataset_in(self.describe(description), files, self.uses_time)

    def identity(self, description: Description) -> str:
        """Of the data that `load` would give, without reading it."""
        description = self.describe(description)
        return data_identity(description, locate(description, self.uses_test_file), self.uses_time)

    def groups(self, dataset: Dataset) -> np.ndarray | None:
        """Rows of one group stay on one side, even if equal rows then cross the split."""
        return dataset.groups

    def withheld(self, dataset: Dataset, seed: int) -> dict[str, np.ndarray]:
        """By reason, masks of rows that are counted and not split."""
        return {}

    def split(self, dataset: Dataset, seed: int, calibrate: bool = False, window: int | None = None) -> Split:
        """With a `window`, a model also sees a row's past, so rows are equal only if their pasts are."""
        return split_rows(dataset, self, seed, calibrate, window)

    @abstractmethod
    def outer_splits(self, pool: Pool) -> OuterSplits:
        """Each fold's rows to learn from and rows to test on."""

    def inner_split(self, pool: Pool, known: np.ndarray, calibrate: bool) -> list[np.ndarray]:
        """A fold's rows to learn from, as training, validation and calibration rows."""
        train, validation = pool.hold_out(known, self.validation_size)
        train, calibration = pool.hold_out(train, self.calibration_size) if calibrate else (train, train[:0])
        return [train, validation, calibration]

    def frequent_in(self, pool: Pool, fold: str) -> np.ndarray:
        """The frequent rows that this fold trains on."""
        return pool.frequent
