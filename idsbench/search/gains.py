"""Small boosted trees as a quick judge of features: which each class needs, and whether a subset has them.

Training and validation rows are pooled and predicted out of fold, so that every row of a rare class counts.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from idsbench.evaluation.metrics import confusion, per_class
from idsbench.kernels.boosted_trees import BoostedTrees
from idsbench.models.prediction import Prediction
from idsbench.preprocessing.binning import boost
from idsbench.support.parallel import parallel_map, serial_libraries
from idsbench.support.rows import Rows, evened_sample, joined

SAMPLE_ROWS, FOLDS, ROUNDS, MOST_TREES = 8000, 3, 25, 200
SETTINGS = {"min_data_in_leaf": 10, "num_leaves": 16, "learning_rate": 0.2, "lambda_l2": 0.1}
DETECTED = 0.5  # The F1 from which a class counts as detected. Under half of its F1, it is lost.
SHARES = (1 / 3, 1 / 2, 3 / 4)
# A subset is clearly worse if it costs this much macro F1, and this many standard errors of loss.
F1_MARGIN, STANDARD_ERRORS = 0.01, 3


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """A mask of the `count` largest values. Of equal ones, the first wins."""
    mask = np.zeros(len(values), dtype=bool)
    mask[np.argsort(-values, kind="stable")[:count]] = True
    return mask


@dataclass(frozen=True)
class Judged:
    gains: np.ndarray  # (class, feature): the share of the class's gain. Two classes have the same.
    prediction: Prediction  # Of the judge's sample.
    f1: np.ndarray  # By class.
    # Each row's log loss, weighed towards rare classes. On a few rows it is far steadier than F1.
    losses: np.ndarray

    @property
    def merits(self) -> np.ndarray:
        """Of each feature. A class counts the more, the harder it is to detect.

        The root lets a feature that several classes use outrank one that a single class uses a little more.
        """
        return np.sqrt(self.gains * (1.02 - self.f1[:, None])).sum(axis=0)


class TreeJudge:
    """Call it with a mask of features. It fits nothing before, and each subset once."""

    def __init__(self, fit: Rows, score: Rows, owners: np.ndarray, seed: int) -> None:
        self.fit, self.score, self.owners, self.seed = fit, score, owners, seed
        self.everything = np.ones(owners.max() + 1, bool)
        self._judged: dict[bytes, Judged] = {}

    @cached_property
    def pool(self) -> Rows:
        return joined(self.fit, self.score)

    @cached_property
    def sample(self) -> tuple[Rows, np.ndarray]:
        """The rows that are judged on, and how many rows of the pool one of each class stands for."""
        return evened_sample(self.pool, SAMPLE_ROWS, self.seed)

    def _fold(self, features: np.ndarray, held: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities of the `held` rows, and the gains, from trees on the other rows."""
        (sample, weights), inputs = self.sample, features[self.owners]
        rows, classes = sample.inputs(inputs), len(weights)
        probabilities, gains = np.zeros((held.sum(), classes)), np.zeros((classes, len(features)))
        known, codes = np.unique(rows.y[~held], return_inverse=True)
        if len(known) < 2:
            probabilities[:, known] = 1
            return probabilities, gains
        rounds = min(ROUNDS, max(5, MOST_TREES // len(known)))
        text = boost(Rows(rows.x[~held], codes), rounds, SETTINGS | {"seed": self.seed, "num_threads": 1})
        trees = BoostedTrees.from_text(text)
        probabilities[:, known] = trees.probabilities(rows.x[held])
        served = known[:, None] if len(known) == 2 else known[trees.owners % len(known)]
        np.add.at(gains, (served, self.owners[inputs][trees.inputs]), trees.gains)
        return probabilities, gains

    def _judge(self, features: np.ndarray) -> Judged:
        sample, weights = self.sample
        y, order = sample.y, np.lexsort((np.random.default_rng(self.seed).random(len(sample)), sample.y))
        folds = [np.argsort(order) % FOLDS == fold for fold in range(FOLDS)]
        with serial_libraries():
            found, gains = zip(*parallel_map(partial(self._fold, features), folds), strict=True)
        probabilities, total = np.empty((len(y), len(weights))), np.sum(gains, axis=0)
        for held, part in zip(folds, found, strict=True):
            probabilities[held] = part
        prediction = Prediction(probabilities, probabilities.argmax(axis=1))
        by_class = per_class(confusion(y, prediction.decisions, len(weights), weights[y]))
        emphasis = np.bincount(y)[y] ** -0.5
        return Judged(
            total / np.maximum(total.sum(axis=1, keepdims=True), 1e-30),
            prediction,
            np.array([each["f1"] for each in by_class]),
            -np.log(probabilities[np.arange(len(y)), y].clip(1e-3)) * emphasis / emphasis.mean(),
        )

    def __call__(self, features: np.ndarray) -> Judged:
        if (key := features.tobytes()) not in self._judged:
            self._judged[key] = self._judge(features)
        return self._judged[key]

    def _is_clearly_worse(self, subset: np.ndarray) -> bool:
        whole, part = self(self.everything), self(subset)
        excess = part.losses - whole.losses
        is_sure = excess.mean() > STANDARD_ERRORS * excess.std() / len(excess) ** 0.5
        return bool(is_sure and whole.f1.mean() - part.f1.mean() > F1_MARGIN)

    def best_ranked(self, count: int | None) -> np.ndarray:
        """The `count` features of most merit. By default a third, or more if that is clearly worse."""
        merits = self(self.everything).merits
        if count:
            return largest(merits, count)
        subsets = (largest(merits, max(1, int(len(merits) * share + 1e-9))) for share in SHARES)
        return next((subset for subset in subsets if not self._is_clearly_worse(subset)), self.everything)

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
