"""Models that decide by a vote of other models."""

from abc import abstractmethod
from typing import Literal

import numpy as np

from idsbench.models.base import Classifier
from idsbench.parallel import parallel_map
from idsbench.rows import Rows

Rule = Literal["majority", "weighted", "soft"]
Verdicts = tuple[np.ndarray, np.ndarray]


def vote(ballots: list[Verdicts], weights: np.ndarray, rule: Rule) -> Verdicts:
    """The weighted mean probabilities, and the class with most votes; a tie goes to the likelier class."""
    soft = np.tensordot(weights, [probabilities for probabilities, _ in ballots], 1)
    counts = np.zeros_like(soft)
    if rule != "soft":
        for (_, decisions), weight in zip(ballots, weights, strict=True):
            counts[np.arange(len(soft)), decisions] += weight if rule == "weighted" else 1
    return soft, np.where(counts == counts.max(axis=1, keepdims=True), soft, -1).argmax(axis=1)


class Committee(Classifier):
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

    def verdicts(self, x: np.ndarray) -> Verdicts:
        return vote([member.verdicts(x) for member in self.members_], self.weights_, self.rule)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return self.verdicts(x)[0]

    def curves(self) -> dict[str, dict[str, list[float]]]:
        return {name: losses for member in self.members_ for name, losses in member.curves().items()}
