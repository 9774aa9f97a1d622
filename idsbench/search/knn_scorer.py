"""The error rate of a k-nearest-neighbour vote on subsets of the inputs.

Every row tied at the k-th distance votes, so the score does not depend on row order. Equal votes go to
the lower class number.
"""

from collections.abc import Sequence

import numpy as np

from idsbench.kernels.hashing import collapse
from idsbench.kernels.kd_tree import build_tree
from idsbench.kernels.neighbours import find_neighbours
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import Rows


def knn_errors(fit: Rows, score: Rows, masks: Sequence[np.ndarray], k: int = 5) -> list[float]:
    classes = int(max(fit.y.max(), score.y.max())) + 1

    def error(mask: np.ndarray) -> float:
        columns = np.flatnonzero(mask)
        queries, labels, weights, _ = collapse(score.x, score.y, columns)
        votes, _, _ = find_neighbours(build_tree(fit.x, fit.y, columns), queries, k, classes, expected=labels)
        return float(weights[votes.argmax(axis=1) != labels].sum() / len(score))

    return parallel_map(error, masks)
