"""Forest-PA (Adnan and Islam, 2017): each tree is steered away from the inputs that recent trees used.

The trees are grown here, on binned inputs, because no library's CART takes a weight for each input.
"""

from dataclasses import dataclass

import numpy as np

from idsbench.kernels.compiling import compiled
from idsbench.models.forests import Forest, Nodes
from idsbench.support.bounds import Count
from idsbench.support.rows import Rows

BINS = 64


@compiled()
def _best_cut(
    bins: np.ndarray, y: np.ndarray, rows: np.ndarray, totals: np.ndarray, weights: np.ndarray
) -> tuple[int, int]:
    """The input and bin with the largest weighted fall in Gini impurity, or -1."""
    counts = np.zeros((bins.shape[1], BINS, len(totals)), np.int32)
    for row in rows:
        for j in range(bins.shape[1]):
            counts[j, bins[row, j], y[row]] += 1
    purity, best, choice = np.sum(totals**2) / len(rows), 1e-9, (-1, -1)
    left = np.empty(len(totals))
    for j in range(bins.shape[1]):
        left[:] = 0
        for cut in range(BINS - 1):
            size = below = above = 0.0
            for label in range(len(totals)):
                left[label] += counts[j, cut, label]
                size += left[label]
                below += left[label] ** 2
                above += (totals[label] - left[label]) ** 2
            if 0 < size < len(rows):
                merit = weights[j] * (below / size + above / (len(rows) - size) - purity)
                if merit > best:
                    best, choice = merit, (j, cut)
    return choice


def penalties(levels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A weight for inputs first tested at these levels (the root is 1): from e^(−1/(λ−1)) to e^(−1/λ)."""
    return rng.uniform(
        np.where(levels > 1, np.exp(-1 / np.maximum(levels - 1, 1)) + 1e-4, 0), np.exp(-1 / levels) + 1e-4
    )


@dataclass(kw_only=True)
class ForestPA(Forest):
    """A forest that penalises recently used inputs. Its parameters are those of `Forest`."""

    trees: Count = 30

    def grow_tree(
        self, bins: np.ndarray, y: np.ndarray, sample: np.ndarray, edges: np.ndarray, weights: np.ndarray
    ) -> tuple[Nodes, np.ndarray]:
        """The tree, and the level at which it first tests each input (0 for never)."""
        queue, nodes, levels = [(sample, 1)], [], np.zeros(len(weights), int)
        for rows, level in queue:
            totals = np.bincount(y[rows], minlength=self.class_count).astype(float)
            j, cut = (
                _best_cut(bins, y, rows, totals, weights)
                if level <= self.depth and totals.max() < len(rows)
                else (-1, -1)
            )
            nodes.append(
                (j, edges[j, cut], (len(queue), len(queue) + 1) if j >= 0 else (-1, -1), totals / len(rows))
            )
            if j >= 0:
                left = bins[rows, j] <= cut
                queue += [(rows[left], level + 1), (rows[~left], level + 1)]
                levels[j] = levels[j] or level
        return Nodes(*map(np.array, zip(*nodes, strict=True))), levels

    def grow(self, train: Rows) -> list[Nodes]:
        rng = np.random.default_rng(self.seed)
        edges = np.quantile(
            train.sample(50_000, self.seed).x, np.linspace(0, 1, BINS - 1), axis=0, method="lower"
        ).T
        bins = np.column_stack(
            [np.searchsorted(cuts, x).astype(np.uint8) for cuts, x in zip(edges, train.x.T, strict=True)]
        )
        weights, recovery, trees = np.ones(len(edges)), np.zeros(len(edges)), []
        for number in range(self.trees):
            tree, levels = self.grow_tree(bins, train.y, self.bootstrap(train.y, number), edges, weights)
            trees.append(tree)
            # An unused input regains its weight, the more slowly the nearer the root it stood.
            used, weights = levels > 0, np.minimum(1, weights + recovery)
            weights[used] = penalties(levels[used], rng)
            recovery[used] = (1 - weights[used]) / (levels.max() + 1 - levels[used])
        return trees
