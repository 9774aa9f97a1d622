"""Uniform random search: the control that every optimiser has to beat."""

from idsbench.optimizers.base import Optimizer, Search, Steps


class RandomSearch(Optimizer):
    """Draws each `population` uniformly from the box."""

    def steps(self, search: Search) -> Steps:
        while True:
            yield search.uniform()
