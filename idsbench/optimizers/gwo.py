"""The grey wolf optimiser (Mirjalili et al., 2014): the pack follows the three best points so far."""

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps, fittest


class GWO(Optimizer):
    """Wolves move to the mean of steps towards the three best points. It has only a `population`."""

    def steps(self, search: Search) -> Steps:
        r = search.per_coordinate
        leaders, leader_costs = np.empty((0, search.dimensions)), np.empty(0)
        x = search.uniform()
        while True:
            leaders, leader_costs = fittest(3, leaders, leader_costs, x, (yield x))
            a = 2 * (1 - search.tau)
            x = np.mean([wolf - a * (2 * r() - 1) * abs(2 * r() * wolf - x) for wolf in leaders], axis=0)
