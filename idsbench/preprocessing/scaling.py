"""Fill a column's gaps and scale it, with figures taken from training rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from idsbench.kernels.compiling import compiled
from idsbench.preprocessing.settings import Scaling

QUANTILES = 512
SAMPLE_ROWS = 200_000
# Beyond this, values grow only logarithmically: their order is kept, and their squares fit float32.
HUGE = 1e15
# For `stretched`: the knots between the training extremes; the rise for each factor of e beyond them; and
# the share of the scale that goes to the values where classes part.
LOG_KNOTS, TAIL_RISE, STRETCH = 64, 0.25, 0.8


@compiled(inline="always")
def _tamed(value: float) -> float:
    return value if abs(value) <= HUGE else np.sign(value) * HUGE * (1 + np.log(abs(value) / HUGE) / 100)


@compiled()
def _finite(values: np.ndarray) -> np.ndarray:
    return np.array([_tamed(value) for value in values if np.isfinite(value)])


@compiled(error_model="numpy")
def _apply(
    values: np.ndarray, fills: np.ndarray, knots: np.ndarray, levels: np.ndarray, clip: bool
) -> np.ndarray:
    out = np.empty(len(values), np.float32)
    # Most columns have few distinct values, so the latest results are kept by their values' hashes.
    recent, results = np.full(1024, np.nan), np.empty(1024, np.float32)
    for row in range(len(values)):
        value = values[row]
        slot = np.float64(value).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(54)
        if recent[slot] == value:
            out[row] = results[slot]
            continue
        recent[slot] = value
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
        out[row] = results[slot] = levels[left] + along * (levels[right] - levels[left])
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


def _ranks(ordered: np.ndarray, low: float, high: float) -> tuple[np.ndarray, np.ndarray]:
    """Knots and their ranks. Equal values share their middle rank, but the extremes are 0 and 1."""
    knots = np.unique(np.r_[low, ordered[np.linspace(0, len(ordered) - 1, QUANTILES).astype(int)], high])
    ranks = (np.searchsorted(ordered, knots, "left") + np.searchsorted(ordered, knots, "right") - 1) / 2
    return knots, np.r_[0.0, ranks[1:-1].clip(0) / max(1, len(ordered) - 1), 1.0][: len(knots)]


def _ranks_with_tails(ordered: np.ndarray, fills: np.ndarray) -> Scale:
    """The mean of a value's rank and its place on a logarithmic axis, which goes on beyond the range.

    Ranks alone would put a value a thousand times the largest benign one right beside it.
    """
    low, middle, high = fills
    distances = abs(np.r_[low, ordered, high] - middle)
    unit = max(np.median(distances[distances > 0]), 1e-30) if low < high else max(1.0, abs(low))

    def place(values: Any) -> np.ndarray:
        return np.arcsinh((values - middle) / unit)

    beyond = np.r_[0.25, 0.5, np.arange(1, place(100 * HUGE) + 1)]
    places = np.r_[
        place(low) - beyond, np.linspace(place(low), place(high), LOG_KNOTS)[1:-1], place(high) + beyond
    ]
    ranked, ranks = _ranks(ordered, low, high)
    knots = np.unique(np.r_[ranked, middle + unit * np.sinh(places)])
    inside = place(knots.clip(low, high))
    logarithmic = (inside - place(low)) / ((place(high) - place(low)) or 1.0)
    levels = (np.interp(inside, place(ranked), ranks) + logarithmic) / 2
    return Scale(fills, knots, levels + TAIL_RISE * (place(knots) - inside), True)


def stretched(scale: Scale, sample: np.ndarray, gains: dict[float, float]) -> Scale:
    """The scale with a step at each level where trees split the scaled `sample`, as high as √gain."""
    if not gains:
        return scale
    cuts, distinct = np.array(sorted(gains)), np.unique(sample).astype(float)
    above, gap = np.unique(
        np.searchsorted(distinct, cuts, "right").clip(1, len(distinct) - 1), return_inverse=True
    )
    heights = np.r_[0, np.bincount(gap, np.sqrt([gains[cut] for cut in cuts])).cumsum()]
    # A step takes the middle third of the gap between the sample's values on either side of its cut.
    thirds = np.outer(distinct[above] - distinct[above - 1], [1 / 3, 2 / 3])
    corners = (distinct[above - 1, None] + thirds).ravel()
    knots = np.union1d(scale.knots, np.interp(corners, scale.levels, scale.knots))
    levels = np.interp(knots, scale.knots, scale.levels)
    steps = np.interp(levels, corners, heights.repeat(2)[1:-1] / heights[-1])
    inside = levels.clip(0, 1)
    return replace(scale, knots=knots, levels=levels + STRETCH * (steps - inside))


def fit_scale(values: np.ndarray, scaling: Scaling) -> Scale:
    """For `stretched`, the scale before any stretching, which takes the classes."""
    finite = _finite(values.astype(np.float64))
    finite = finite if len(finite) else np.zeros(1)
    ordered = np.sort(finite[:: -(-len(finite) // SAMPLE_ROWS)])
    low, high = finite.min(), finite.max()
    fills = np.array([low, np.median(ordered), high])
    if scaling == "stretched":
        return _ranks_with_tails(ordered, fills)
    if scaling == "quantile" and low < high:
        return Scale(fills, *_ranks(ordered, low, high), True)
    origin, unit = {"none": (0.0, 1.0), "zscore": (finite.mean(), finite.std())}.get(
        scaling, (low, high - low)
    )
    if scaling != "none" and (low == high or origin + unit == origin):
        origin, unit = low, max(1.0, abs(low))
    return Scale(fills, np.array([origin, origin + unit]), np.array([0.0, 1.0]), scaling == "quantile")
