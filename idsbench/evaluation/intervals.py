"""95% intervals of test metrics that hold even where a class has one row, or no row is wrong.

A bootstrap cannot imagine an error that it has not seen. As in Clopper and Pearson's interval, the lower
end here supposes a further mistake in each class, and the upper end a further hit.
"""

import numpy as np
from scipy.special import betaincinv

from idsbench.evaluation.metrics import overall

DRAWS, TAIL = 2000, 0.025
MOST_CELLS = 2**24


def exact_interval(hits: int, rows: int) -> list[float]:
    """Clopper and Pearson's."""
    low = betaincinv(hits, rows - hits + 1, TAIL) if hits else 0.0
    high = betaincinv(hits + 1, rows - hits, 1 - TAIL) if hits < rows else 1.0
    return [float(low), float(high)]


def _plausible(matrix: np.ndarray, supposed: np.ndarray) -> dict[str, np.ndarray]:
    """The metrics of matrices whose rows are drawn from Dirichlet distributions, at the classes' sizes."""
    sizes = matrix.sum(axis=1, keepdims=True)
    shape = (min(DRAWS, MOST_CELLS // matrix.size), *matrix.shape)
    draws = np.random.default_rng(0).standard_gamma(matrix + supposed * (sizes > 0), shape)
    return overall(sizes * draws / np.maximum(draws.sum(axis=2, keepdims=True), 1e-300))


def intervals(matrix: np.ndarray) -> dict[str, list[float]]:
    hit = np.eye(len(matrix))
    occurs = matrix.sum(axis=0) + matrix.sum(axis=1) > 0
    mistake = (1 - hit) * occurs / max(1, occurs.sum() - 1)
    worse, better = _plausible(matrix, mistake), _plausible(matrix, hit)
    found = {}
    for name, value in overall(matrix).items():
        if not np.isnan(value):
            low, high = np.quantile(worse[name], TAIL), np.quantile(better[name], 1 - TAIL)
            found[name] = [float(min(low, value)), float(max(high, value))]
    # Plain shares of rows have an exact interval.
    shares = {
        "accuracy": (matrix.trace(), matrix.sum()),
        "detection_rate": (matrix[1:, 1:].sum(), matrix[1:].sum()),
        "false_alarm_rate": (matrix[0, 1:].sum(), matrix[0].sum()),
    }
    found |= {name: exact_interval(hits, rows) for name, (hits, rows) in shares.items() if rows}
    found["mean_ovr_accuracy"] = [float(1 - 2 * (1 - end) / occurs.sum()) for end in found["accuracy"]]
    return found
