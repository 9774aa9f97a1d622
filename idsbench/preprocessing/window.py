"""Let each row see the past of its own series, and nothing else."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from idsbench.kernels.compiling import compiled
from idsbench.support.parallel import blocks, parallel_map


def previous_rows(series: np.ndarray) -> np.ndarray:
    """For each row, the row before it in its series. A first row is its own."""
    order = np.argsort(series, kind="stable")
    previous = np.arange(len(series))
    follows = series[order[1:]] == series[order[:-1]]
    previous[order[1:][follows]] = order[:-1][follows]
    return previous


def places(series: np.ndarray, from_end: bool = False) -> np.ndarray:
    """How many rows of its series come before each row, or after it."""
    return pd.Series(series).groupby(series).cumcount(ascending=not from_end).to_numpy()


@compiled()
def _sequence(x: np.ndarray, previous: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    for position, row in enumerate(rows):
        for step in range(out.shape[1] - 1, -1, -1):
            for j in range(x.shape[1]):
                out[position, step, j] = x[row, j]
            row = previous[row]


@compiled()
def _statistics(
    x: np.ndarray, previous: np.ndarray, rows: np.ndarray, spans: np.ndarray, out: np.ndarray
) -> None:
    width = x.shape[1]
    sums, squares = np.empty(width), np.empty(width)
    for position, now in enumerate(rows):
        sums[:] = squares[:] = 0
        row, count = now, 0
        for level, span in enumerate(spans):
            while count < span and row >= 0:
                for j in range(width):
                    offset = np.float64(x[row, j]) - x[now, j]
                    sums[j] += offset
                    squares[j] += offset * offset
                row, count = -1 if previous[row] == row else previous[row], count + 1
            for j in range(width):
                mean = sums[j] / count
                out[position, 1 + 3 * level, j] = x[now, j] + mean
                out[position, 2 + 3 * level, j] = np.sqrt(max(0.0, squares[j] / count - mean * mean))
        for j in range(width):
            out[position, 0, j] = x[now, j]
            for level in range(len(spans) - 1):
                out[position, 3 + 3 * level, j] = out[position, 1 + 3 * level, j] - out[position, -2, j]


@dataclass(frozen=True)
class Window:
    """`sequence`: the last `length` rows, oldest first, the series' first row standing in for missing ones.

    `statistics`: the row itself; then, over a sixteenth, a quarter and all of the window, the mean and the
    standard deviation, and for the shorter spans the mean's distance from the whole window's.
    """

    length: int
    form: Literal["statistics", "sequence"]

    @property
    def spans(self) -> np.ndarray:
        return np.array([span for span in (self.length // 16, self.length // 4) if span > 1] + [self.length])

    @property
    def copies(self) -> int:
        """How many inputs each of a row's inputs becomes."""
        return self.length if self.form == "sequence" else 3 * len(self.spans)

    def expand(self, x: np.ndarray, series: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The inputs of `rows`, from all rows `x` in their original order."""
        previous = previous_rows(series)
        out = np.empty((len(rows), self.copies, x.shape[1]), np.float32)

        def fill(block: slice) -> None:
            if self.form == "sequence":
                _sequence(x, previous, rows[block], out[block])
            else:
                _statistics(x, previous, rows[block], self.spans, out[block])

        parallel_map(fill, blocks(len(rows), 4096))
        return out.reshape(len(rows), self.copies * x.shape[1])


class Pasts:
    """Which rows the windows of some rows reach, so that a table need not be encoded whole."""

    def __init__(self, series: np.ndarray, length: int) -> None:
        self._order, self._length = np.argsort(series, kind="stable").astype(np.int32), length
        self._ranks = np.empty_like(self._order)
        self._ranks[self._order] = np.arange(len(series), dtype=np.int32)

    def with_pasts(self, rows: np.ndarray) -> np.ndarray:
        """The rows and at least their pasts, sorted."""
        ends = np.sort(self._ranks[rows]).astype(int) + 1
        counts = np.minimum(self._length, np.diff(ends, prepend=0))
        return np.sort(self._order[np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())])


def per_input(values: np.ndarray, window: Window | None) -> np.ndarray:
    """From a value for each encoded column to one for each of the model's inputs."""
    return np.tile(values, window.copies if window else 1)
