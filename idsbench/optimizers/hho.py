"""Harris hawks optimisation (Heidari et al., 2019), as in its authors' code."""

from dataclasses import dataclass
from math import gamma, pi, sin

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps, offer
from idsbench.support.bounds import Positive

BETA = 1.5
SIGMA = (gamma(1 + BETA) * sin(pi * BETA / 2) / (gamma((1 + BETA) / 2) * BETA * 2 ** ((BETA - 1) / 2))) ** (
    1 / BETA
)


@dataclass(frozen=True, kw_only=True)
class HHO(Optimizer):
    """Hawks explore, then besiege the best point as its energy falls. `levy_scale` sizes their dives."""

    levy_scale: Positive = 1.0  # The article prints 0.01, which stalls away from the origin.

    def steps(self, search: Search) -> Steps:
        x = search.uniform()
        costs = yield x
        while True:
            yield from self.iterate(search, x, costs)

    def iterate(self, search: Search, x: np.ndarray, costs: np.ndarray) -> Steps:
        """Move every hawk once, updating `x` and `costs` in place."""
        r, prey, mean = search.per_agent, search.best, x.mean(axis=0)
        energy = 2 * (2 * r() - 1) * (1 - search.tau)
        jump = 2 * (1 - r())
        high_q, exploring, soft = r() >= 0.5, abs(energy) >= 1, abs(energy) >= 0.5
        other = x[search.rng.integers(len(x), size=len(x))]

        perch = np.where(
            high_q,
            other - r() * abs(other - 2 * r() * x),
            prey - mean - r() * (search.lower + r() * search.span),
        )
        besiege = np.where(soft, prey - x - energy * abs(jump * prey - x), prey - energy * abs(prey - x))
        dive = prey - energy * abs(jump * prey - np.where(soft, x, mean))
        moved = np.where(exploring, perch, np.where(high_q, besiege, dive))
        moved_costs = yield moved

        # Only dives are greedy. One that fails gets a second try, with a Lévy flight.
        failed = (~exploring & ~high_q)[:, 0] & (moved_costs >= costs)
        x[~failed], costs[~failed] = moved[~failed], moved_costs[~failed]
        if failed.any():
            u, v = search.rng.standard_normal((2, *x.shape))
            levy = self.levy_scale * SIGMA * u / abs(v) ** (1 / BETA)
            flights = (moved + search.per_coordinate() * levy)[failed]
            offer(x, costs, np.flatnonzero(failed), flights, (yield flights))
