"""The whale optimisation algorithm (Mirjalili and Lewis, 2016), as in its authors' code."""

import numpy as np

from idsbench.optimizers.base import Optimizer, Search, Steps


class WOA(Optimizer):
    """Whales encircle the best point, spiral to it, or explore. It has only a `population`."""

    def steps(self, search: Search) -> Steps:
        x = search.uniform()
        while True:
            yield x
            x = self.move(search, x)

    def move(self, search: Search, x: np.ndarray) -> np.ndarray:
        r, prey = search.per_agent, search.best
        a = 2 * (1 - search.tau) * (2 * r() - 1)
        c = 2 * r()
        turn = 1 - (2 + search.tau) * r()
        encircle = prey - a * abs(c * prey - x)
        spiral = abs(prey - x) * np.exp(turn) * np.cos(2 * np.pi * turn) + prey
        return np.where(r() < 0.5, np.where(abs(a) < 1, encircle, self.explore(search, x, a, c)), spiral)

    def explore(self, search: Search, x: np.ndarray, a: np.ndarray, c: np.ndarray) -> np.ndarray:
        """Move about a random whale, drawn again for every coordinate."""
        other = np.take_along_axis(x, search.rng.integers(len(x), size=x.shape), axis=0)
        return other - a * abs(c * other - x)
