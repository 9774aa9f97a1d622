"""A genetic algorithm: tournaments of two, uniform crossover, and the fittest survive."""

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps, fittest


class GA(Optimizer):
    """Breeds a `population` by tournament, crossover and mutation, and keeps the fittest."""

    def steps(self, search: Search) -> Steps:
        x, costs = np.empty((0, search.dimensions)), np.empty(0)
        children = search.uniform()
        while True:
            x, costs = fittest(search.size, x, costs, children, (yield children))
            # The population is sorted, so the lower of two positions wins the tournament.
            mothers, fathers = x[search.rng.integers(len(x), size=(2, 2, len(x))).min(axis=0)]
            children = np.where(search.per_coordinate() < 0.5, mothers, fathers)
            mutated = search.per_coordinate() < min(0.5, 2 / search.dimensions)
            children = np.where(mutated, search.uniform(), children)
