"""What a search minimises: one minus a metric, the error rate, or the Brier score."""

from typing import Literal

import numpy as np

from idsbench.evaluation.metrics import METRICS, confusion, squared_error
from idsbench.models.prediction import Prediction

Objective = Literal["macro_f1", "error", "balanced_accuracy", "mcc", "brier"]


def cost_of(
    objective: Objective, prediction: Prediction, true: np.ndarray, counts: np.ndarray | None = None
) -> float:
    """From 0 to 2. `counts` says how many rows each one stands for."""
    if objective == "brier":
        return squared_error(prediction.probabilities, true, counts)
    matrix = confusion(true, prediction.decisions, prediction.probabilities.shape[1], counts)
    if objective == "error":
        return float((matrix.sum() - matrix.trace()) / matrix.sum())
    return 1 - float(METRICS[objective].of_confusion(matrix.astype(float)))  # type: ignore[misc]


def cost_of_votes(
    objective: Objective,
    votes: np.ndarray,
    true: np.ndarray,
    counts: np.ndarray,
    class_weights: np.ndarray | None,
) -> float:
    """From votes by class. Equal votes go to the lower class number.

    `class_weights` marks the rows as a sample of the voters themselves, so each one's own vote is taken out.
    """
    if class_weights is not None:
        votes, counts = votes - np.eye(votes.shape[1])[true], counts * class_weights[true]
    shares = votes / votes.sum(axis=1, keepdims=True)
    return cost_of(objective, Prediction(shares, votes.argmax(axis=1)), true, counts)


def subset_cost(loss: float, mask: np.ndarray, size_weight: float) -> float:
    return float((1 - size_weight) * loss + size_weight * mask.mean())
