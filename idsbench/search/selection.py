"""Feature selection. Selectors work as transformers in a scikit-learn pipeline."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import mutual_info_score
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from idsbench.models.adapters import as_classifier
from idsbench.optimizers.base import Optimizer
from idsbench.optimizers.eda import EDA
from idsbench.preprocessing.balancing import Balancer
from idsbench.search.gains import TreeJudge, largest
from idsbench.search.guide import Guide, guide_for
from idsbench.search.knn_scorer import knn_costs
from idsbench.search.loop import minimize
from idsbench.search.objectives import Objective, subset_cost
from idsbench.search.summary import SearchSummary, best_of_each_size, search_summary
from idsbench.search.trials import balanced, search_rows, trial
from idsbench.support.bounds import Count, Device, Probability, Seed
from idsbench.support.devices import resolve_device
from idsbench.support.errors import UserError
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import Rows


def decode_subset(point: np.ndarray, most: int | None = None) -> np.ndarray:
    """Keep the coordinates above 0.5. An empty or over-large subset keeps the largest ones instead."""
    return largest(point, np.clip((point > 0.5).sum(), 1, most or len(point)))


@dataclass(kw_only=True)
class Selector(SelectorMixin, BaseEstimator):
    """The base of every feature selector. Write `choose`; it is then a scikit-learn transformer too.

    For a search over subsets, write an `Optimizer` instead, which `SubsetSearch` runs.

    Parameters:
        rows: The most rows that `choose` is given.
        max_features: The most features to keep, for selectors that have a use for it.
        keep_classes: Add features until no class is lost that all features detect on held-out rows.
        seed: Draw all random numbers from it. A run sets it.

    Example:
        >>> class Varying(Selector):
        ...     def choose(self, fit, score, owners, categorical):
        ...         return np.bincount(owners, fit.x.std(axis=0)) > 0, {}
        >>> Varying().fit([[0, 5], [1, 5], [2, 5], [3, 5]], [0, 0, 1, 1]).get_support().tolist()
        [True, False]
    """

    rows: Annotated[int, Field(ge=10)] | None = 25_000
    max_features: Count | None = None
    keep_classes: bool = False
    seed: Seed = 0

    @abstractmethod
    def choose(
        self, fit: Rows, score: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, dict]:
        """Return a mask of the features to keep, and any facts to record in the result.

        `fit` holds training rows and `score` validation rows. A feature may have several inputs: `owners`
        gives each input's feature, and `categorical` marks the inputs that encode categories.
        """

    def choose_with(self, judge: TreeJudge, categorical: np.ndarray) -> tuple[np.ndarray, dict]:
        return self.choose(judge.fit, judge.score, judge.owners, categorical)

    def select(
        self, train: Rows, validation: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, SearchSummary]:
        fit, score = search_rows(train, validation, self.rows, self.seed)
        judge = TreeJudge(fit, score, owners, self.seed)
        mask, summary = self.choose_with(judge, categorical)
        mask = np.asarray(mask)
        if mask.shape != (owners.max() + 1,) or not np.isin(mask, [0, 1]).all() or not mask.any():
            raise UserError(
                f"The selector must give a mask of the {owners.max() + 1} features that keeps at least one."
            )
        mask, facts = mask.astype(bool), {"fit_rows": len(fit), "score_rows": len(score), **(summary or {})}
        if self.keep_classes:
            chosen = mask
            mask, lost = judge.mended(chosen, self.max_features)
            facts |= {"added_features": np.flatnonzero(mask & ~chosen), "lost_classes": lost}
        return mask, search_summary(facts)

    def fit(self, X: Any, y: Any) -> Self:
        """A stratified fifth of the rows is held out to score on."""
        x, y = validate_data(self, X, y, dtype=np.float32, order="C", ensure_min_samples=2)
        check_classification_targets(y)
        train, validation = Rows(x, np.unique(y, return_inverse=True)[1]).split(0.2, self.seed)
        self.support_, self.summary_ = self.select(
            train, validation if len(validation) else train, np.arange(x.shape[1]), np.zeros(x.shape[1], bool)
        )
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_


class JudgedSelector(Selector):
    """A selector that asks boosted trees. The check of `keep_classes` then reuses their answers."""

    @abstractmethod
    def choose_with(self, judge: TreeJudge, categorical: np.ndarray) -> tuple[np.ndarray, dict]: ...

    def choose(
        self, fit: Rows, score: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, dict]:
        return self.choose_with(TreeJudge(fit, score, owners, self.seed), categorical)


@dataclass(kw_only=True)
class SubsetSearch(JudgedSelector):
    """Selects features with an optimiser.

    It minimises (1 − size_weight)·loss + size_weight·(share of features kept) on held-out rows.

    Parameters:
        optimizer: Any `Optimizer`; by default, `EDA`.
        objective: The loss: one minus `macro_f1`, `balanced_accuracy` or `mcc`; or `error` or `brier`.
        ranked_start: Start from the subset of `TreeGain`, and try no larger one. The neighbours then
            vote on each row with that row left out, and trees choose between their best subset and the start.
        evaluations: How many subsets it may try.
        scorer: `knn` for a fast vote of `neighbours`, or `model`. By default, the model if there is one.
        model: One of ours, any scikit-learn classifier, or the class of a `torch.nn.Module`.
        balancer, visits: Applied to the model's training rows; the rows that a network passes over.

    Example:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> x = np.random.default_rng(0).random((300, 4))
        >>> search = SubsetSearch(model=DecisionTreeClassifier(), evaluations=40).fit(x, x[:, 2] > 0.5)
        >>> search.get_support(indices=True).tolist()
        [2]
    """

    optimizer: Optimizer | None = None
    objective: Objective = "macro_f1"
    keep_classes: bool = True
    ranked_start: bool = True
    evaluations: Count = 400
    size_weight: Probability = 0.01
    scorer: Literal["knn", "model"] | None = None
    neighbours: Annotated[int, Field(ge=1, le=1000)] = 5
    device: Device = "cpu"
    model: Any = None
    balancer: Balancer | None = None
    visits: Count | None = 100_000

    @property
    def _asks_model(self) -> bool:
        return self.scorer == "model" or (self.scorer is None and self.model is not None)

    def losses(
        self, fit: Rows, score: Rows, categorical: np.ndarray, guide: Guide | None = None
    ) -> Callable[[Sequence[np.ndarray]], list[float]]:
        """The function from masks of inputs to their losses."""
        if self._asks_model:
            if self.model is None:
                raise UserError("scorer='model' needs a model.")
            model = as_classifier(self.model, self.seed)
            fit = balanced(self.balancer, fit, categorical)
            return partial(
                parallel_map,
                lambda mask: trial(
                    model, {}, fit.inputs(mask), score.inputs(mask), self.visits, {}, self.objective
                ),
            )
        fit, score, weights = (
            (guide.pool, guide.queries, guide.class_weights) if guide else (fit, score, None)
        )
        # The tree is exact, and does a small part of the tensor code's arithmetic, so `auto` takes it too.
        if self.device != "cuda":
            return partial(
                knn_costs, fit, score, k=self.neighbours, objective=self.objective, class_weights=weights
            )
        from idsbench.search.tensor_scorer import TensorScorer

        return TensorScorer(fit, score, self.neighbours, resolve_device(self.device), self.objective, weights)

    def _cost(self, loss: float, mask: np.ndarray) -> float:
        return subset_cost(loss, mask, self.size_weight)

    def choose_with(self, judge: TreeJudge, categorical: np.ndarray) -> tuple[np.ndarray, dict]:
        guide = guide_for(judge, self.max_features) if self.ranked_start else None
        leanings, most = (guide.leanings, guide.start.sum()) if guide else (0, self.max_features)
        losses = self.losses(judge.fit, judge.score, categorical, guide)
        tried: list[tuple[np.ndarray, float]] = []

        def costs(subsets: list[bytes]) -> list[float]:
            masks = [np.frombuffer(subset, bool) for subset in subsets]
            found = list(zip(masks, losses([mask[judge.owners] for mask in masks]), strict=True))
            tried.extend(found)
            return [self._cost(loss, mask) for mask, loss in found]

        minimum = minimize(
            self.optimizer or EDA(),
            len(judge.everything),
            lambda point: decode_subset(point + leanings, most).tobytes(),
            costs,
            evaluations=self.evaluations,
            seed=self.seed,
            name="Selecting features",
            given=[guide.start.tobytes()] if guide else [],
        )
        best = np.frombuffer(minimum.best, bool).copy()
        facts = minimum.summary() | {"by_size": best_of_each_size(tried)}
        if not guide:
            return best, facts
        facts |= {"start_features": np.flatnonzero(guide.start), "found_features": np.flatnonzero(best)}
        if not self._asks_model:  # The best of hundreds of tries is partly luck, which trees do not share.
            best = min(best, guide.start, key=lambda mask: self._cost(judge(mask).losses.mean(), mask))
        return best, facts | {"kept_start": np.array_equal(best, guide.start)}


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
