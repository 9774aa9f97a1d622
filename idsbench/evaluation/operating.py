"""A detector as an operator sees it: what it catches, and at what price in false alarms."""

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from idsbench.evaluation.metrics import number

FALSE_ALARM_RATES = [*(step / 10**power for power in (4, 3, 2, 1) for step in (1, 1.5, 2, 3, 5, 7)), 1.0]
ATTACK_SHARES = [0.001, 0.01, 0.1]


class Attacks(TypedDict):
    rows: int
    detection_rate: float | None
    curve: list[float | None] | None  # None at a false-alarm rate that the benign rows cannot resolve.


class AttackType(TypedDict):
    type: str
    seen: bool
    rows: int
    detection_rate: float


class AttackKinds(TypedDict):
    all: Attacks
    seen: Attacks
    unseen: Attacks


class Operating(TypedDict):
    attacks: AttackKinds
    false_alarm_rates: list[float]
    types: list[AttackType]
    precision_at_attack_share: dict[str, float | None]


def resolved(curve: list, benign_rows: int) -> list[float | None]:
    """None at each false-alarm rate that amounts to less than one of the benign rows."""
    rates = zip(FALSE_ALARM_RATES, curve, strict=True)
    return [found if rate * benign_rows > 1 - 1e-9 else None for rate, found in rates]


def detection_curve(scores: np.ndarray, attack: np.ndarray) -> list[float | None] | None:
    """The best detection rate at each of FALSE_ALARM_RATES."""
    benign, attacks = np.r_[-np.inf, np.sort(scores[~attack])][::-1], np.sort(scores[attack])
    if len(benign) == 1 or not len(attacks):
        return None
    thresholds = benign[(np.array(FALSE_ALARM_RATES) * (len(benign) - 1) + 1e-9).astype(int)]
    return resolved(
        (1 - np.searchsorted(attacks, thresholds, "right") / len(attacks)).tolist(), len(benign) - 1
    )


def operating_summary(predictions: pd.DataFrame, classes: list[str]) -> Operating:
    attack = (predictions["true"] != classes[0]).to_numpy()
    alarm, seen = predictions["predicted"] != classes[0], predictions["seen"].to_numpy()
    scores = np.zeros(len(predictions))
    for column in predictions.columns.intersection([f"p_{name}" for name in classes[1:]]):
        scores += predictions[column].to_numpy()
    # An analyst sees every flow's alarm. No false one among n rows shows only that they are rarer than 1/n.
    flows = predictions["flows"]
    detected, false = (
        flows[side & alarm].sum() / (flows[side].sum() or np.nan) for side in (attack, ~attack)
    )
    false = false or 1 / (~attack).sum()
    attacks = predictions[["type", "seen"]].assign(alarm=alarm)[attack]
    by_type = attacks.groupby(["type", "seen"])["alarm"].agg(["size", "mean"])

    def among(rows: np.ndarray) -> Attacks:
        curve = detection_curve(scores[rows | ~attack], attack[rows | ~attack])
        return {"rows": int(rows.sum()), "detection_rate": number(alarm[rows].mean()), "curve": curve}

    return {
        "attacks": {"all": among(attack), "seen": among(attack & seen), "unseen": among(attack & ~seen)},
        "false_alarm_rates": FALSE_ALARM_RATES,
        "types": [
            {"type": name, "seen": bool(known), "rows": int(rows), "detection_rate": rate}
            for (name, known), rows, rate in by_type.itertuples()
        ],
        "precision_at_attack_share": {
            str(share): number(share * detected / ((share * detected + (1 - share) * false) or np.nan))
            for share in ATTACK_SHARES
        },
    }
