"""Find and merge equal rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import xxhash

from idsbench.kernels.compiling import compiled
from idsbench.kernels.hashing import numbered, row_hashes
from idsbench.readers.cells import Column, as_numbers
from idsbench.readers.columns import ALL, Columns
from idsbench.support.parallel import parallel_map

POSITION = np.int32  # Enough for the limit of rows, and half the memory.


def row_ids(columns: Iterable[Column] | np.ndarray) -> np.ndarray:
    """The same number for rows that are equal in all columns, counting up in order of first appearance."""
    if isinstance(columns, np.ndarray):
        return numbered(row_hashes(columns))
    return numbered(row_hashes([c.codes if isinstance(c, pd.Categorical) else c for c in columns]))


def _comparable(column: Column) -> np.ndarray:
    """Numbers as they are, and for each word a number of its own, which no piece and no type changes."""
    if isinstance(column, np.ndarray):
        return column
    words = column.categories
    values = as_numbers(pd.Categorical.from_codes(np.arange(len(words)), words))[0].astype(float)
    is_word = np.isnan(values) & (words != "")
    hashes = (xxhash.xxh3_64_intdigest(word.encode()) for word in words[is_word])
    values[is_word] = [(code >> 11) * 1e280 for code in hashes]
    return values[column.codes]


def stored_row_ids(columns: Columns) -> np.ndarray:
    """As `row_ids`, a piece at a time. Words among numbers count too."""
    hashes = np.empty(columns.edges[-1], np.uint64)

    def fill(piece: int) -> None:
        cells = columns.fetch(piece, ALL, columns.names)
        hashes[columns.span(piece)] = row_hashes([_comparable(cells[name]) for name in columns])

    parallel_map(fill, range(len(columns.sizes)))
    return numbered(hashes)


def positions_of(mask: np.ndarray) -> np.ndarray:
    return np.arange(len(mask), dtype=POSITION)[mask]


@compiled()
def renumbered(ids: np.ndarray) -> np.ndarray:
    """Ids that count up from 0 in order of first appearance, without the cost of hashing."""
    numbers, out, count = np.full(ids.max() + 1 if len(ids) else 0, -1, np.int32), np.empty_like(ids), 0
    for row, old in enumerate(ids):
        if numbers[old] < 0:
            numbers[old], count = count, count + 1
        out[row] = numbers[old]
    return out


def firsts(ids: np.ndarray) -> np.ndarray:
    """Where each id first appears, if they count up in that order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))


@compiled()
def _first_of_a_kind(rows: np.ndarray, ids: np.ndarray, y: np.ndarray, flows: np.ndarray) -> np.ndarray:
    """The kept rows of one id form a chain, with a link for each class."""
    heads, links = np.full(ids.max() + 1, -1, np.int32), np.empty(len(rows), np.int32)
    is_first = np.zeros(len(rows), np.bool_)
    for at, row in enumerate(rows):
        twin = heads[ids[row]]
        while twin >= 0 and y[rows[twin]] != y[row]:
            twin = links[twin]
        if twin < 0:
            is_first[at], links[at], heads[ids[row]] = True, heads[ids[row]], at
        elif len(flows):
            flows[rows[twin]] += flows[row]
    return is_first


def first_of_a_kind(
    rows: np.ndarray, ids: np.ndarray, y: np.ndarray, flows: np.ndarray | None = None
) -> np.ndarray:
    """A mask of the first of the `rows` with each combination of features and class.

    `flows` says how many flows each row of the dataset stands for. A first row takes over its twins'.
    """
    counts = np.zeros(0, np.int32) if flows is None else flows
    return _first_of_a_kind(np.asarray(rows, POSITION), ids, np.asarray(y, np.int16), counts)


def without_duplicates(
    rows: np.ndarray, ids: np.ndarray, y: np.ndarray, flows: np.ndarray | None = None
) -> np.ndarray:
    return rows[first_of_a_kind(rows, ids, y, flows)]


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
