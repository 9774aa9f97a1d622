"""Any scikit-learn classifier as a model."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import clone

from idsbench.models.base import Classifier, fit_temperature
from idsbench.models.prediction import Prediction
from idsbench.support.estimators import blaming, seeded
from idsbench.support.parallel import library_pools
from idsbench.support.rows import Rows


@dataclass(kw_only=True)
class Estimator(Classifier):
    """Runs an estimator that has `fit` and `predict`, such as scikit-learn's or XGBoost's.

    A config file or `idsbench.run(model=...)` wraps one for you. A copy is fitted on the training rows, with
    each unset `random_state` taken from `seed`. Without `predict_proba`, probabilities are the softmax of its
    `decision_function` at a temperature fitted on validation rows, or else its decisions.

    Example:
        >>> from sklearn.svm import LinearSVC
        >>> x, y = [[0.0], [0.1], [0.2], [0.8], [0.9], [1.0]], [0, 0, 0, 1, 1, 1]
        >>> Estimator(estimator=LinearSVC()).fit(x, y).predict_proba([[0.0], [1.0]]).round().tolist()
        [[1.0, 0.0], [0.0, 1.0]]
    """

    estimator: Any

    block_rows = 16_384  # Each call has a cost of its own, for every tree of a forest.

    def parameter(self, name: str) -> Any:
        return self.max_rows if name == "max_rows" else self.estimator.get_params()[name]

    def with_parameters(self, **changes: Any) -> Self:
        max_rows = changes.pop("max_rows", self.max_rows)
        with blaming(self.estimator):
            return replace(self, max_rows=max_rows, estimator=clone(self.estimator).set_params(**changes))

    def learn(self, train: Rows, validation: Rows) -> None:
        self.fitted_ = seeded(self.estimator, self.seed)
        with library_pools(), blaming(self.estimator):
            self.fitted_.fit(train.x, train.y)
        if not hasattr(self.fitted_, "predict_proba") and hasattr(self.fitted_, "decision_function"):
            self.temperature_ = fit_temperature(self._scores(validation.x), validation.y)

    def _scores(self, x: np.ndarray) -> np.ndarray:
        scores = np.asarray(self.fitted_.decision_function(x), float)
        return np.column_stack([np.zeros(len(x)), scores]) if scores.ndim == 1 else scores

    def _decisions(self, x: np.ndarray) -> np.ndarray:
        return np.ravel(self.fitted_.predict(x)).astype(int)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        if hasattr(self.fitted_, "predict_proba"):
            return np.asarray(self.fitted_.predict_proba(x), float)
        if hasattr(self, "temperature_"):
            return softmax(self._scores(x) / self.temperature_, axis=1)
        return np.eye(self.class_count)[self._decisions(x)]

    def classify_block(self, x: np.ndarray) -> Prediction:
        """The estimator's own decisions count, since it may have thresholds or a vote."""
        with blaming(self.estimator):
            return Prediction(self.probabilities(x), self._decisions(x))
