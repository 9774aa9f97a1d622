"""HHO with elite fractional-derivative mutation, the selector of MM-WMVEDL.

The paper gives no order, memory or mutant formula; docs/systems.md lists what is chosen here.
"""

from dataclasses import dataclass

import numpy as np

from idsbench.optimizers.base import Search, Steps, offer
from idsbench.optimizers.hho import HHO
from idsbench.support.bounds import Count, Share


@dataclass(frozen=True, kw_only=True)
class HHOEFDM(HHO):
    """`HHO`, whose best hawks also mutate by a fractional derivative of `order` α over `memory` δ terms."""

    order: Share = 0.4  # α
    memory: Count = 4  # δ

    def coefficients(self) -> np.ndarray:
        """Grünwald–Letnikov weights: c₀ = 1, cₖ = cₖ₋₁(k − 1 − α)/k."""
        k = np.arange(1, self.memory + 1)
        return np.cumprod(np.r_[1.0, (k - 1 - self.order) / k])

    def mutants(self, x: np.ndarray, best: np.ndarray, tau: float) -> np.ndarray:
        """The left and the right mutant of each point, all in unit-box coordinates."""
        c = self.coefficients()
        h = np.stack([1 - x, x]) * (1 - tau) / (self.memory + 1)
        side = np.array([-1, 1])[:, None, None]
        derivative = c.sum() * (best - x) + side * (np.arange(len(c)) @ c) * h
        step = np.cos(np.pi * tau / 2) * derivative / np.maximum(h, 1e-12) ** self.order
        return x + np.where(h > 1e-12, step, 0)

    def iterate(self, search: Search, x: np.ndarray, costs: np.ndarray) -> Steps:
        yield from super().iterate(search, x, costs)
        tau, rng = search.tau, search.rng
        count = max(1, int(len(x) / 2 - (len(x) - 2) / 2 * tau))
        elite = np.argsort(costs, kind="stable")[:count]
        changes = np.ceil(search.dimensions / 6 * (1 - tau) * (1 + rng.random((count, 1))) / 2)
        changed = rng.random((count, search.dimensions)).argsort(axis=1) < changes

        unit = self.mutants(
            (x[elite] - search.lower) / search.span, (search.best - search.lower) / search.span, tau
        )
        trials = np.concatenate(np.where(changed, search.lower + unit * search.span, x[elite]))
        tried = yield trials
        offer(x, costs, elite, trials[:count], tried[:count])
        offer(x, costs, elite, trials[count:], tried[count:])
