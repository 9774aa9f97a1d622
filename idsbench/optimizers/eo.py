"""The equilibrium optimiser (Faramarzi et al., 2020), the selector of EODRNN-ID."""

from dataclasses import dataclass

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps
from idsbench.support.bounds import Positive, Probability


@dataclass(frozen=True, kw_only=True)
class EO(Optimizer):
    """Particles settle towards a pool of the best points.

    `exploration`, `exploitation` and `generation_probability` are the paper's a₁, a₂ and GP.
    """

    exploration: Positive = 2.0  # a₁
    exploitation: Positive = 1.0  # a₂
    generation_probability: Probability = 0.5  # GP

    def steps(self, search: Search) -> Steps:
        leaders, leader_costs = np.zeros((4, search.dimensions)), np.full(4, np.inf)
        x = moved = search.uniform()
        costs = np.full(search.size, np.inf)
        while True:
            moved_costs = yield moved
            for point, cost in zip(moved, moved_costs, strict=True):
                slot = np.searchsorted(leader_costs, cost)
                if slot < 4 and cost < leader_costs[slot]:
                    leaders[slot], leader_costs[slot] = point, cost
            # Memory saving: a particle that got worse goes back.
            x = np.where((moved_costs > costs)[:, None], x, moved)
            costs = np.minimum(costs, moved_costs)

            pool = np.where(np.isfinite(leader_costs)[:, None], leaders, search.best)
            c = np.vstack([pool, pool.mean(axis=0)])[search.rng.integers(5, size=search.size)]
            time = (1 - search.tau) ** (self.exploitation * search.tau)
            turnover = 1 - search.per_coordinate()
            f = self.exploration * np.sign(search.per_coordinate() - 0.5) * (np.exp(-turnover * time) - 1)
            control = 0.5 * search.per_agent() * (search.per_agent() >= self.generation_probability)
            generation = control * (c - turnover * x) * f
            moved = c + (x - c) * f + generation / turnover * (1 - f)
