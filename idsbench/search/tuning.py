"""Tune a model's parameters with any optimiser."""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from idsbench.models.base import Classifier
from idsbench.optimizers.base import Optimizer
from idsbench.preprocessing.balancing import Balancer
from idsbench.search.loop import minimize
from idsbench.search.objectives import Objective
from idsbench.search.summary import SearchSummary, search_summary
from idsbench.search.trials import balanced, search_rows, trial
from idsbench.support.bounds import Count, Seed
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import Rows


def _hashable(value: Any) -> Any:
    """Candidates are cached by their values, which may be the sizes of layers."""
    return tuple(value) if isinstance(value, list) else value


@dataclass(frozen=True, kw_only=True)
class Dimension:
    """The values of one parameter: `choices`, or the range from `low` to `high`."""

    low: float = 0.0
    high: float = 0.0
    log: bool = False
    integer: bool = False
    choices: list[bool | int | float | str | list[int] | None] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.choices and not (self.low < self.high and (self.low > 0 or not self.log)):
            raise ValueError("give choices, or a low below high (and above 0 on a log scale)")

    def value(self, position: float) -> Any:
        """The value at a position from 0 to 1."""
        if self.choices:
            return _hashable(self.choices[min(int(position * len(self.choices)), len(self.choices) - 1)])
        if self.log:
            value = self.low * math.exp(position * math.log(self.high / self.low))
        else:
            value = self.low + position * (self.high - self.low)
        return round(value) if self.integer else float(f"{value:.4g}")


@dataclass(frozen=True, kw_only=True)
class Tuner:
    """Searches a model's `space` with an optimiser, by short trainings that validation rows judge.

    Parameters:
        objective: What to optimise: `macro_f1`, `error`, `balanced_accuracy`, `mcc` or `brier`.
        evaluations: How many candidates it may try, the model as it is among them.
        rows: The most rows to fit and score candidates on.
        visits: The rows that a candidate network passes over.
    """

    optimizer: Optimizer
    space: dict[str, Dimension]
    objective: Objective = "macro_f1"
    evaluations: Count = 20
    rows: Annotated[int, Field(ge=10)] | None = 25_000
    visits: Count | None = 200_000
    seed: Seed = 0

    def tune(
        self,
        model: Classifier,
        train: Rows,
        validation: Rows,
        balancer: Balancer | None = None,
        categorical: np.ndarray | None = None,
    ) -> SearchSummary:
        """A summary with `best_params`. The model's own parameters are the first candidate."""
        fit, score = search_rows(train, validation, self.rows, self.seed)
        sizes = {"fit_rows": len(fit), "score_rows": len(score)}
        fit = balanced(balancer, fit, np.zeros(fit.x.shape[1], bool) if categorical is None else categorical)
        memo: dict = {}

        def named(values: tuple) -> dict[str, Any]:
            return dict(zip(self.space, values, strict=True))

        def decode(point: np.ndarray) -> tuple:
            return tuple(map(Dimension.value, self.space.values(), point.tolist()))

        def cost(values: tuple) -> float:
            return trial(model, named(values), fit, score, self.visits, memo, self.objective)

        minimum = minimize(
            self.optimizer,
            len(self.space),
            decode,
            partial(parallel_map, cost),
            evaluations=self.evaluations,
            seed=self.seed,
            name="Tuning",
            given=[tuple(_hashable(model.parameter(name)) for name in self.space)],
        )
        return search_summary({**minimum.summary(), **sizes, "best_params": named(minimum.best)})
