"""Selectors that ask boosted trees which features they use: the controls that a search has to beat."""

from dataclasses import dataclass

import numpy as np

from idsbench.search.gains import TreeJudge
from idsbench.search.objectives import Objective, cost_of
from idsbench.search.selection import Selector, decode_subset
from idsbench.support.bounds import Probability, Share
from idsbench.support.rows import Rows


@dataclass(kw_only=True)
class TreeGain(Selector):
    """Keeps the `max_features` (by default, the third) with the most gain in small boosted trees.

    Each class counts alike, however rare it is.

    Example:
        >>> x = np.random.default_rng(0).random((300, 3))
        >>> TreeGain().fit(x, x[:, 1] > 0.5).get_support(indices=True).tolist()
        [1]
    """

    keep_classes: bool = True

    def choose(
        self, fit: Rows, score: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, dict]:
        judge = TreeJudge(fit, score, owners, self.seed)
        merits = judge(judge.everything).merits
        return decode_subset(merits + 1, self.max_features or max(1, len(merits) // 3)), {}


@dataclass(kw_only=True)
class RFE(Selector):
    """Recursive feature elimination (Guyon et al., 2002) with small boosted trees.

    Each round fits the trees again and drops the `step` share of features with the least gain. Of the subsets
    on the way that have at most `max_features`, the cheapest on validation rows is kept, at the cost that
    `SubsetSearch` minimises.
    """

    step: Share = 0.2
    objective: Objective = "macro_f1"
    size_weight: Probability = 0.01
    keep_classes: bool = True

    def choose(
        self, fit: Rows, score: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, dict]:
        judge = TreeJudge(fit, score, owners, self.seed)
        subset, subsets, costs, rounds = judge.everything, [], [], 0
        most = self.max_features or len(subset)
        while True:
            judged, size, rounds = judge(subset), int(subset.sum()), rounds + 1
            if size <= most:
                loss = cost_of(self.objective, judged.prediction, score.y)
                subsets.append(subset)
                costs.append((1 - self.size_weight) * loss + self.size_weight * float(subset.mean()))
            if size == 1:
                break
            smaller = min(size - 1, max(1, round(size * (1 - self.step))))
            subset = decode_subset((judged.merits + 1) * subset, most if smaller < most < size else smaller)
        facts = {"evaluations": rounds, "distinct": rounds, "best_cost": min(costs)}
        return subsets[int(np.argmin(costs))], facts | {"convergence": np.minimum.accumulate(costs)}
