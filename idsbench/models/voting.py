"""The DTO-WOA system's classifier: a vote of a neural network, a random forest and nearest neighbours."""

import threading
from dataclasses import dataclass

import numpy as np

from idsbench.bounds import Count, NonNegative
from idsbench.fingerprints import fingerprint
from idsbench.models.base import Classifier
from idsbench.models.committee import Committee, Rule, Verdicts, vote
from idsbench.models.feedforward import MLP
from idsbench.models.forests import RandomForest
from idsbench.models.knn import KNN
from idsbench.models.training import Trained
from idsbench.rows import Rows


@dataclass(kw_only=True)
class Voting(Committee, Trained):
    network_weight: NonNegative = 1.0
    forest_weight: NonNegative = 1.0
    knn_weight: NonNegative = 1.0
    depth: Count = 32
    neighbours: Count = 5
    rule: Rule = "soft"

    def members(self) -> list[Classifier]:
        network = MLP(**self.network_parameters())
        return [network, RandomForest(depth=self.depth, seed=self.seed), KNN(neighbours=self.neighbours)]

    def weigh(self, validation: Rows) -> np.ndarray:
        weights = np.array([self.network_weight, self.forest_weight, self.knn_weight], dtype=float)
        return weights if weights.any() else np.ones(3)

    def trial_cost(self, train: Rows, validation: Rows, memo: dict) -> float:
        """The Brier score of the soft vote. Each distinct member is fitted once for all trials."""

        def ballot(member: Classifier) -> Verdicts:
            key = fingerprint(member)
            with memo.setdefault((key, "lock"), threading.Lock()):
                if key not in memo:
                    memo[key] = member.fit(train.x, train.y, validation).decide(validation.x)
            return memo[key]

        weights = self.weigh(validation)
        soft, _ = vote([ballot(member) for member in self.members()], weights / weights.sum(), "soft")
        return float(np.square(soft - (validation.y[:, None] == np.unique(train.y))).sum(axis=1).mean())
