"""The DTO-WOA system's classifier: a vote of a neural network, a random forest and nearest neighbours."""

import threading
from dataclasses import dataclass

import numpy as np

from idsbench.models.base import Classifier
from idsbench.models.committee import Committee, Rule, vote
from idsbench.models.feedforward import MLP
from idsbench.models.forests import RandomForest
from idsbench.models.knn import KNN
from idsbench.models.prediction import Prediction
from idsbench.models.trained import Trained
from idsbench.support.bounds import Count, NonNegative
from idsbench.support.fingerprints import fingerprint
from idsbench.support.rows import Rows


@dataclass(kw_only=True)
class Voting(Committee, Trained):
    """A vote of a perceptron, a forest of `depth` levels and the nearest `neighbours`.

    `network_weight`, `forest_weight` and `knn_weight` weigh them. Tuning those fits no member again.
    """

    network_weight: NonNegative = 1.0
    forest_weight: NonNegative = 1.0
    knn_weight: NonNegative = 1.0
    depth: Count = 32
    neighbours: Count = 5
    rule: Rule = "soft"

    def members(self) -> list[Classifier]:
        network = MLP(**self.network_parameters())
        forest = RandomForest(depth=self.depth, seed=self.seed, class_weight=self.class_weight)
        return [network, forest, KNN(neighbours=self.neighbours, class_weight=self.class_weight)]

    def weigh(self, validation: Rows) -> np.ndarray:
        weights = np.array([self.network_weight, self.forest_weight, self.knn_weight], dtype=float)
        return weights if weights.any() else np.ones(3)

    def trial_prediction(self, train: Rows, validation: Rows, memo: dict) -> Prediction:
        """Each distinct member is fitted once for all trials."""

        def predict(member: Classifier) -> Prediction:
            key = fingerprint(member)
            with memo.setdefault((key, "lock"), threading.Lock()):
                if key not in memo:
                    memo[key] = member.fit(train.x, train.y, validation).classify(validation.x)
            return memo[key]

        weights = self.weigh(validation)
        return vote([predict(member) for member in self.members()], weights / weights.sum(), self.rule)
