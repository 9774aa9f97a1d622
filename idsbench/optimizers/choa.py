"""The chimp optimisation algorithm (Khishe and Mosavi, 2020), the tuner of EODRNN-ID.

This follows the description, from which its authors' code departs; see docs/systems.md.
"""

from dataclasses import dataclass

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps, fittest
from idsbench.optimizers.chaos import logistic
from idsbench.support.bounds import Probability


@dataclass(frozen=True, kw_only=True)
class ChOA(Optimizer):
    """Chimps follow four leaders, or with `chaos_probability` jump by a chaotic map."""

    chaos_probability: Probability = 0.5

    def steps(self, search: Search) -> Steps:
        leaders, leader_costs = np.empty((0, search.dimensions)), np.empty(0)
        chaos, x = search.per_coordinate(), search.uniform()
        while True:
            leaders, leader_costs = fittest(4, leaders, leader_costs, x, (yield x))

            # Attacker, barrier, chaser and driver each calm down along a curve of their own.
            tau, rounds = search.tau, search.budget / search.size
            curves = [
                (1 - tau) ** 2,
                np.exp(-16 * tau**2),
                1 - tau**3,
                1 - np.log1p(tau * rounds) / np.log1p(rounds),
            ]
            chaos = logistic(chaos, search.rng)
            targets = []
            for leader, curve in zip(leaders, curves, strict=False):
                a, c = 2.5 * curve * (2 * search.per_coordinate() - 1), 2 * search.per_coordinate()
                targets.append(leader - a * abs(c * leader - chaos * x))
            chaotic = search.per_agent() < self.chaos_probability
            x = np.where(chaotic, search.lower + chaos * search.span, np.mean(targets, axis=0))
