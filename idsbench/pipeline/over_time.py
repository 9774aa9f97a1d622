"""How a detector fares as the test rows get later."""

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from idsbench.data.times import Times
from idsbench.evaluation.metrics import number

PERIODS = 12


class Period(TypedDict):
    start: float
    end: float
    rows: int
    attacks: int
    accuracy: float | None
    detection_rate: float | None
    false_alarm_rate: float | None


class OverTime(TypedDict):
    is_calendar: bool  # If so, times are seconds since 1970.
    parts: dict[str, list[float]]  # When each part's first and last rows began.
    periods: list[Period]  # Of the test rows, about equal in number.


def written_time(value: float, is_calendar: bool) -> str:
    return f"{pd.Timestamp(value, unit='s'):%Y-%m-%d %H:%M:%S}" if is_calendar else f"{value:.15g}"


def over_time(
    times: Times, parts: dict[str, np.ndarray], true: np.ndarray, predicted: np.ndarray
) -> OverTime:
    tested = times.values[parts["test"]]
    period_of_row = np.searchsorted(np.quantile(tested, np.arange(1, PERIODS) / PERIODS), tested)
    rows = pd.DataFrame(
        {"time": tested, "attack": true > 0, "alarm": predicted > 0, "right": true == predicted}
    )
    periods: list[Period] = [
        {
            "start": float(own["time"].min()),
            "end": float(own["time"].max()),
            "rows": len(own),
            "attacks": int(own["attack"].sum()),
            "accuracy": number(own["right"].mean()),
            "detection_rate": number(own["alarm"][own["attack"]].mean()),
            "false_alarm_rate": number(own["alarm"][~own["attack"]].mean()),
        }
        for _, own in rows.groupby(period_of_row)
    ]
    spans = {name: times.values[positions] for name, positions in parts.items() if len(positions)}
    return {
        "is_calendar": times.is_calendar,
        "parts": {name: [float(span.min()), float(span.max())] for name, span in spans.items()},
        "periods": periods,
    }
