"""Any scikit-learn classifier as a model."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from idsbench.models.base import fit_temperature
from idsbench.models.prediction import Prediction
from idsbench.models.weighing import Weighing
from idsbench.support.errors import UserError
from idsbench.support.estimators import blaming, seeded
from idsbench.support.parallel import library_pools
from idsbench.support.rows import Rows

WRAPPER_KEYS = ("max_rows", "offsets", "class_weight")


@dataclass(kw_only=True)
class Estimator(Weighing):
    """Runs an estimator that has `fit` and `predict`, such as scikit-learn's or XGBoost's.

    A config file or `idsbench.run(model=...)` wraps one for you. A copy is fitted on the training rows, with
    each unset `random_state` taken from `seed`. Without `predict_proba`, probabilities are the softmax of its
    `decision_function` at a temperature fitted on validation rows, or else its decisions. `class_weight`
    goes to an estimator that has that parameter, unless it is `sqrt`; otherwise it becomes `sample_weight`.

    Example:
        >>> from sklearn.svm import LinearSVC
        >>> x, y = [[0.0], [0.1], [0.2], [0.8], [0.9], [1.0]], [0, 0, 0, 1, 1, 1]
        >>> Estimator(estimator=LinearSVC()).fit(x, y).predict_proba([[0.0], [1.0]]).round().tolist()
        [[1.0, 0.0], [0.0, 1.0]]
    """

    estimator: Any

    block_rows = 16_384  # Each call has a cost of its own, for every tree of a forest.

    def keeps(self, name: str, value: Any) -> bool:
        """Whether a key with this value is the wrapper's, and not the estimator's."""
        if name == "class_weight" and value != "sqrt":
            return name not in self.estimator.get_params()
        return name in WRAPPER_KEYS

    def parameter(self, name: str) -> Any:
        own = getattr(self, name, None)
        return own if self.keeps(name, own) else self.estimator.get_params()[name]

    def with_parameters(self, **changes: Any) -> Self:
        own = {name: changes.pop(name) for name, value in list(changes.items()) if self.keeps(name, value)}
        if own.get("class_weight") and not has_fit_parameter(self.estimator, "sample_weight"):
            raise UserError(f"{type(self.estimator).__name__} cannot weigh rows, as model.class_weight asks.")
        with blaming(self.estimator):
            return replace(self, estimator=clone(self.estimator).set_params(**changes), **own)

    def for_sample(self, y: np.ndarray, stands_for: np.ndarray) -> Self:
        """An estimator that sets weights of its own is left to do so."""
        takes_weights = has_fit_parameter(self.estimator, "sample_weight")
        is_free = takes_weights and not getattr(self.estimator, "class_weight", None)
        return super().for_sample(y, stands_for) if is_free else self

    def learn(self, train: Rows, validation: Rows) -> None:
        self.fitted_ = seeded(self.estimator, self.seed)
        weights = {"sample_weight": self.class_weights(train.y)[train.y]} if self.class_weight else {}
        with library_pools(), blaming(self.estimator):
            self.fitted_.fit(train.x, train.y, **weights)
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
