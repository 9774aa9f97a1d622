"""The latest rows of each group in a stream, which a window reaches back into."""

import numpy as np
import pandas as pd

from idsbench.preprocessing.window import Window, places
from idsbench.readers.cells import Column, as_text

MOST_CELLS = 2**23


def _keys(columns: list[Column], rows: int) -> np.ndarray:
    keys = np.zeros(rows, np.uint64)
    for text in map(as_text, columns):
        keys = pd.util.hash_array(keys) ^ pd.util.hash_array(text.categories.to_numpy(object))[text.codes]
    return keys


class Past:
    """Its memory is bounded: beyond `MOST_CELLS`, the groups that have been quiet longest are forgotten."""

    def __init__(self, window: Window, width: int) -> None:
        self._window, self._most = window, max(MOST_CELLS // (width + 8), window.length)
        self._x, self._keys = np.zeros((0, width), np.float32), np.zeros(0, np.uint64)

    def expand(self, x: np.ndarray, groups: list[Column]) -> tuple[np.ndarray, int]:
        """The model's inputs for these next rows, and how many groups were forgotten to make room."""
        rows, keys = np.concatenate([self._x, x]), np.r_[self._keys, _keys(groups, len(x))]
        series = pd.factorize(keys[::-1])[0][::-1]  # The group of the latest row is 0.
        inputs = self._window.expand(rows, series, np.arange(len(self._x), len(rows)))
        kept = places(series, from_end=True) < self._window.length - 1
        has_room = np.bincount(series[kept]).cumsum() <= self._most
        kept &= has_room[series]
        self._x, self._keys = rows[kept], keys[kept]
        return inputs, int((~has_room).sum())
