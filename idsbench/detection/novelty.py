"""How unlike benign traffic a row is. No attack is needed to learn it, so it can flag new kinds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from idsbench.kernels.kd_tree import Tree, build_tree
from idsbench.kernels.neighbours import find_neighbours

BENIGN_ROWS = 20_000
NEIGHBOURS = 5


@dataclass(frozen=True)
class Novelty:
    benign: np.ndarray

    @cached_property
    def tree(self) -> Tree:
        return build_tree(self.benign)

    def scores(self, x: np.ndarray) -> np.ndarray:
        """The mean distance to the nearest benign training rows."""
        return np.sqrt(find_neighbours(self.tree, x, min(NEIGHBOURS, len(self.benign)))[2]).mean(
            axis=1, dtype=float
        )

    def nearest(self, x: np.ndarray) -> np.ndarray:
        return self.benign[find_neighbours(self.tree, x, 1)[1][:, 0]]


def fit_novelty(x: np.ndarray, y: np.ndarray, seed: int) -> Novelty:
    return Novelty(x[np.random.default_rng(seed).permutation(np.flatnonzero(y == 0))[:BENIGN_ROWS]])
