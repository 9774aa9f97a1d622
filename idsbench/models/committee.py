"""Models that decide by a vote of other models."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from scipy.optimize import nnls

from idsbench.models.base import Classifier
from idsbench.models.prediction import Prediction
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import Rows

Rule = Literal["majority", "weighted", "soft"]


def vote(predictions: list[Prediction], weights: np.ndarray, rule: Rule) -> Prediction:
    """The weighted mean probabilities, and the class with most votes; a tie goes to the likelier class."""
    soft = np.tensordot(weights, [prediction.probabilities for prediction in predictions], 1)
    counts = np.zeros_like(soft)
    if rule != "soft":
        for prediction, weight in zip(predictions, weights, strict=True):
            counts[np.arange(len(soft)), prediction.decisions] += weight if rule == "weighted" else 1
    return Prediction(soft, np.where(counts == counts.max(axis=1, keepdims=True), soft, -1).argmax(axis=1))


def least_squares_weights(members: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """The soft vote of (member, row, class) probabilities with the least Brier score, and that score.

    Rows of rare classes count more.
    """
    emphasis = np.bincount(y)[y, None] ** -0.25
    truth = np.eye(members.shape[2])[y] * emphasis
    weights, residual = nnls((members * emphasis).reshape(len(members), -1).T, truth.ravel())
    return weights if weights.any() else np.ones(len(members)), residual**2 / np.square(emphasis).sum()


class Committee(Classifier):
    """The base of votes. Write `members`, and `weigh` unless they count equally.

    The `rule` is `majority`, `weighted` (decisions count by weight) or `soft` (probabilities do).
    """

    rule: Rule = "majority"

    @abstractmethod
    def members(self) -> list[Classifier]:
        """Unfitted, the slowest first."""

    def weigh(self, validation: Rows) -> np.ndarray:
        """Each member's weight, in any unit."""
        return np.ones(len(self.members_))

    def fit_members(self, members: list[Classifier], train: Rows, validation: Rows) -> list[Classifier]:
        return parallel_map(lambda member: member.fit(train.x, train.y, validation), members)

    def learn(self, train: Rows, validation: Rows) -> None:
        self.members_ = self.fit_members(self.members(), train, validation)
        weights = self.weigh(validation)
        self.weights_ = weights / weights.sum()

    def choose_offsets(self, validation: Rows) -> np.ndarray:
        """A vote of decisions has no probabilities to shift."""
        return super().choose_offsets(validation) if self.rule == "soft" else np.zeros(0)

    def member_names(self) -> list[str]:
        return [type(member).__name__ for member in self.members_]

    def vote_weights(self) -> dict[str, float]:
        return dict(zip(self.member_names(), self.weights_.tolist(), strict=True))

    def classify_block(self, x: np.ndarray) -> Prediction:
        return vote([member.classify_block(x) for member in self.members_], self.weights_, self.rule)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return self.classify_block(x).probabilities

    def curves(self) -> dict[str, dict[str, list[float]]]:
        return {name: losses for member in self.members_ for name, losses in member.curves().items()}
