"""The multi-verse optimiser (Mirjalili et al., 2016), the tuner of IMVO-DLIDS. Costs must not be negative."""

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps


class MVO(Optimizer):
    """Universes exchange coordinates by rank, and jump near the best. It has only a `population`."""

    def steps(self, search: Search) -> Steps:
        r = search.per_coordinate
        # The authors' roulette always lands on the best universe; weights by rank let the others give too.
        roulette = np.arange(search.size, 0, -1) / (search.size * (search.size + 1) / 2)
        x = search.uniform()
        while True:
            costs = yield x
            order = np.argsort(costs, kind="stable")
            ranked = x[order]
            inflation = costs[order, None] / (np.linalg.norm(costs) or 1)
            white_holes = np.take_along_axis(
                ranked, search.rng.choice(search.size, x.shape, p=roulette), axis=0
            )
            x = np.where(r() < inflation, white_holes, ranked)

            wormhole_probability = 0.2 + 0.8 * search.tau
            distance = (1 - search.tau ** (1 / 6)) * (search.lower + r() * search.span)
            x = np.where(
                r() < wormhole_probability, search.best + np.where(r() < 0.5, distance, -distance), x
            )
            x[0] = ranked[0]
