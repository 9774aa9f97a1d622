"""Feature selection. Selectors work as transformers in a scikit-learn pipeline."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import mutual_info_score
from sklearn.utils.validation import validate_data

from idsbench.bounds import Count, Device, Probability, Seed
from idsbench.devices import resolve_device
from idsbench.errors import UserError
from idsbench.models.base import Classifier
from idsbench.optimizers.base import Optimizer
from idsbench.optimizers.eda import EDA
from idsbench.parallel import parallel_map
from idsbench.preprocessing.balancing import Balancer
from idsbench.result import Search, search_summary
from idsbench.rows import Rows
from idsbench.search.knn_scorer import knn_errors
from idsbench.search.loop import minimize
from idsbench.search.trials import balanced, search_rows, trial


def decode_subset(point: np.ndarray, most: int | None = None) -> np.ndarray:
    """Keep the coordinates above 0.5. An empty or over-large subset keeps the largest ones instead."""
    mask = np.zeros(len(point), dtype=bool)
    mask[np.argsort(-point, kind="stable")[: np.clip((point > 0.5).sum(), 1, most or len(point))]] = True
    return mask


@dataclass(kw_only=True)
class Selector(SelectorMixin, BaseEstimator):
    rows: Annotated[int, Field(ge=10)] | None = 25_000
    max_features: Count | None = None
    seed: Seed = 0

    @abstractmethod
    def choose(
        self, fit: Rows, score: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, dict]:
        """A mask of features, and a summary. `owners` names the feature that each input belongs to."""

    def select(
        self, train: Rows, validation: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, Search]:
        fit, score = search_rows(train, validation, self.rows, self.seed)
        mask, summary = self.choose(fit, score, owners, categorical)
        mask = np.asarray(mask)
        if mask.shape != (owners.max() + 1,) or not np.isin(mask, [0, 1]).all() or not mask.any():
            raise UserError(
                f"{type(self).__name__}.choose must return a mask of the {owners.max() + 1} features "
                "that keeps at least one."
            )
        sizes = {"fit_rows": len(fit), "score_rows": len(score)}
        return mask.astype(bool), search_summary(sizes | (summary or {}))

    def fit(self, X: Any, y: Any) -> Self:
        x, y = validate_data(self, X, y, dtype=np.float32, order="C")
        train, validation = Rows(x, np.unique(y, return_inverse=True)[1]).split(0.2, self.seed)
        self.support_, self.summary_ = self.select(
            train, validation, np.arange(x.shape[1]), np.zeros(x.shape[1], bool)
        )
        return self

    def _get_support_mask(self) -> np.ndarray:
        return self.support_


@dataclass(kw_only=True)
class SubsetSearch(Selector):
    """Minimises (1 − size_weight)·error + size_weight·(share of features kept)."""

    optimizer: Optimizer = field(default_factory=EDA)
    evaluations: Count = 400
    size_weight: Probability = 0.01
    scorer: Literal["knn", "model"] = "knn"
    neighbours: Annotated[int, Field(ge=1, le=1000)] = 5
    device: Device = "cpu"
    # For scorer="model".
    model: Classifier | None = None
    balancer: Balancer | None = None
    visits: Count | None = 100_000

    def errors(
        self, fit: Rows, score: Rows, categorical: np.ndarray
    ) -> Callable[[Sequence[np.ndarray]], list[float]]:
        """The function from masks of inputs to error rates."""
        if self.scorer == "model":
            if (model := self.model) is None:
                raise UserError("scorer='model' needs a model.")
            fit = balanced(self.balancer, fit, categorical)
            return partial(
                parallel_map,
                lambda mask: trial(model, {}, fit.inputs(mask), score.inputs(mask), self.visits, {}),
            )
        # The tree is exact, and does a small part of the tensor code's arithmetic, so `auto` takes it too.
        if self.device != "cuda":
            return partial(knn_errors, fit, score, k=self.neighbours)
        from idsbench.search.tensor_scorer import TensorScorer

        return TensorScorer(fit, score, self.neighbours, resolve_device(self.device))

    def choose(
        self, fit: Rows, score: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, dict]:
        errors = self.errors(fit, score, categorical)

        def costs(subsets: list[bytes]) -> list[float]:
            masks = [np.frombuffer(subset, bool) for subset in subsets]
            found = zip(errors([mask[owners] for mask in masks]), masks, strict=True)
            return [(1 - self.size_weight) * error + self.size_weight * mask.mean() for error, mask in found]

        outcome = minimize(
            self.optimizer,
            owners.max() + 1,
            lambda point: decode_subset(point, self.max_features).tobytes(),
            costs,
            evaluations=self.evaluations,
            seed=self.seed,
            name="Selecting features",
        )
        return np.frombuffer(outcome.best, bool).copy(), outcome.summary()


class MutualInformation(Selector):
    """Keeps the `max_features` (by default, the half) that say most about the class, each on its own."""

    def choose(
        self, fit: Rows, score: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, dict]:
        def information(values: np.ndarray) -> float:
            return mutual_info_score(
                fit.y, np.searchsorted(np.quantile(values, np.linspace(0, 1, 33)), values)
            )

        merit = np.zeros(owners.max() + 1)
        np.maximum.at(merit, owners, parallel_map(information, fit.x.T))
        mask = decode_subset(merit + 1, self.max_features or -(-len(merit) // 2))
        return mask, {"score_rows": 0}
