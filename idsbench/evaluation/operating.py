"""A detector as an operator sees it: what it catches, and at what price in false alarms."""

import numpy as np
import pandas as pd

from idsbench.evaluation.metrics import number

FALSE_ALARM_RATES = [*(step / 10**power for power in (4, 3, 2, 1) for step in (1, 1.5, 2, 3, 5, 7)), 1.0]
ATTACK_SHARES = [0.001, 0.01, 0.1]


def detection_curve(scores: np.ndarray, attack: np.ndarray) -> list[float] | None:
    """The best detection rate at each of FALSE_ALARM_RATES."""
    benign, attacks = np.r_[-np.inf, np.sort(scores[~attack])][::-1], np.sort(scores[attack])
    if len(benign) == 1 or not len(attacks):
        return None
    thresholds = benign[(np.array(FALSE_ALARM_RATES) * (len(benign) - 1) + 1e-9).astype(int)]
    return (1 - np.searchsorted(attacks, thresholds, "right") / len(attacks)).tolist()


def operating_summary(predictions: pd.DataFrame, classes: list[str]) -> dict:
    attack = (predictions["true"] != classes[0]).to_numpy()
    alarm, seen = predictions["predicted"] != classes[0], predictions["seen"].to_numpy()
    scores = predictions.reindex(columns=[f"p_{name}" for name in classes[1:]]).sum(axis=1).to_numpy()
    detected, false = alarm[attack].mean(), alarm[~attack].mean()
    kinds = {"all": attack, "seen": attack & seen, "unseen": attack & ~seen}
    by_type = predictions[attack].assign(alarm=alarm).groupby(["type", "seen"])["alarm"].agg(["size", "mean"])
    return {
        "attacks": {
            kind: {
                "rows": int(rows.sum()),
                "detection_rate": number(alarm[rows].mean()),
                "curve": detection_curve(scores[rows | ~attack], attack[rows | ~attack]),
            }
            for kind, rows in kinds.items()
        },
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
