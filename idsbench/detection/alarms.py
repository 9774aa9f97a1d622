"""Turn a model's predictions into alarms, within a budget of false ones."""

import math
from dataclasses import dataclass

import numpy as np

from idsbench.detection.novelty import Novelty
from idsbench.models.base import Classifier
from idsbench.models.prediction import Prediction
from idsbench.support.errors import UserError

# What novelty may spend where no budget is set.
NOVELTY_BUDGET = 0.01


def attack_score(probabilities: np.ndarray) -> np.ndarray:
    """Summed, since 1 − p(benign) would round small scores to zero."""
    return probabilities[:, 1:].sum(axis=1)


@dataclass(frozen=True)
class Alarms:
    threshold: float | None = None  # On the attack score. None leaves the decision to the model.
    novelty: Novelty | None = None
    novelty_threshold: float = 0.0

    def classify(self, model: Classifier, x: np.ndarray) -> Prediction:
        found = model.classify(x)
        probabilities, own = found.probabilities, found.decisions
        alarm = own > 0 if self.threshold is None else attack_score(probabilities) > self.threshold
        attack = np.where(own > 0, own, 1 + probabilities[:, 1:].argmax(axis=1))
        if not self.novelty:
            return Prediction(probabilities, attack * alarm)
        novelty = self.novelty.scores(x)
        novel = ~alarm & (novelty > self.novelty_threshold)
        return Prediction(probabilities, attack * (alarm | novel), novelty, novel)


def threshold_for(
    scores: np.ndarray, allowed: float | np.ndarray, weights: np.ndarray | None = None
) -> float:
    """A threshold that at most `allowed` scores exceed, placed where rounding cannot matter.

    Each row of `weights` is a way to count the scores, with its own `allowed`. All have to hold.
    """
    order = np.argsort(-scores, kind="stable")
    spent = np.ones((1, len(scores))).cumsum(axis=1) if weights is None else weights[:, order].cumsum(axis=1)
    too_many = (spent > np.reshape(allowed, (-1, 1)) + 1e-9).any(axis=0)
    pivot = scores[order[too_many.argmax() if too_many.any() else -1]]
    above = scores[scores > pivot]
    return float((pivot + above.min()) / 2 if len(above) else pivot + 1e-4 * min(pivot, abs(1 - pivot)))


def rows_needed(budget: float, novelty: bool) -> int:
    """The fewest benign rows on which a threshold, and novelty's beside it, can hold the budget."""
    return math.ceil((1 + novelty) / budget - 1e-9) - 1


def allowance(rows: int, budget: float | None, novelty: bool = False) -> int:
    """How many benign calibration rows may raise an alarm, if new ones are to do so at most at `budget`.

    This is the split-conformal rank: a new row is as likely to take any of the rows + 1 places. Each
    threshold takes one place.
    """
    thresholds, budget = bool(budget) + novelty, budget or NOVELTY_BUDGET
    allowed = math.floor(budget * (rows + 1) + 1e-9) - thresholds
    if allowed < 0:
        raise UserError(
            f"A false-alarm rate of {budget:g}{' with novelty' * novelty} takes "
            f"{rows_needed(budget, thresholds > 1):,} benign calibration rows, and there are {rows:,}. "
            "Raise false_alarm_budget or protocol.calibration_size."
        )
    return allowed


def ways_to_count(flows: np.ndarray, frequent_shares: np.ndarray) -> np.ndarray:
    """Weights for benign calibration rows, followed by the frequent benign rows of training.

    A budget has to hold by distinct row, by flow, and by flow with the frequent rows at their shares of
    benign traffic. Each way adds up to the number of calibration rows.
    """
    by_flow, absent = flows / flows.mean(), np.zeros(len(frequent_shares))
    with_frequent = np.r_[by_flow * (1 - frequent_shares.sum()), frequent_shares * len(flows)]
    return np.array([np.r_[np.ones(len(flows)), absent], np.r_[by_flow, absent], with_frequent])


def calibrate(
    model: Classifier,
    benign: np.ndarray,
    budget: float | None,
    novelty: Novelty | None,
    novelty_share: float,
    weights: np.ndarray | None = None,
) -> Alarms:
    """Set thresholds on benign rows. Novelty gets what the classifier leaves of the budget."""
    weights = np.ones((1, len(benign))) if weights is None else weights
    allowed = allowance(round(weights[0].sum()), budget, novelty is not None)
    threshold, quiet = None, np.ones(len(benign), bool)
    if budget:
        scores = attack_score(model.predict_proba(benign))
        threshold = threshold_for(scores, int(allowed * (1 - novelty_share)) if novelty else allowed, weights)
        quiet = scores <= threshold
    if not novelty:
        return Alarms(threshold)
    left = allowed - weights[:, ~quiet].sum(axis=1)
    return Alarms(threshold, novelty, threshold_for(novelty.scores(benign[quiet]), left, weights[:, quiet]))
