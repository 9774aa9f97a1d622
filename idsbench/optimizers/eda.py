"""A univariate estimation-of-distribution search: sample a Gaussian, refit it to the best points."""

from dataclasses import dataclass

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps, fittest
from idsbench.support.bounds import Share


@dataclass(frozen=True, kw_only=True)
class EDA(Optimizer):
    """Moves a Gaussian towards the best `elite_share` of each population, at `learning_rate`."""

    elite_share: Share = 0.3
    learning_rate: Share = 0.7

    def steps(self, search: Search) -> Steps:
        count = max(2, round(self.elite_share * search.size))
        elite, costs = np.empty((0, search.dimensions)), np.empty(0)
        x = search.uniform()
        mean = x.mean(axis=0)
        while True:
            elite, costs = fittest(count, elite, costs, x, (yield x))
            mean += self.learning_rate * (elite.mean(axis=0) - mean)
            # The floor keeps a coordinate on which the elite agrees from freezing early.
            spread = np.maximum(elite.std(axis=0), 0.2 * (1 - search.tau) * search.span)
            x = search.rng.normal(mean, spread, x.shape)
