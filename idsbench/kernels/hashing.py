"""Find equal rows by hashing them: as ids for a table's columns, and as counts for a matrix."""

from collections.abc import Sequence

import numpy as np

from idsbench.kernels.compiling import compiled
from idsbench.support.parallel import blocks, parallel_map


@compiled(inline="always")
def _mixed(code: np.uint64, bits: np.uint64) -> np.uint64:
    """A row's hash so far, with the bits of its next value."""
    code ^= bits
    code = (code ^ (code >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return (code ^ (code >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(1)


@compiled(inline="always")
def _bits(value: np.float64) -> np.uint64:
    """All gaps are equal, and so are the two zeros."""
    return np.uint64(1) if np.isnan(value) else np.float64(value + 0.0).view(np.uint64)


@compiled()
def _add_column(hashes: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(hashes)):
        hashes[row] = _mixed(hashes[row], _bits(np.float64(values[row])))


@compiled()
def _add_rows(hashes: np.ndarray, x: np.ndarray) -> None:
    for first in range(0, len(x), 256):
        for column in range(x.shape[1]):
            for row in range(first, min(first + 256, len(x))):
                hashes[row] = _mixed(hashes[row], _bits(np.float64(x[row, column])))


def row_hashes(columns: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """Of columns, or a transposed matrix.

    They have 64 bits: among ten million distinct rows, two share one in about one table of 400,000.
    """
    hashes = np.zeros(len(columns[0]), np.uint64)

    def add(block: slice) -> None:
        if isinstance(columns, np.ndarray) and columns.dtype == np.float32:
            _add_rows(hashes[block], np.ascontiguousarray(columns.T[block]))
            return
        for values in columns:
            kind = np.float32 if values.dtype == np.float32 else np.float64
            _add_column(hashes[block], np.ascontiguousarray(values[block], kind))

    parallel_map(add, blocks(len(hashes), 2**16))
    return hashes


@compiled()
def numbered(hashes: np.ndarray) -> np.ndarray:
    """The same number for equal hashes, counting up in order of first appearance, in 10 bytes a row."""
    slots = np.uint64(len(hashes) * 3 // 2 + 1)
    owners, ids, count = np.full(slots, -1, np.int32), np.empty(len(hashes), np.int32), 0
    for row, code in enumerate(hashes):
        slot = (code >> np.uint64(32)) * slots >> np.uint64(32)
        while owners[slot] >= 0 and hashes[owners[slot]] != code:
            slot = slot + np.uint64(1) if slot + np.uint64(1) < slots else np.uint64(0)
        if owners[slot] < 0:
            owners[slot], ids[row], count = row, count, count + 1
        else:
            ids[row] = ids[owners[slot]]
    return ids


@compiled()
def collapse(
    x: np.ndarray, y: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The distinct (values in `columns`, label) rows, their labels, how often and where first each occurs."""
    count, width = len(x), len(columns)
    distinct = np.empty((count, width), np.float32)
    labels, weights, firsts = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int64)
    bits = distinct.view(np.uint32)
    slots = 2
    while slots < 2 * count:
        slots *= 2
    table = np.full(slots, -1, np.int32)
    found = 0
    for row in range(count):
        code = np.uint64(y[row])
        for j in range(width):
            distinct[found, j] = x[row, np.uint64(columns[j])]
        # Two values at a time halve the chain of multiplications.
        for j in range(0, width, 2):
            pair = np.uint64(bits[found, j]) << np.uint64(32) | np.uint64(bits[found, min(j + 1, width - 1)])
            code = _mixed(code, pair)
        slot = np.int64((code >> np.uint64(32)) & np.uint64(slots - 1))
        while table[slot] >= 0:
            other, j = table[slot], 0
            while j < width and bits[other, j] == bits[found, j]:
                j += 1
            if j == width and labels[other] == y[row]:
                break
            slot = (slot + 1) & (slots - 1)
        if table[slot] < 0:
            table[slot], labels[found], weights[found], firsts[found] = found, y[row], 0, row
            found += 1
        weights[table[slot]] += 1
    return distinct[:found], labels[:found], weights[:found], firsts[:found]
