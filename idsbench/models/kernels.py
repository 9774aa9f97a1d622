"""Baselines with an RBF kernel. Their cost grows with the square of the rows, so each has a cap."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.linalg import solve
from scipy.special import expit
from sklearn import svm
from sklearn.metrics.pairwise import rbf_kernel

from idsbench.models.base import Classifier, ScoringClassifier
from idsbench.models.prediction import Prediction
from idsbench.models.weighing import Weighing
from idsbench.support.bounds import Positive, Several, Share
from idsbench.support.parallel import blocks
from idsbench.support.rows import Rows


@dataclass(kw_only=True)
class KernelMachine(Classifier):
    """Decision values are K(x, support)·coefficients + intercept."""

    sharpness: Positive = 1.0  # γ as a multiple of 1 / (inputs × variance).
    max_rows: Several | None = 20_000

    def gamma_for(self, x: np.ndarray) -> float:
        return self.sharpness / (x.shape[1] * (float(x.var(dtype=float)) or 1.0))

    def keep(
        self, gamma: float, support: np.ndarray, coefficients: np.ndarray, intercept: np.ndarray
    ) -> None:
        self.gamma_, self.support_ = gamma, support.astype(float)
        self.coefficients_, self.intercept_ = coefficients, intercept

    def values(self, x: np.ndarray) -> np.ndarray:
        rows, total = x.astype(float), np.tile(self.intercept_, (len(x), 1))
        for part in blocks(len(self.support_), 512):
            total += rbf_kernel(rows, self.support_[part], self.gamma_) @ self.coefficients_[part]
        return total


@dataclass(kw_only=True)
class KELM(KernelMachine, ScoringClassifier, Weighing):
    """The kernel extreme learning machine, which is kernel ridge regression on one-hot targets."""

    penalty: Positive = 100.0  # C
    max_rows: Several | None = 4000

    def learn_scores(self, train: Rows) -> None:
        gamma = self.gamma_for(train.x)
        kernel = rbf_kernel(train.x.astype(float), gamma=gamma)
        kernel[np.diag_indices(len(train))] += 1 / (self.penalty * self.class_weights(train.y)[train.y])
        coefficients = solve(kernel, np.eye(self.class_count)[train.y], assume_a="sym", overwrite_a=True)
        self.keep(gamma, train.x, coefficients, np.zeros(self.class_count))

    def scores(self, x: np.ndarray) -> np.ndarray:
        return self.values(x)


@dataclass(kw_only=True)
class SVM(KernelMachine, ScoringClassifier, Weighing):
    """LIBSVM's classifier: a vote of one machine for each pair of classes."""

    penalty: Positive = 10.0  # C

    def learn_scores(self, train: Rows) -> None:
        gamma = self.gamma_for(train.x)
        weights = dict(enumerate(self.class_weights(train.y)))
        model = svm.SVC(C=self.penalty, gamma=gamma, class_weight=weights).fit(train.x, train.y)
        owner = train.y[model.support_]
        pairs = [
            np.where(
                owner == first,
                model.dual_coef_[second - 1],
                np.where(owner == second, model.dual_coef_[first], 0),
            )
            for first, second in combinations(range(self.class_count), 2)
        ]
        sign = -1 if self.class_count == 2 else 1  # scikit-learn flips the binary case.
        self.keep(gamma, model.support_vectors_, sign * np.column_stack(pairs), sign * model.intercept_)

    def scores(self, x: np.ndarray) -> np.ndarray:
        """Votes won, plus less than a third of a vote for the margins."""
        values = self.values(x)
        first, second = np.eye(self.class_count)[np.array(np.triu_indices(self.class_count, 1))]
        margins = values @ (first - second)
        return (values > 0) @ first + (values <= 0) @ second + margins / (3 * (abs(margins) + 1))


def attack_shares(y: np.ndarray) -> np.ndarray:
    """How a detector that cannot tell attacks apart spreads an alarm over the classes."""
    return np.r_[0, np.bincount(y)[1:]] / np.count_nonzero(y)


@dataclass(kw_only=True)
class OneClassSVM(KernelMachine):
    """A boundary around the benign rows. With several attack classes, an outlier takes the commonest."""

    outlier_share: Share = 0.05  # ν

    needs_benign = True

    def learn(self, train: Rows, validation: Rows) -> None:
        benign = train.x[train.y == 0]
        gamma, self.attacks_ = self.gamma_for(benign), attack_shares(train.y)
        model = svm.OneClassSVM(nu=self.outlier_share, gamma=gamma).fit(benign)
        # In units of the intercept, a row far from all benign ones has the value -1.
        self.keep(gamma, model.support_vectors_, model.dual_coef_.T / -model.intercept_, np.array([-1.0]))

    def classify_block(self, x: np.ndarray) -> Prediction:
        outlying = expit(-5 * self.values(x))
        probabilities = outlying * self.attacks_
        probabilities[:, :1] = 1 - outlying
        return Prediction(probabilities, np.where(outlying[:, 0] > 0.5, self.attacks_.argmax(), 0))

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return self.classify_block(x).probabilities
