"""The cost of a k-nearest-neighbour vote on subsets of the inputs.

Every row tied at the k-th distance votes, so the score does not depend on row order. Equal votes go to
the lower class number.
"""

from collections.abc import Sequence

import numpy as np

from idsbench.kernels.hashing import collapse
from idsbench.kernels.kd_tree import build_tree
from idsbench.kernels.neighbours import find_neighbours
from idsbench.search.objectives import Objective, cost_of_votes
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import Rows


def knn_costs(
    fit: Rows,
    score: Rows,
    masks: Sequence[np.ndarray],
    k: int = 5,
    objective: Objective = "error",
    class_weights: np.ndarray | None = None,
) -> list[float]:
    """With `class_weights`, `score` is a sample of `fit`, and each row is left out of its own vote."""
    classes, k = int(max(fit.y.max(), score.y.max())) + 1, k + (class_weights is not None)

    def cost(mask: np.ndarray) -> float:
        columns = np.flatnonzero(mask)
        queries, labels, counts, _ = collapse(score.x, score.y, columns)
        # The shortcut finds only the winner of a vote, and the Brier score needs all of it.
        expected = None if objective == "brier" else labels
        votes, _, _ = find_neighbours(build_tree(fit.x, fit.y, columns), queries, k, classes, expected)
        return cost_of_votes(objective, votes, labels, counts, class_weights)

    return parallel_map(cost, masks)
