"""Particle swarm optimisation with Clerc's constriction coefficients."""

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps, offer


def accelerate(search: Search, x: np.ndarray, velocity: np.ndarray, attractor: np.ndarray) -> np.ndarray:
    """Velocities pulled towards `attractor` and the best point, capped at a fifth of the box."""
    r = search.per_coordinate
    velocity = 0.7298 * velocity + 1.496 * r() * (attractor - x) + 1.496 * r() * (search.best - x)
    return np.clip(velocity, -0.2 * search.span, 0.2 * search.span)


class PSO(Optimizer):
    """Particles are drawn to their own best points and to the swarm's. It has only a `population`."""

    def steps(self, search: Search) -> Steps:
        x = search.uniform()
        velocity, own_best, own_costs = np.zeros_like(x), x.copy(), np.full(len(x), np.inf)
        while True:
            offer(own_best, own_costs, np.arange(len(x)), x, (yield x))
            velocity = accelerate(search, x, velocity, own_best)
            x = x + velocity
