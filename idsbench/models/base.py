"""What every classifier shares.

A model's parameters are its dataclass fields. What it learns goes into attributes that end in an
underscore, as arrays, JSON values or other models: that is all that a saved detector keeps.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, check_is_fitted

from idsbench.bounds import Seed, Several
from idsbench.data.labels import BENIGN_NAMES, BINARY_CODES
from idsbench.data.names import label_key
from idsbench.errors import UserError, listed
from idsbench.parallel import blocks, parallel_map, serial_libraries
from idsbench.rows import Rows

# Rows are scored in blocks of this size, padded if need be, so that the number of threads changes nothing.
# A row's place in its block may still change its probabilities by float32 rounding.
BLOCK_ROWS = 1024
VALIDATION_ROWS = 20_000


class Diverged(UserError):
    """Training produced numbers that are not finite."""


@dataclass(kw_only=True)
class Classifier(ClassifierMixin, BaseEstimator, ABC):
    seed: Seed = 0
    max_rows: Several | None = None  # Fit on a stratified sample of at most this many rows.

    needs_benign: ClassVar[bool] = False  # Whether it treats class 0 unlike the others.
    benign_ = 0  # The benign label's position in `classes_`. It is stored only if not 0.

    @abstractmethod
    def learn(self, train: Rows, validation: Rows) -> None:
        """Set the fitted attributes. Labels run from 0 to `class_count` - 1, and all occur in `train`."""

    @abstractmethod
    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """Class probabilities for one block of rows."""

    def verdicts(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A block's probabilities and decisions. A hard vote may differ from the largest probability."""
        probabilities = self.probabilities(x)
        return probabilities, probabilities.argmax(axis=1)

    @property
    def class_count(self) -> int:
        return len(self.classes_)

    @property
    def _codes(self) -> np.ndarray:
        """For each of the sorted `classes_`, its number inside the model, and the reverse: benign is 0."""
        codes = np.arange(self.class_count)
        codes[[0, self.benign_]] = self.benign_, 0
        return codes

    def _find_benign(self, benign: Any) -> int:
        labels = self.classes_.tolist()
        if benign is not None and benign not in labels:
            raise UserError(f"No row has the benign label {benign!r}; the labels are {listed(labels)}.")
        usual = [label for label in labels if label_key(str(label)) in BENIGN_NAMES] or [
            label for label in labels if label_key(str(label)) in dict(BINARY_CODES)
        ]
        if benign is None and len(usual) != 1 and self.needs_benign:
            raise UserError(
                f"It is not clear which label is benign among {listed(labels)}. Pass benign= to fit."
            )
        return labels.index((usual or labels)[0] if benign is None else benign)

    def fit(self, X: Any, y: Any, validation: Rows | None = None, *, benign: Any = None) -> Self:
        """Without `validation` rows, a stratified 15% of the given ones is held out.

        `benign` is the label of benign rows, if it has none of the usual names (`benign`, `normal`, 0).
        """
        for name in set(vars(self)) - {field.name for field in fields(self)}:
            if not name.startswith("_"):
                delattr(self, name)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if position := self._find_benign(benign):
            self.benign_ = position
        train = Rows(check_array(X, dtype=np.float32, order="C"), self._codes[codes])
        self.n_features_in_ = train.x.shape[1]
        if self.class_count < 2:
            raise UserError("A classifier needs rows of two classes or more.")
        if validation is None:
            train, validation = train.split(0.15, self.seed)
        else:
            validation = validation.take(np.isin(validation.y, self.classes_))
            validation = Rows(validation.x, self._codes[np.searchsorted(self.classes_, validation.y)])
        train = train.sample(self.max_rows, self.seed)
        self.fit_rows_ = len(train)
        with serial_libraries():
            self.learn(train, (validation if len(validation) else train).sample(VALIDATION_ROWS, self.seed))
        return self

    def decide(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities, and decisions as positions in `classes_`."""
        check_is_fitted(self)
        x = check_array(X, dtype=np.float32, order="C", ensure_min_samples=0)
        if x.shape[1] != self.n_features_in_:
            raise ValueError(f"The model was fitted on {self.n_features_in_} inputs, not {x.shape[1]}.")
        probabilities, decisions = np.empty((len(x), self.class_count)), np.empty(len(x), np.int64)

        def fill(block: slice) -> None:
            count = block.stop - block.start
            found, decided = self.verdicts(np.pad(x[block], ((0, BLOCK_ROWS - count), (0, 0)), "edge"))
            probabilities[block], decisions[block] = found[:count], decided[:count]

        with serial_libraries():
            parallel_map(fill, blocks(len(x), BLOCK_ROWS))
        if self.benign_:
            return probabilities[:, self._codes], self._codes[decisions]
        return probabilities, decisions

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.decide(X)[0]

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.decide(X)[1]]

    def trial_cost(self, train: Rows, validation: Rows, memo: dict) -> float:
        """What a search minimises: the validation error rate. `memo` lasts for all trials on these rows."""
        return float(np.mean(self.fit(train.x, train.y, validation).predict(validation.x) != validation.y))

    def curves(self) -> dict[str, dict[str, list[float]]]:
        """Losses as training went on, for each part that has them."""
        return {type(self).__name__: self.losses_} if hasattr(self, "losses_") else {}


class ScoringClassifier(Classifier):
    """Probabilities are the softmax of scores, at a temperature fitted on validation rows."""

    @abstractmethod
    def learn_scores(self, train: Rows) -> None: ...

    @abstractmethod
    def scores(self, x: np.ndarray) -> np.ndarray: ...

    def learn(self, train: Rows, validation: Rows) -> None:
        self.learn_scores(train)
        parts = blocks(len(validation), BLOCK_ROWS)
        scores = np.concatenate(parallel_map(lambda part: self.scores(validation.x[part]), parts))
        if not np.isfinite(scores).all():
            raise Diverged(f"{type(self).__name__}'s scores are not finite. Try preprocessing=stretched.")

        def loss(log_temperature: float) -> float:
            logs = log_softmax(scores / np.exp(log_temperature), axis=1)
            return -logs[np.arange(len(scores)), validation.y].mean()

        self.temperature_ = float(np.exp(minimize_scalar(loss, bounds=(-5, 3), options={"xatol": 0.01}).x))

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return softmax(self.scores(x) / self.temperature_, axis=1)
