"""Turn a model's verdicts into alarms, within a budget of false ones."""

import math
from dataclasses import dataclass

import numpy as np

from idsbench.detection.novelty import Novelty
from idsbench.errors import UserError
from idsbench.models.base import Classifier

# What novelty may spend where no budget is set.
NOVELTY_BUDGET = 0.01


@dataclass(frozen=True)
class Judgement:
    probabilities: np.ndarray
    decisions: np.ndarray  # Positions among the detector's classes; 0 is benign.
    novelty: np.ndarray | None = None
    novel: np.ndarray | None = None  # Alarms that only novelty raised.


def attack_score(probabilities: np.ndarray) -> np.ndarray:
    """Summed, since 1 − p(benign) would round small scores to zero."""
    return probabilities[:, 1:].sum(axis=1)


@dataclass(frozen=True)
class Alarms:
    threshold: float | None = None  # On the attack score. None leaves the decision to the model.
    novelty: Novelty | None = None
    novelty_threshold: float = 0.0

    def judge(self, model: Classifier, x: np.ndarray) -> Judgement:
        probabilities, own = model.decide(x)
        alarm = own > 0 if self.threshold is None else attack_score(probabilities) > self.threshold
        attack = np.where(own > 0, own, 1 + probabilities[:, 1:].argmax(axis=1))
        if not self.novelty:
            return Judgement(probabilities, attack * alarm)
        novelty = self.novelty.scores(x)
        novel = ~alarm & (novelty > self.novelty_threshold)
        return Judgement(probabilities, attack * (alarm | novel), novelty, novel)


def threshold_for(scores: np.ndarray, allowed: int) -> float:
    """A threshold that at most `allowed` scores exceed: halfway between two, where rounding cannot matter."""
    pivot = np.sort(scores)[max(0, len(scores) - 1 - allowed)]
    above = scores[scores > pivot]
    return float((pivot + above.min()) / 2 if len(above) else pivot)


def allowance(rows: int, budget: float) -> int:
    """How many benign calibration rows may raise an alarm, if new ones are to do so at most at `budget`.

    This is the split-conformal rank: a new row is as likely to take any of the rows + 1 places.
    """
    allowed = math.floor(budget * (rows + 1) + 1e-9) - 1
    if allowed < 0:
        raise UserError(
            f"A false-alarm rate of {budget:g} takes {math.ceil(1 / budget) - 1:,} benign calibration "
            f"rows, and there are {rows:,}. Raise false_alarm_budget or protocol.calibration_size."
        )
    return allowed


def calibrate(
    model: Classifier, benign: np.ndarray, budget: float | None, novelty: Novelty | None, novelty_share: float
) -> Alarms:
    """Set thresholds on benign calibration rows. Novelty gets what the classifier leaves of the budget."""
    if budget is None and not novelty:
        return Alarms()
    allowed = allowance(len(benign), budget or NOVELTY_BUDGET)
    threshold, quiet = None, benign
    if budget:
        scores = attack_score(model.predict_proba(benign))
        threshold = threshold_for(scores, int(allowed * (1 - novelty_share)) if novelty else allowed)
        quiet = benign[scores <= threshold]
    if not novelty:
        return Alarms(threshold)
    # A second threshold takes a second place in the ranking.
    left = max(0, allowed - (len(benign) - len(quiet)) - bool(budget))
    return Alarms(threshold, novelty, threshold_for(novelty.scores(quiet), left))
