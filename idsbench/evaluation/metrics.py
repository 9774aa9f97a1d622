"""Classification metrics, as fractions. Class 0 is benign; a metric with no rows to rest on is None."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from idsbench.support.errors import UserError, listed
from idsbench.support.parallel import blocks

Metrics = dict[str, float | None]


def confusion(
    true: np.ndarray, predicted: np.ndarray, classes: int, flows: np.ndarray | None = None
) -> np.ndarray:
    """A row for each true class."""
    cells = np.bincount(np.multiply(true, classes, dtype=int) + predicted, flows, classes**2).reshape(
        classes, classes
    )
    return cells if flows is None or flows.dtype.kind == "f" else cells.astype(int)


def number(value: float | np.ndarray) -> float | None:
    return None if np.isnan(value) else float(value)


def _share(part: np.ndarray, whole: np.ndarray, empty: float = np.nan) -> np.ndarray:
    return np.where(whole > 0, part / np.where(whole > 0, whole, 1), empty)


def _by_class(matrix: np.ndarray) -> dict[str, np.ndarray]:
    hits, true, predicted = np.einsum("...ii->...i", matrix), matrix.sum(axis=-1), matrix.sum(axis=-2)
    return {
        "precision": _share(hits, predicted, 0),
        "recall": _share(hits, true, 0),
        "f1": _share(2 * hits, true + predicted, 0),
        "ovr_accuracy": 1 - _share(true + predicted - 2 * hits, true.sum(axis=-1, keepdims=True)),
    }


def _macro(name: str, of_true_classes: bool = False) -> Callable[[np.ndarray], np.ndarray]:
    """The mean over the classes that occur or are predicted, or only over those that occur."""

    def mean(matrix: np.ndarray) -> np.ndarray:
        counted = matrix.sum(axis=-1) + (0 if of_true_classes else matrix.sum(axis=-2)) > 0
        return _share((_by_class(matrix)[name] * counted).sum(axis=-1), counted.sum(axis=-1))

    return mean


def _accuracy(matrix: np.ndarray) -> np.ndarray:
    return _share(np.einsum("...ii->...", matrix), matrix.sum(axis=(-2, -1)))


def _mcc(matrix: np.ndarray) -> np.ndarray:
    hits, true, predicted = np.einsum("...ii->...", matrix), matrix.sum(axis=-1), matrix.sum(axis=-2)
    total = true.sum(axis=-1)
    spread = np.sqrt(np.prod([total**2 - (sizes**2).sum(axis=-1) for sizes in (true, predicted)], 0).clip(0))
    return _share(hits * total - (true * predicted).sum(axis=-1), spread, 0)


def _detection_rate(matrix: np.ndarray) -> np.ndarray:
    return _share(matrix[..., 1:, 1:].sum(axis=(-2, -1)), matrix[..., 1:, :].sum(axis=(-2, -1)))


def _false_alarm_rate(matrix: np.ndarray) -> np.ndarray:
    return _share(matrix[..., 0, 1:].sum(axis=-1), matrix[..., 0, :].sum(axis=-1))


def per_class(matrix: np.ndarray) -> list[dict[str, float | None]]:
    found = _by_class(matrix)
    found["recall"] = np.where(matrix.sum(axis=1) > 0, found["recall"], np.nan)
    return [
        {"rows": int(rows), **{name: number(values[at]) for name, values in found.items()}}
        for at, rows in enumerate(matrix.sum(axis=1))
    ]


def auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive row outscores a negative one, a tie counting half."""
    marked, others = scores[positive], scores[~positive]
    if not len(marked) or not len(others):
        return np.nan
    marked.sort()
    others.sort()
    beaten = np.searchsorted(others, marked, "left").sum() + np.searchsorted(others, marked, "right").sum()
    return float(beaten / (2 * len(marked) * len(others)))


def _mean_auc(probabilities: np.ndarray, true: np.ndarray, counts: np.ndarray | None) -> float:
    def counted(values: np.ndarray) -> np.ndarray:
        return values if counts is None else np.repeat(values, counts)

    classes = probabilities.shape[1]
    areas = np.array(
        [auc(counted(probabilities[:, at]), counted(true == at)) for at in range(classes == 2, classes)]
    )
    return np.nan if np.isnan(areas).all() else float(np.nanmean(areas))


def squared_error(probabilities: np.ndarray, true: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The Brier score from 0 to 2. A class of -1 is one that has no probability."""
    squares = np.einsum("ij,ij->i", probabilities, probabilities)
    for rows in blocks(len(true), 2**20):
        squares[rows] -= 2 * probabilities[rows][np.arange(len(true[rows])), true[rows]] * (true[rows] >= 0)
    return max(0.0, float(1 + np.average(squares, weights=weights)))


def _brier(probabilities: np.ndarray, true: np.ndarray, counts: np.ndarray | None) -> float:
    """As in scikit-learn, the binary score is halved to lie between 0 and 1."""
    return squared_error(probabilities, true, counts) / (2 if probabilities.shape[1] == 2 else 1)


@dataclass(frozen=True)
class Metric:
    """All that runs and reports know of a metric. Give it one of the two functions."""

    title: str
    of_confusion: Callable[[np.ndarray], np.ndarray] | None = None  # Of one matrix, or a stack.
    # And of the true classes, and of how often each row counts if not once.
    of_probabilities: Callable[[np.ndarray, np.ndarray, np.ndarray | None], float] | None = None
    pattern: str = "{:.2%}"
    lower_is_better: bool = False
    in_terminal: bool = True


METRICS = {
    "accuracy": Metric("Accuracy", _accuracy),
    "balanced_accuracy": Metric("Balanced accuracy", _macro("recall", of_true_classes=True)),
    # It flatters, so it stays in the files.
    "mean_ovr_accuracy": Metric("Mean one-vs-rest accuracy", _macro("ovr_accuracy"), in_terminal=False),
    "macro_precision": Metric("Macro precision", _macro("precision")),
    "macro_recall": Metric("Macro recall", _macro("recall")),
    "macro_f1": Metric("Macro F1", _macro("f1")),
    "mcc": Metric("MCC", _mcc, pattern="{:.4f}"),
    "auc": Metric("AUC", of_probabilities=_mean_auc, pattern="{:.4f}"),
    "brier": Metric("Brier score", of_probabilities=_brier, pattern="{:.4f}", lower_is_better=True),
    "detection_rate": Metric("Detection rate", _detection_rate),
    "false_alarm_rate": Metric("False-alarm rate", _false_alarm_rate, lower_is_better=True),
}


def known_metric(name: str) -> str:
    if name not in METRICS:
        raise UserError(f"There is no metric {name!r}. The metrics are {listed(METRICS, 40)}.")
    return name


def overall(matrix: np.ndarray) -> dict[str, np.ndarray]:
    """Every metric that one confusion matrix, or a stack of them, gives."""
    matrix = matrix.astype(float)
    return {name: metric.of_confusion(matrix) for name, metric in METRICS.items() if metric.of_confusion}


def from_confusion(matrix: np.ndarray) -> Metrics:
    return {name: number(value) for name, value in overall(matrix).items()}


def all_metrics(
    true: np.ndarray, predicted: np.ndarray, probabilities: np.ndarray, counts: np.ndarray | None = None
) -> Metrics:
    found = from_confusion(confusion(true, predicted, probabilities.shape[1], counts))
    for name, metric in METRICS.items():
        if metric.of_probabilities:
            found[name] = number(metric.of_probabilities(probabilities, true, counts))
    return found
