"""Find the values at which classes part, for the `stretched` scaling to pull apart."""

from collections import defaultdict

import numpy as np

from idsbench.kernels.boosted_trees import BoostedTrees
from idsbench.preprocessing.binning import boost
from idsbench.support.parallel import serial_libraries
from idsbench.support.rows import Rows, draw_per_class

SAMPLE_ROWS = 12_000
ROUNDS, MOST_TREES = 30, 150


def stretching_rows(y: np.ndarray, seed: int) -> np.ndarray:
    """Positions of a sample with as many rows of each class as it can give."""
    counts = np.bincount(y)
    quotas = np.minimum(counts, SAMPLE_ROWS // np.count_nonzero(counts))
    return np.flatnonzero(draw_per_class(y, quotas, np.random.default_rng(seed)))


def split_gains(sample: Rows, seed: int) -> list[dict[float, float]]:
    """For each input, the total gain at each value where small, class-balanced boosted trees split."""
    rows = Rows(sample.x, np.unique(sample.y, return_inverse=True)[1])
    counts = np.bincount(rows.y)
    settings = {
        "min_data_in_leaf": 20,
        "feature_fraction": 0.3,
        "lambda_l2": 0.1,
        "seed": seed,
        "num_threads": 1,
    }
    rounds = min(ROUNDS, max(3, MOST_TREES // len(counts)))
    with serial_libraries():
        text = boost(rows, rounds, settings, class_weights=len(rows) / len(counts) / counts)
    gains: list[dict[float, float]] = [defaultdict(float) for _ in range(rows.x.shape[1])]
    trees = BoostedTrees.from_text(text)
    for column, threshold, gain in zip(trees.inputs, trees.thresholds, trees.gains, strict=True):
        gains[column][threshold] += gain
    return gains
