"""Permutation importance (Breiman, 2001): what a detector loses when a feature's values are shuffled."""

import numpy as np
from typing_extensions import TypedDict

from idsbench.detection.detector import Detector
from idsbench.evaluation.metrics import confusion, per_class
from idsbench.support.rows import Rows, evened_sample

MOST_ROWS, FEWEST_ROWS, PREDICTIONS = 3000, 200, 100_000


class Importance(TypedDict):
    feature: str
    macro_f1: float  # How far it falls.
    by_class: list[float | None]  # How far each class's F1 falls; None for a class without rows.


def permutation_importance(detector: Detector, rows: Rows, classes: int, seed: int) -> list[Importance]:
    """The most important feature first. All inputs of one feature are shuffled together."""
    if not len(rows):
        return []
    names, known = detector.encoder.names, detector.model.classes_
    sample, weights = evened_sample(
        rows, int(np.clip(PREDICTIONS // len(names), FEWEST_ROWS, MOST_ROWS)), seed
    )
    # The sample favours rare classes, so values are drawn from all rows, as they would fall in a shuffle.
    donors = rows.x[np.random.default_rng(seed).choice(len(rows), len(sample), replace=False)]
    decisions = known[detector.classify(sample.x).decisions]

    def f1_of(decided: np.ndarray) -> np.ndarray:
        found = per_class(confusion(sample.y, decided, classes, weights[sample.y]))
        return np.array([each["f1"] if each["rows"] else np.nan for each in found])

    unshuffled, owners = f1_of(decisions), detector.owners

    def importance(feature: int) -> Importance:
        shuffled = np.where(owners == feature, donors, sample.x)
        changed, decided = (shuffled != sample.x).any(axis=1), decisions.copy()
        if changed.any():
            decided[changed] = known[detector.classify(shuffled[changed]).decisions]
        falls = unshuffled - f1_of(decided)
        by_class = [None if np.isnan(fall) else float(fall) for fall in falls]
        return {"feature": names[feature], "macro_f1": float(np.nanmean(falls)), "by_class": by_class}

    return sorted(map(importance, range(len(names))), key=lambda found: -found["macro_f1"])
