"""Which features weighed most in an alarm."""

import numpy as np

from idsbench.detection.alarms import attack_score
from idsbench.detection.detector import Detector

SUSPECTS = 6


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    return np.log(attack_score(probabilities) + 1e-30) - np.log(probabilities[:, 0] + 1e-30)


def weigh_features(
    detector: Detector, x: np.ndarray, probabilities: np.ndarray, novel: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, features by falling weight, and their shares of the total weight.

    The suspects are the features furthest from benign traffic. A suspect weighs as much as the odds of an
    attack fall when it takes its typical benign value. Where only novelty raised the alarm, or no single
    feature moves the odds, it weighs as much as its distance.
    """
    owners, profile = detector.owners, detector.profile
    gaps = np.square((x - profile.typical) / profile.spread)
    if detector.alarms.novelty and novel.any():
        gaps[novel] = np.square(x[novel] - detector.alarms.novelty.nearest(x[novel]))
    distances = np.zeros((owners.max() + 1, len(x)))
    for owner, gap in zip(owners, gaps.T, strict=True):
        distances[owner] += gap
    suspects = np.argsort(-distances.T, axis=1, kind="stable")[:, :SUSPECTS]
    hidden = [np.where(owners == suspect[:, None], profile.typical, x) for suspect in suspects.T]
    without = _log_odds(detector.model.predict_proba(np.concatenate(hidden))).reshape(len(hidden), -1).T
    falls = (_log_odds(probabilities)[:, None] - without).clip(0)
    by_distance = novel | (falls.sum(axis=1) < 1e-6)
    weights = np.where(by_distance[:, None], np.take_along_axis(distances.T, suspects, 1), falls)
    order = np.argsort(-weights, axis=1, kind="stable")
    shares = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
    return np.take_along_axis(suspects, order, 1), np.take_along_axis(shares, order, 1)
