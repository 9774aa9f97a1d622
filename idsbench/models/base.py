"""What every classifier shares."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from idsbench.data.labels import BENIGN_NAMES, BINARY_CODES
from idsbench.models.derived import forget_derived
from idsbench.models.offsets import decide, fit_offsets
from idsbench.models.prediction import Prediction
from idsbench.readers.names import label_key
from idsbench.support.bounds import Seed, Several
from idsbench.support.errors import UserError, listed
from idsbench.support.parallel import blocks, parallel_map, serial_libraries
from idsbench.support.rows import Rows

# Rows are scored in blocks of this size, padded if need be, so that the number of threads changes nothing.
# A row's place in its block may still change its probabilities by float32 rounding.
BLOCK_ROWS = 1024
VALIDATION_ROWS = 20_000


class Diverged(UserError):
    """Training produced numbers that are not finite."""


@dataclass(kw_only=True)
class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """The base of every model. Subclass it to use validation rows, or to save plain arrays.

    Write `learn` and `probabilities`. The parameters are dataclass fields, which become the keys of the
    model's YAML file and are checked against their annotations. What it learns goes into attributes that end
    in an underscore; arrays, JSON values, other models and scikit-learn estimators are saved. In return it is
    a scikit-learn classifier, scores in parallel blocks, and can be tuned and used to score subsets.

    Parameters:
        seed: Draw all random numbers from it. A run sets it.
        max_rows: Fit on a stratified sample of at most this many rows.
        offsets: Shift its decisions towards some classes, where that raises macro F1 on validation rows.

    Example:
        >>> @dataclass(kw_only=True)
        ... class NearestMean(Classifier):
        ...     sharpness: float = 10.0
        ...
        ...     def learn(self, train, validation):
        ...         self.means_ = np.array([train.x[train.y == c].mean(0) for c in range(self.class_count)])
        ...
        ...     def probabilities(self, x):
        ...         return softmax(-self.sharpness * np.square(x[:, None] - self.means_).sum(2), axis=1)
        >>> x, y = [[0.0], [0.1], [0.2], [0.8], [0.9], [1.0]], ["normal"] * 3 + ["attack"] * 3
        >>> NearestMean().fit(x, y).predict([[0.1], [0.7]]).tolist()
        ['normal', 'attack']
    """

    seed: Seed = 0
    max_rows: Several | None = None
    offsets: bool = False

    needs_benign: ClassVar[bool] = False  # Whether it treats class 0 unlike the others.
    block_rows: ClassVar[int] = BLOCK_ROWS
    benign_ = 0  # The benign label's position in `classes_`. It is stored only if not 0.
    offsets_ = np.zeros(0)  # By class. They are stored only if there are any.

    @abstractmethod
    def learn(self, train: Rows, validation: Rows) -> None:
        """Set the fitted attributes from `train.x`, finite float32 inputs, and `train.y`.

        Labels run from 0, which is benign, to `class_count` - 1, and all occur in `train`. Use `validation`
        to stop early or to choose among settings.
        """

    @abstractmethod
    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """Class probabilities for one block of rows, as (row, class). Several threads call it at once."""

    def classify_block(self, x: np.ndarray) -> Prediction:
        """Override it if the decision is not the likeliest class, as in a hard vote."""
        probabilities = self.probabilities(x)
        return Prediction(probabilities, probabilities.argmax(axis=1))

    def parameter(self, name: str) -> Any:
        """The value of a key of the model's config."""
        return getattr(self, name)

    def with_parameters(self, **changes: Any) -> Self:
        """An unfitted copy, with other values for keys of the model's config."""
        return replace(self, **changes)

    def for_sample(self, y: np.ndarray, stands_for: np.ndarray) -> Self:
        """To fit on a sample with the labels `y`, in which a row of class c stands for `stands_for[c]` rows.

        A model that can weigh rows returns a copy that does.
        """
        return self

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
            if name.endswith("_") or isinstance(getattr(type(self), name, None), cached_property):
                delattr(self, name)
        forget_derived(self)
        x, y = validate_data(self, X, y, dtype=np.float32, order="C")
        if y.dtype.kind not in "iu":
            check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if self.class_count < 2:
            raise UserError("A classifier needs rows of more than one class.")
        if position := self._find_benign(benign):
            self.benign_ = position
        train = Rows(x, self._codes[codes])
        if validation is None:
            train, validation = train.split(0.15, self.seed)
        else:
            validation = validation.take(np.isin(validation.y, self.classes_))
            validation = Rows(validation.x, self._codes[np.searchsorted(self.classes_, validation.y)])
        train = train.sample(self.max_rows, self.seed)
        self.fit_rows_ = len(train)
        validation = (validation if len(validation) else train).sample(VALIDATION_ROWS, self.seed)
        with serial_libraries():
            self.learn(train, validation)
            if self.offsets and (offsets := self.choose_offsets(validation)).any():
                self.offsets_ = offsets
            self.refit(train, validation)
        return self

    def choose_offsets(self, validation: Rows) -> np.ndarray:
        return fit_offsets(self._in_blocks(validation.x).probabilities, validation.y, self.seed)

    def refit(self, train: Rows, validation: Rows) -> None:
        """Called last, when validation rows have chosen everything. A model may now learn from them too."""

    def _in_blocks(self, x: np.ndarray) -> Prediction:
        probabilities, decisions = np.empty((len(x), self.class_count)), np.empty(len(x), np.int64)

        def fill(block: slice) -> None:
            count = block.stop - block.start
            found = self.classify_block(np.pad(x[block], ((0, max(0, BLOCK_ROWS - count)), (0, 0)), "edge"))
            probabilities[block], decisions[block] = found.probabilities[:count], found.decisions[:count]
            if len(self.offsets_):
                decisions[block] = decide(probabilities[block], self.offsets_)

        with serial_libraries():
            parallel_map(fill, blocks(len(x), self.block_rows))
        if not np.isfinite(probabilities).all():
            raise Diverged(f"{type(self).__name__} gave probabilities that are not finite.")
        return Prediction(probabilities, decisions)

    def classify(self, X: Any) -> Prediction:
        """Probabilities, and decisions as positions in `classes_`."""
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float32, order="C", ensure_min_samples=0, reset=False)
        found = self._in_blocks(x)
        if self.benign_:
            return Prediction(found.probabilities[:, self._codes], self._codes[found.decisions])
        return found

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.classify(X).probabilities

    def predict(self, X: Any) -> np.ndarray:
        decisions = self.classify(X).decisions
        return self.classes_[decisions]

    def trial_prediction(self, train: Rows, validation: Rows, memo: dict) -> Prediction:
        """Of the validation rows, for a search to judge. `memo` lasts for all trials on these rows."""
        return self.fit(train.x, train.y, validation).classify(validation.x)

    def vote_weights(self) -> dict[str, float]:
        """Of a vote: each member's share."""
        return {}

    def curves(self) -> dict[str, dict[str, list[float]]]:
        """Losses as training went on, for each part that has them."""
        return {type(self).__name__: self.losses_} if hasattr(self, "losses_") else {}


def fit_temperature(scores: np.ndarray, y: np.ndarray) -> float:
    """The temperature at which the softmax of the scores has the least log loss."""

    def loss(log_temperature: float) -> float:
        return -log_softmax(scores / np.exp(log_temperature), axis=1)[np.arange(len(y)), y].mean()

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 3), options={"xatol": 0.01}).x))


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
        self.temperature_ = fit_temperature(scores, validation.y)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return softmax(self.scores(x) / self.temperature_, axis=1)
