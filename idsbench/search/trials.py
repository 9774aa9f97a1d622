"""Short trainings that judge a candidate subset or a candidate's parameters."""

import math
from typing import Any

import numpy as np

from idsbench.models.base import Classifier, Diverged
from idsbench.models.prediction import Prediction
from idsbench.preprocessing.balancing import Balancer
from idsbench.search.objectives import Objective, cost_of
from idsbench.support.rows import Rows

WORST_COST = 2.0  # No objective exceeds it.


def search_rows(train: Rows, validation: Rows, cap: int | None, seed: int) -> tuple[Rows, Rows]:
    """At most `cap` rows in all: training rows to fit on, and a fifth of validation rows to score on."""
    if cap is None:
        return train, validation
    score = validation.sample(max(cap // 5, cap - len(train)), seed)
    return train.sample(cap - len(score), seed), score


def balanced(balancer: Balancer | None, rows: Rows, categorical: np.ndarray) -> Rows:
    return balancer.resample(rows, categorical)[0] if balancer else rows


def trial(
    model: Classifier,
    changes: dict[str, Any],
    fit: Rows,
    score: Rows,
    visits: int | None,
    memo: dict,
    objective: Objective = "error",
) -> float:
    """The cost of a changed copy of the model. A network passes over about `visits` rows."""
    candidate: Any = model.with_parameters(**changes)
    if visits and hasattr(candidate, "epochs_for"):
        candidate.epochs = min(candidate.epochs_for(len(fit)), math.ceil(visits / len(fit)))
    try:
        found = candidate.trial_prediction(fit, score, memo)
    except Diverged:
        return WORST_COST
    # The model numbers only the classes that it was fitted on.
    known, probabilities = np.unique(fit.y), np.zeros((len(score), max(fit.y.max(), score.y.max()) + 1))
    probabilities[:, known] = found.probabilities
    return cost_of(objective, Prediction(probabilities, known[found.decisions]), score.y)
