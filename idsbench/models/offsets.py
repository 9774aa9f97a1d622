"""Decision offsets: a number for each class, added to its log probability before the largest is taken.

The likeliest class makes the fewest mistakes, but it seldom names a rare class that overlaps a common one.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from idsbench.evaluation.metrics import confusion, overall

SHARPNESS = 4  # Of the softmax that stands in for the decision, so that macro F1 has a gradient.
SHRINKAGE = 0.02
RESAMPLES, STANDARD_ERRORS = 40, 1.5


def _logarithms(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities + 1e-12)


def decide(probabilities: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return (_logarithms(probabilities) + offsets).argmax(axis=1)


def smooth_cost(offsets: np.ndarray, logarithms: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus a smooth macro F1, with a penalty that is larger for classes of few rows; and the gradient."""
    classes, sizes = len(offsets), truth.sum(axis=0)
    shares = softmax(SHARPNESS * (logarithms + offsets), axis=1)
    hits, totals = (shares * truth).sum(axis=0), shares.sum(axis=0) + sizes + 1e-9
    by_share = 2 * (truth / totals - hits / totals**2)
    by_offset = SHARPNESS * (shares * (by_share - (shares * by_share).sum(axis=1, keepdims=True))).sum(axis=0)
    penalties = SHRINKAGE / np.sqrt(sizes + 1)
    cost = (penalties * offsets**2 - 2 * hits / totals).mean()
    return cost, (2 * penalties * offsets - by_offset) / classes


def fit_offsets(probabilities: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """Those that raise macro F1 most on these rows, or zeros if the gain could be chance."""
    classes, rng = probabilities.shape[1], np.random.default_rng(seed)
    none, given = np.zeros(classes), (_logarithms(probabilities), np.eye(classes)[y])
    offsets = minimize(smooth_cost, none, given, jac=True, method="L-BFGS-B").x
    draws = rng.integers(len(y), size=(RESAMPLES, len(y)))

    def resampled_f1(decisions: np.ndarray) -> np.ndarray:
        return overall(np.array([confusion(y[rows], decisions[rows], classes) for rows in draws]))["macro_f1"]

    gains = resampled_f1(decide(probabilities, offsets)) - resampled_f1(decide(probabilities, none))
    return offsets if gains.mean() > STANDARD_ERRORS * gains.std() else none
