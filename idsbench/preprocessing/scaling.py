"""Fill a column's gaps and scale it, with figures taken from training rows."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from idsbench.preprocessing.settings import Scaling

QUANTILES = 512
SAMPLE_ROWS = 200_000
# Beyond this, values grow only logarithmically: their order is kept, and their squares fit float32.
HUGE = 1e15


@njit(cache=True, nogil=True, inline="always")
def _tamed(value: float) -> float:
    return value if abs(value) <= HUGE else np.sign(value) * HUGE * (1 + np.log(abs(value) / HUGE) / 100)


@njit(cache=True, nogil=True)
def _finite(values: np.ndarray) -> np.ndarray:
    return np.array([_tamed(value) for value in values if np.isfinite(value)])


@njit(cache=True, nogil=True, error_model="numpy")
def _apply(
    values: np.ndarray, fills: np.ndarray, knots: np.ndarray, levels: np.ndarray, clip: bool
) -> np.ndarray:
    out = np.empty(len(values), np.float32)
    for row in range(len(values)):
        value = values[row]
        value = _tamed(value) if np.isfinite(value) else fills[0 if value < 0 else 2 if value > 0 else 1]
        # A binary search without branches: flow data is too irregular to predict them.
        left, size = np.uint64(0), np.uint64(len(knots) - 1)
        while size > 1:
            half = size >> np.uint64(1)
            left += half * np.uint64(knots[left + half] <= value)
            size -= half
        right = left + np.uint64(1)
        along = (value - knots[left]) / (knots[right] - knots[left])
        along = min(max(along, 0.0), 1.0) if clip else min(max(along, -10 * HUGE), 10 * HUGE)
        out[row] = levels[left] + along * (levels[right] - levels[left])
    return out


@dataclass(frozen=True)
class Scale:
    """Every scaling is a piecewise linear map from `knots` to `levels`."""

    fills: np.ndarray  # For -inf, a gap and +inf: the training minimum, median and maximum.
    knots: np.ndarray
    levels: np.ndarray
    clip: bool

    def __post_init__(self) -> None:
        if self.fills.shape != (3,) or self.knots.shape != self.levels.shape or len(self.knots) < 2:
            raise ValueError("A scale needs three fills, and a level for each of two knots or more.")

    def apply(self, values: np.ndarray) -> np.ndarray:
        return _apply(values.astype(np.float64), self.fills, self.knots, self.levels, self.clip)


def fit_scale(values: np.ndarray, scaling: Scaling) -> Scale:
    finite = _finite(values.astype(np.float64))
    finite = finite if len(finite) else np.zeros(1)
    ordered = np.sort(finite[:: -(-len(finite) // SAMPLE_ROWS)])
    low, high = finite.min(), finite.max()
    fills = np.array([low, np.median(ordered), high])
    if scaling == "quantile" and low < high:
        knots = np.unique(np.r_[low, ordered[np.linspace(0, len(ordered) - 1, QUANTILES).astype(int)], high])
        # Equal values share their middle rank, but the smallest is 0 and the largest 1.
        ranks = (np.searchsorted(ordered, knots, "left") + np.searchsorted(ordered, knots, "right") - 1) / 2
        return Scale(fills, knots, np.r_[0.0, ranks[1:-1].clip(0) / max(1, len(ordered) - 1), 1.0], True)
    origin, unit = {"none": (0.0, 1.0), "zscore": (finite.mean(), finite.std())}.get(
        scaling, (low, high - low)
    )
    if scaling != "none" and (low == high or origin + unit == origin):
        origin, unit = low, max(1.0, abs(low))
    return Scale(fills, np.array([origin, origin + unit]), np.array([0.0, 1.0]), scaling == "quantile")
