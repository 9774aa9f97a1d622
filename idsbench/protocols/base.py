"""What every protocol shares, and the rows that it is given to split."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from idsbench.data.dataset import Dataset, load_dataset
from idsbench.data.description import Description
from idsbench.data.duplicates import renumbered
from idsbench.support.bounds import Probability, Share
from idsbench.support.rows import stratified_share

# For each fold's name, the rows to learn from and the rows to test on. A lone fold is named "".
OuterSplits = dict[str, tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Pool:
    """The rows that a protocol splits, as positions in `dataset`. `y` and `units` cover all its rows."""

    dataset: Dataset
    rows: np.ndarray  # Labelled, distinct and capped; in the files' order.
    frequent: np.ndarray  # Further rows, which train without being split.
    y: np.ndarray  # Class numbers; 0 is benign.
    units: np.ndarray  # Rows with one number belong on one side: equal rows, or the rows of a group.
    rng: np.random.Generator  # Draw all random numbers from it.

    def strata(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's unit, renumbered from 0, and each unit's rarest class."""
        unit_of_row, y = renumbered(self.units[rows]), self.y[rows]
        strata = np.empty(unit_of_row.max(initial=-1) + 1, dtype=int)
        for label in np.argsort(-np.bincount(y), kind="stable"):
            strata[unit_of_row[y == label]] = label
        return unit_of_row, strata

    def hold_out(self, rows: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
        """The remaining rows, and a stratified random share. Rows of one unit stay together."""
        unit_of_row, strata = self.strata(rows)
        held = stratified_share(strata, share, self.rng)[unit_of_row]
        return rows[~held], rows[held]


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

    Example:
        >>> class LastRows(Protocol):
        ...     def outer_splits(self, pool):
        ...         cut = round(len(pool.rows) * (1 - self.test_size))
        ...         return {"": (pool.rows[:cut], pool.rows[cut:])}
        >>> from idsbench.protocols.split import split_rows
        >>> dataset = load_dataset(Description(simulated_flows=1000))
        >>> split_rows(dataset, LastRows(frequent_share=1), seed=0).folds[0].test[[0, -1]].tolist()
        [800, 999]
    """

    name: str = "custom"
    test_size: Share = 0.2
    validation_size: Share = 0.15
    calibration_size: Share = 0.15
    frequent_share: Probability = 0.01

    uses_test_file: ClassVar[bool] = False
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
        return load_dataset(self.describe(description), self.uses_test_file, frame)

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
