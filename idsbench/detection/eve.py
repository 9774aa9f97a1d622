"""Alarms as JSON Lines in the layout of Suricata's EVE alerts."""

import json
import math
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from idsbench.detection.alarms import attack_score
from idsbench.detection.detector import Detector, PredictedBlock
from idsbench.detection.explanation import weigh_features
from idsbench.readers.cells import as_text
from idsbench.readers.extractors import FIELDS
from idsbench.readers.names import column_key
from idsbench.readers.protocol_numbers import PROTOCOLS
from idsbench.readers.times import read_times

NAMED_FEATURES = 3
TIME = "%Y-%m-%dT%H:%M:%S.%f%z"


def _context(predicted: PredictedBlock, rows: np.ndarray) -> dict[str, list]:
    """The EVE fields that the input has, for the given rows."""
    fields: dict[str, list] = {}
    for role in FIELDS:
        if (column := predicted.block.field(role)) is None:
            continue
        text = as_text(column[rows]).remove_unused_categories()
        words: Any = list(text.categories)
        if role == "timestamp":
            fields["flow_time"] = [words[code] for code in text.codes]
            times = read_times(pd.Series(words, dtype="str")).dt.tz_localize(None).to_numpy("datetime64[us]")
            words = [
                None if time == "NaT" else time + "+0000" for time in np.datetime_as_string(times).tolist()
            ]
        elif role == "proto":
            words = [PROTOCOLS.get(word, [word.upper()])[0] for word in words]
        elif role.endswith("port"):
            words = [int(float(word)) if re.fullmatch(r"[0-9]{1,5}(\.0)?", word) else None for word in words]
        fields[role] = [words[code] for code in text.codes]
    return fields


def _value(column: np.ndarray, row: int) -> float | str | None:
    value = column[row]
    return value if isinstance(value, str) else float(value) if math.isfinite(value) else None


def alert_lines(detector: Detector, predicted: PredictedBlock) -> Iterator[str]:
    prediction, names = predicted.prediction, detector.encoder.names
    rows = np.flatnonzero(prediction.decisions)
    if not len(rows):
        return
    novel = np.zeros(len(rows), bool) if prediction.novel is None else prediction.novel[rows]
    features, shares = weigh_features(detector, predicted.x[rows], prediction.probabilities[rows], novel)
    columns = [np.asarray(predicted.block.column(column_key(name))) for name in names]
    context, now = _context(predicted, rows), datetime.now(UTC).strftime(TIME)
    written = context.pop("flow_time", None)
    scores = attack_score(prediction.probabilities[rows]).round(6).tolist()
    top = zip(
        features[:, :NAMED_FEATURES].tolist(), shares[:, :NAMED_FEATURES].round(3).tolist(), strict=True
    )
    for at, (row, weighed) in enumerate(zip(rows.tolist(), top, strict=True)):
        name = detector.classes[prediction.decisions[row]]
        signature = "idsbench: unlike benign traffic" if novel[at] else f"idsbench: {name}"
        event = {
            "timestamp": now,
            "event_type": "alert",
            **{field: values[at] for field, values in context.items() if values[at] not in (None, "")},
            "alert": {
                "action": "allowed",
                "gid": 1,
                # In the range that is reserved for local rules.
                "signature_id": 1_000_000 + zlib.crc32(signature.encode()) % 1_000_000,
                "rev": 1,
                "signature": signature,
                "category": name,
                "severity": 3 if novel[at] else 1 if scores[at] >= 0.9 else 2,
            },
            "idsbench": {
                "row": int(predicted.rows[row]),
                "class": name,
                "score": scores[at],
                "novel": bool(novel[at]),
                "features": [
                    {"name": names[feature], "value": _value(columns[feature], row), "weight": share}
                    for feature, share in zip(*weighed, strict=True)
                    if share
                ],
                **({"flow_time": written[at]} if written else {}),
                **({"synthetic": True} if detector.synthetic else {}),
            },
        }
        yield json.dumps(event) + "\n"
