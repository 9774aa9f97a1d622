"""Find equal rows by hashing them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numba import njit

from idsbench.data.cells import Column
from idsbench.parallel import blocks, parallel_map


@njit(cache=True, nogil=True)
def _mix(hashes: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(hashes)):
        value = np.float64(values[row])
        # All gaps are equal, and so are the two zeros.
        bits = np.uint64(1) if np.isnan(value) else np.float64(value + 0.0).view(np.uint64)
        code = hashes[row] ^ bits
        code = (code ^ (code >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
        hashes[row] = (code ^ (code >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(1)


def row_ids(columns: Iterable[Column]) -> np.ndarray:
    """The same number for rows that are equal in all columns, counting up in order of first appearance.

    The hash has 64 bits: among ten million distinct rows, two share one in about one table of 400,000.
    """
    arrays = [column.codes if isinstance(column, pd.Categorical) else column for column in columns]
    hashes = np.zeros(len(arrays[0]), np.uint64)

    def mix(block: slice) -> None:
        for values in arrays:
            _mix(hashes[block], values[block].astype(np.float64))

    parallel_map(mix, blocks(len(hashes), 2**14))
    return pd.factorize(hashes)[0]


@njit(cache=True, nogil=True)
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
