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


@compiled()
def _add_column(hashes: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(hashes)):
        value = np.float64(values[row])
        # All gaps are equal, and so are the two zeros.
        bits = np.uint64(1) if np.isnan(value) else np.float64(value + 0.0).view(np.uint64)
        hashes[row] = _mixed(hashes[row], bits)


def row_hashes(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Of 64 bits: among ten million distinct rows, two share one in about one table of 400,000."""
    hashes = np.zeros(len(columns[0]), np.uint64)

    def add_columns(block: slice) -> None:
        for values in columns:
            _add_column(hashes[block], values[block].astype(np.float64))

    parallel_map(add_columns, blocks(len(hashes), 2**14))
    return hashes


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
