"""The logistic map, which the chaotic optimisers draw on."""

import numpy as np


def logistic(state: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One step of o ← 4o(1 − o). States that would stick (0, 0.75, 1) are drawn again."""
    state = 4 * state * (1 - state)
    return np.where(np.isin(state, (0.0, 0.75, 1.0)), rng.random(state.shape), state)
