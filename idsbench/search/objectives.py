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
        rows = np.repeat(np.arange(len(true)), 1 if counts is None else counts)
        return squared_error(prediction.probabilities[rows], true[rows])
    matrix = confusion(true, prediction.decisions, prediction.probabilities.shape[1], counts)
    if objective == "error":
        return float((matrix.sum() - matrix.trace()) / matrix.sum())
    return 1 - float(METRICS[objective].of_confusion(matrix.astype(float)))  # type: ignore[misc]


def voted(votes: np.ndarray) -> Prediction:
    """From votes by class. Equal votes go to the lower class number."""
    return Prediction(votes / votes.sum(axis=1, keepdims=True), votes.argmax(axis=1))
