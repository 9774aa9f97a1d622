"""Whether test rows have near copies in training, and what those are worth.

The flows of one burst or session differ in their last digits only. Split row by row, a model can look up
each test row's twin, and seems perfect even if the labels are noise.
"""

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from idsbench.readers.cells import Column
from idsbench.readers.columns import Columns
from idsbench.support.parallel import blocks, parallel_map, serial_libraries

TEST_ROWS, TRAINING_CELLS, FILE_NEIGHBOURS = 400, 2**21, 8
NEAR = 0.01  # Of the typical distance between two rows.


class NearDuplicates(TypedDict):
    rows: int  # The test rows that were looked at,
    share: float  # and the share of them with a near copy in training.
    # Of taking the nearest training row's class, with near copies allowed and not.
    accuracy_with: float
    accuracy_without: float


def _coordinate(values: Column) -> np.ndarray:
    """Logarithmic and standardised. The run's own scaling would not do: ranks pull a burst apart."""
    if isinstance(values, pd.Categorical):
        placed = pd.factorize(values)[0].astype(float)
    else:
        finite = values[np.isfinite(values)]
        middle = np.median(finite) if len(finite) else 0.0
        offsets = np.nan_to_num(values.astype(float) - middle, posinf=0, neginf=0).clip(-1e150, 1e150)
        unit = np.median(abs(offsets[offsets != 0])) if offsets.any() else 1.0
        placed = np.arcsinh(offsets / max(unit, 1e-150))
    return (placed - placed.mean()) / (placed.std() or 1.0)


def near_duplicates(columns: Columns, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> NearDuplicates:
    """On a sample of the `train` and `test` rows, which are sorted positions."""
    rng = np.random.default_rng(0)
    test = rng.choice(test, min(len(test), TEST_ROWS), replace=False)
    # A sample of a large file would miss the twins, which mostly lie close by.
    close_by = np.searchsorted(train, test)[:, None] + np.arange(-FILE_NEIGHBOURS, FILE_NEIGHBOURS)
    drawn = rng.choice(train, min(len(train), TRAINING_CELLS // max(40, len(columns))), replace=False)
    train = np.union1d(drawn, train[close_by.clip(0, len(train) - 1)])
    x = np.column_stack(parallel_map(_coordinate, columns.take(np.r_[train, test]).values()))
    known, queries = x[: len(train)], x[len(train) :]
    lengths = np.square(known).sum(axis=1)
    pairs = known[rng.integers(len(known), size=(2, 1000))]
    limit = NEAR**2 * np.median(np.square(pairs[0] - pairs[1]).sum(axis=1)) + 1e-9

    def look_up(block: slice) -> np.ndarray:
        squared = (-2 * queries[block]) @ known.T
        squared += lengths
        is_near = squared <= limit - np.square(queries[block]).sum(axis=1, keepdims=True)
        nearest = squared.argmin(axis=1)
        squared[is_near] = np.inf
        right = [y[train[found]] == y[test[block]] for found in (nearest, squared.argmin(axis=1))]
        return np.column_stack([is_near.any(axis=1), *right])

    with serial_libraries():
        means = np.concatenate(parallel_map(look_up, blocks(len(test), 50))).mean(axis=0).tolist()
    return {"rows": len(test), "share": means[0], "accuracy_with": means[1], "accuracy_without": means[2]}
