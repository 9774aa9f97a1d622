"""Classification metrics, as fractions. Class 0 is benign; a metric with no rows to rest on is None."""

import numpy as np


def confusion(
    true: np.ndarray, predicted: np.ndarray, classes: int, flows: np.ndarray | None = None
) -> np.ndarray:
    """A row for each true class."""
    return np.bincount(true * classes + predicted, flows, classes**2).astype(int).reshape(classes, classes)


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


def overall(matrix: np.ndarray) -> dict[str, np.ndarray]:
    """Of one matrix or a stack. Macro averages cover the classes that occur or are predicted."""
    matrix = matrix.astype(float)
    hits, true, predicted = np.einsum("...ii->...", matrix), matrix.sum(axis=-1), matrix.sum(axis=-2)
    total, by_class = true.sum(axis=-1), _by_class(matrix)

    def mean(name: str, counted: np.ndarray = true + predicted > 0) -> np.ndarray:
        return _share((by_class[name] * counted).sum(axis=-1), counted.sum(axis=-1))

    spread = np.sqrt((total**2 - (predicted**2).sum(axis=-1)) * (total**2 - (true**2).sum(axis=-1)))
    return {
        "accuracy": _share(hits, total),
        "mean_ovr_accuracy": mean("ovr_accuracy"),
        "balanced_accuracy": mean("recall", true > 0),
        "macro_precision": mean("precision"),
        "macro_recall": mean("recall"),
        "macro_f1": mean("f1"),
        "mcc": _share(hits * total - (true * predicted).sum(axis=-1), spread, 0),
        "detection_rate": _share(matrix[..., 1:, 1:].sum(axis=(-2, -1)), total - true[..., 0]),
        "false_alarm_rate": _share(true[..., 0] - matrix[..., 0, 0], true[..., 0]),
    }


def from_confusion(matrix: np.ndarray) -> dict[str, float | None]:
    return {name: number(value) for name, value in overall(matrix).items()}


def per_class(matrix: np.ndarray) -> list[dict[str, float | None]]:
    found = _by_class(matrix)
    found["recall"] = np.where(matrix.sum(axis=1) > 0, found["recall"], np.nan)
    return [
        {"rows": int(rows), **{name: number(values[at]) for name, values in found.items()}}
        for at, rows in enumerate(matrix.sum(axis=1))
    ]


def auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive row outscores a negative one, a tie counting half."""
    fewer, more = np.sort(scores[positive]), np.sort(scores[~positive])
    if not len(fewer) or not len(more):
        return np.nan
    beaten = np.searchsorted(more, fewer, "left").sum() + np.searchsorted(more, fewer, "right").sum()
    return float(beaten / (2 * len(fewer) * len(more)))


def all_metrics(
    true: np.ndarray, predicted: np.ndarray, probabilities: np.ndarray
) -> dict[str, float | None]:
    classes = probabilities.shape[1]
    areas = np.array([auc(probabilities[:, at], true == at) for at in range(classes == 2, classes)])
    squares = (
        np.einsum("ij,ij->", probabilities, probabilities)
        - 2 * probabilities[np.arange(len(true)), true].sum()
    )
    return {
        **from_confusion(confusion(true, predicted, classes)),
        "auc": None if np.isnan(areas).all() else float(np.nanmean(areas)),
        # As in scikit-learn, the binary score is halved to lie between 0 and 1.
        "brier": max(0.0, float(1 + squares / len(true))) / (2 if classes == 2 else 1),
    }
