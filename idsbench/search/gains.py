"""Small boosted trees as a quick judge of features: which each class needs, and whether a subset has them."""

from dataclasses import dataclass

import numpy as np

from idsbench.evaluation.metrics import confusion, per_class
from idsbench.models.prediction import Prediction
from idsbench.preprocessing.binning import boost, splits_of
from idsbench.support.parallel import serial_libraries
from idsbench.support.rows import Rows, draw_per_class

SAMPLE_ROWS, ROUNDS, MOST_TREES = 12_000, 25, 200
DETECTED = 0.5  # The F1 from which a class counts as detected. Under half of its F1, it is lost.


@dataclass(frozen=True)
class Judged:
    gains: np.ndarray  # (class, feature): the share of the class's gain. Two classes have the same.
    prediction: Prediction  # Of the rows to score on.
    f1: np.ndarray  # By class.

    @property
    def merits(self) -> np.ndarray:
        """The root lets the one feature of a rare class outrank a small part in every common one."""
        return np.sqrt(self.gains).sum(axis=0)


class TreeJudge:
    def __init__(self, fit: Rows, score: Rows, owners: np.ndarray, seed: int) -> None:
        counts = np.bincount(fit.y)
        quotas = np.minimum(counts, SAMPLE_ROWS // np.count_nonzero(counts))
        sample = fit.take(draw_per_class(fit.y, quotas, np.random.default_rng(seed)))
        self.known, codes = np.unique(sample.y, return_inverse=True)
        self.fit, self.score, self.owners, self.seed = Rows(sample.x, codes), score, owners, seed
        self.classes = int(max(fit.y.max(), score.y.max())) + 1
        self.everything = np.ones(owners.max() + 1, bool)

    def __call__(self, features: np.ndarray) -> Judged:
        inputs, known = features[self.owners], self.known
        settings = {"min_data_in_leaf": 10, "num_leaves": 16, "learning_rate": 0.2, "lambda_l2": 0.1}
        rounds = min(ROUNDS, max(5, MOST_TREES // len(known)))
        with serial_libraries():
            booster = boost(self.fit.inputs(inputs), rounds, settings | {"seed": self.seed, "num_threads": 1})
            found = np.asarray(booster.predict(self.score.inputs(inputs).x, num_threads=1))
        probabilities = np.zeros((len(self.score), self.classes))
        probabilities[:, known] = np.column_stack([1 - found, found]) if found.ndim == 1 else found
        gains, owners = np.zeros((self.classes, len(features))), self.owners[inputs]
        for tree, split in splits_of(booster):
            served = known if len(known) == 2 else known[tree % len(known)]
            gains[served, owners[split["split_feature"]]] += split["split_gain"]
        prediction = Prediction(probabilities, probabilities.argmax(axis=1))
        by_class = per_class(confusion(self.score.y, prediction.decisions, self.classes))
        shares = gains / np.maximum(gains.sum(axis=1, keepdims=True), 1e-30)
        return Judged(shares, prediction, np.array([each["f1"] for each in by_class]))

    def mended(self, subset: np.ndarray, most: int | None) -> tuple[np.ndarray, list[int]]:
        """The subset with what its lost classes need, up to `most` features; and the classes still lost."""
        if subset.all():
            return subset, []
        whole, subset = self(self.everything), subset.copy()
        while True:
            lost = np.flatnonzero((whole.f1 >= DETECTED) & (self(subset).f1 < whole.f1 / 2))
            if not len(lost) or subset.sum() >= min(most or len(subset), len(subset)):
                return subset, lost.tolist()
            subset[np.where(subset, -1, whole.gains[lost].sum(axis=0)).argmax()] = True
