"""Find and merge equal rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from idsbench.kernels.compiling import compiled
from idsbench.kernels.hashing import row_hashes
from idsbench.readers.cells import Column


def row_ids(columns: Iterable[Column]) -> np.ndarray:
    """The same number for rows that are equal in all columns, counting up in order of first appearance."""
    arrays = [column.codes if isinstance(column, pd.Categorical) else column for column in columns]
    return pd.factorize(row_hashes(arrays))[0]


@compiled()
def renumbered(ids: np.ndarray) -> np.ndarray:
    """Ids that count up from 0 in order of first appearance, without the cost of hashing."""
    numbers, out, count = np.full(ids.max() + 1 if len(ids) else 0, -1), np.empty_like(ids), 0
    for row, old in enumerate(ids):
        if numbers[old] < 0:
            numbers[old], count = count, count + 1
        out[row] = numbers[old]
    return out


def firsts(ids: np.ndarray) -> np.ndarray:
    """Where each id first appears, if they count up in that order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))


def without_duplicates(
    rows: np.ndarray, ids: np.ndarray, y: np.ndarray, flows: np.ndarray | None = None
) -> np.ndarray:
    """The first of the `rows` with each combination of features and class.

    `flows` says how many flows each row of the dataset stands for. A row that is kept takes over its twins'.
    """
    own = ids[rows]
    suspects = np.flatnonzero(np.bincount(own)[own] > 1)
    twins = pd.factorize(own[suspects] * (y.max() + 1) + y[rows[suspects]])[0]
    kept = firsts(twins)
    if flows is not None:
        flows[rows[suspects[kept]]] = np.bincount(twins, flows[rows[suspects]])
    return np.delete(rows, np.delete(suspects, kept))


def ids_with_past(ids: np.ndarray, series: np.ndarray, length: int) -> np.ndarray:
    """The same number for rows that are equal, and whose last `length` rows in their series are too."""
    span = 1
    while span < length:
        step = min(span, length - span)
        earlier = pd.Series(ids).groupby(series).shift(step).to_numpy()
        ids, span = row_ids([ids, earlier]), span + step
    return ids


def also_in(rows: np.ndarray, others: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Which of the `rows` share their id with one of the `others`."""
    seen = np.zeros(ids.max() + 1, dtype=bool)
    seen[ids[others]] = True
    return seen[ids[rows]]
