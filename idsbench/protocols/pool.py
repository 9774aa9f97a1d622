"""The rows that a protocol is given to split."""

from dataclasses import dataclass

import numpy as np

from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import renumbered
from idsbench.support.rows import stratified_share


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
        strata = np.empty(unit_of_row.max(initial=-1) + 1, dtype=y.dtype)
        for label in np.argsort(-np.bincount(y), kind="stable"):
            strata[unit_of_row[y == label]] = label
        return unit_of_row, strata

    def hold_out(self, rows: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
        """The remaining rows, and a stratified random share. Rows of one unit stay together."""
        unit_of_row, strata = self.strata(rows)
        held = stratified_share(strata, share, self.rng)[unit_of_row]
        return rows[~held], rows[held]
