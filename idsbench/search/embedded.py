"""Selectors that ask boosted trees which features they use: the controls that a search has to beat."""

from dataclasses import dataclass

import numpy as np

from idsbench.search.gains import TreeJudge, largest
from idsbench.search.objectives import Objective, cost_of, subset_cost
from idsbench.search.selection import JudgedSelector
from idsbench.search.summary import best_of_each_size
from idsbench.support.bounds import Probability, Share


@dataclass(kw_only=True)
class TreeGain(JudgedSelector):
    """Keeps the `max_features` with the most gain in small boosted trees.

    A rare class counts as much as a common one. By default it keeps a third of the features, or more if a
    third is clearly worse than all.

    Example:
        >>> x = np.random.default_rng(0).random((300, 3))
        >>> TreeGain().fit(x, x[:, 1] > 0.5).get_support(indices=True).tolist()
        [1]
    """

    keep_classes: bool = True

    def choose_with(self, judge: TreeJudge, categorical: np.ndarray) -> tuple[np.ndarray, dict]:
        return judge.best_ranked(self.max_features), {}


@dataclass(kw_only=True)
class RFE(JudgedSelector):
    """Recursive feature elimination (Guyon et al., 2002) with small boosted trees.

    Each round fits the trees again and drops the `step` share of features with the least gain. Of the subsets
    on the way that have at most `max_features`, the cheapest on held-out rows is kept, at the cost that
    `SubsetSearch` minimises.
    """

    step: Share = 0.2
    objective: Objective = "macro_f1"
    size_weight: Probability = 0.01
    keep_classes: bool = True

    def choose_with(self, judge: TreeJudge, categorical: np.ndarray) -> tuple[np.ndarray, dict]:
        (sample, weights), subset, tried, rounds = judge.sample, judge.everything, [], 0
        most = self.max_features or len(subset)
        while True:
            judged, size, rounds = judge(subset), int(subset.sum()), rounds + 1
            if size <= most:
                tried.append(
                    (subset, cost_of(self.objective, judged.prediction, sample.y, weights[sample.y]))
                )
            if size == 1:
                break
            smaller = min(size - 1, max(1, round(size * (1 - self.step))))
            subset = largest((judged.merits + 1) * subset, most if smaller < most < size else smaller)
        costs = [subset_cost(loss, mask, self.size_weight) for mask, loss in tried]
        facts: dict = {"evaluations": rounds, "distinct": rounds, "best_cost": min(costs)}
        facts |= {"convergence": np.minimum.accumulate(costs), "by_size": best_of_each_size(tried)}
        return tried[int(np.argmin(costs))][0], facts
