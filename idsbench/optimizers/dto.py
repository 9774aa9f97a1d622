"""Dipper-throated optimisation (Takieldeen et al., 2022): each bird swims or flies."""

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps
from idsbench.optimizers.pso import accelerate


def swim_or_fly(search: Search, x: np.ndarray, costs: np.ndarray, velocity: np.ndarray) -> np.ndarray:
    """The birds' next positions. The velocity of those that fly is updated in place."""
    r, leader = search.per_agent, x[np.argmin(costs)]
    swim = leader - 2 * (1 - search.tau**2) * (2 * r() - 1) * abs(2 * r() * leader - x)
    flying = r() >= 0.5
    np.copyto(velocity, accelerate(search, x, velocity, leader), where=flying)
    return np.where(flying, x + velocity, swim)


class DTO(Optimizer):
    """Each bird swims towards the best point, or flies with a velocity. It has only a `population`."""

    def steps(self, search: Search) -> Steps:
        x = search.uniform()
        velocity = np.zeros_like(x)
        while True:
            x = swim_or_fly(search, x, (yield x), velocity)
