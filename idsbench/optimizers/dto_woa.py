"""DTO-guided WOA. A reconstruction: the paper gives the two parts, but not how they are joined."""

from dataclasses import dataclass

import numpy as np

from idsbench.optimizers.base import Search, Steps
from idsbench.optimizers.dto import swim_or_fly
from idsbench.optimizers.woa import WOA


@dataclass(frozen=True, kw_only=True)
class DTOWOA(WOA):
    """One population alternates WOA and DTO. Without `guided`, it explores as plain WOA does."""

    guided: bool = True  # False explores as plain WOA does.

    def steps(self, search: Search) -> Steps:
        x = search.uniform()
        velocity = np.zeros_like(x)
        while True:
            yield x
            x = self.move(search, x)
            x = swim_or_fly(search, x, (yield x), velocity)

    def explore(self, search: Search, x: np.ndarray, a: np.ndarray, c: np.ndarray) -> np.ndarray:
        """Guided WOA follows three random whales."""
        if not self.guided:
            return super().explore(search, x, a, c)
        r, z = search.per_agent, 1 - search.tau**2
        first, second, third = x[search.rng.integers(len(x), size=(3, len(x)))]
        return 0.5 * r() * first + z * r() * (second - third) + (1 - z) * r() * (x - first)
