"""WOA with a chaotic local search around the best point, the selector of IMVO-DLIDS."""

from idsbench.optimizers.base import Search, Steps
from idsbench.optimizers.chaos import logistic
from idsbench.optimizers.woa import WOA


class CLSWOA(WOA):
    """`WOA`, with one chaotic candidate near the best point after each iteration."""

    def steps(self, search: Search) -> Steps:
        x = search.uniform()
        chaos = search.rng.random((1, search.dimensions))
        while True:
            yield x
            chaos = logistic(chaos, search.rng)
            mu = 1 - search.tau
            yield (1 - mu) * search.best + mu * (search.lower + chaos * search.span)
            x = self.move(search, x)
