"""Alarms as alerts that are valid under the schema of Suricata's EVE log."""

import json
import math
import time
import zlib
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np

from idsbench.detection.alarms import attack_score
from idsbench.detection.detector import Detector, PredictedBlock
from idsbench.detection.explanation import weigh_features
from idsbench.detection.flow_fields import community_id, flow_fields
from idsbench.readers.extractors import FIELDS
from idsbench.readers.names import column_key

NAMED_FEATURES = 3
MOST_WAITING = 20_000
LONGEST_TEXT = 200
TIME = "%Y-%m-%dT%H:%M:%S.%f%z"
Event = dict[str, Any]


def _word(value: Any) -> str:
    if isinstance(value, str):
        return value[:LONGEST_TEXT]
    return "" if math.isnan(value) else f"{value:.15g}"


def _events(
    detector: Detector, predicted: PredictedBlock, rows: np.ndarray, flows: list[dict]
) -> Iterator[Event]:
    """Our own facts go into `alert.metadata`, where Suricata has a list of strings for each key."""
    prediction, names = predicted.prediction, detector.encoder.names
    novel = np.zeros(len(rows), bool) if prediction.novel is None else prediction.novel[rows]
    features, shares = weigh_features(detector, predicted.x[rows], prediction.probabilities[rows], novel)
    columns = [np.asarray(predicted.block.column(column_key(name))[rows]).tolist() for name in names]
    scores, now = attack_score(prediction.probabilities[rows]).tolist(), datetime.now(UTC).strftime(TIME)
    top = zip(
        features[:, :NAMED_FEATURES].tolist(), shares[:, :NAMED_FEATURES].round(3).tolist(), strict=True
    )
    for at, (row, flow, pairs) in enumerate(zip(rows.tolist(), flows, top, strict=True)):
        name, weighed = (
            detector.classes[prediction.decisions[row]],
            [p for p in zip(*pairs, strict=True) if p[1]],
        )
        signature = "idsbench: unlike benign traffic" if novel[at] else f"idsbench: {name}"
        identifier = community_id(flow)
        yield {
            "timestamp": now,
            "event_type": "alert",
            **{key: flow[key] for key in FIELDS if key in flow},
            **({"community_id": identifier} if identifier else {}),
            "alert": {
                "action": "allowed",
                "gid": 1,
                # In the range that is reserved for local rules.
                "signature_id": 1_000_000 + zlib.crc32(signature.encode()) % 1_000_000,
                "rev": 1,
                "signature": signature,
                "category": name,
                "severity": 3 if novel[at] else 1 if scores[at] >= 0.9 else 2,
                "metadata": {
                    "row": [str(predicted.rows[row])],
                    "score": [f"{scores[at]:.6f}"],
                    "novel": [str(novel[at]).lower()],
                    "feature": [names[feature] for feature, _ in weighed],
                    "feature_value": [_word(columns[feature][at]) for feature, _ in weighed],
                    "feature_weight": [str(share) for _, share in weighed],
                    "time_of": ["flow" if "timestamp" in flow else "scoring"],
                    # In quotes, or Elasticsearch would take the field for a date if it first looked like one.
                    **({"flow_time": [repr(_word(flow["flow_time"]))]} if "flow_time" in flow else {}),
                    **{side: [_word(flow[side])] for side in ("src", "dest") if side in flow},
                    **({"synthetic": ["true"]} if detector.synthetic else {}),
                },
            },
        }


@dataclass
class _Repeats:
    """Alarms of one class and pair of hosts. The first one's alert stands for them all."""

    first: float  # In the flows' own time.
    opened: float  # By this machine's clock.
    event: Event
    count: int = 1
    last: str | None = None

    def merged(self) -> Event:
        self.event["alert"]["metadata"] |= {
            "count": [str(self.count)],
            **({"last": [self.last]} if self.last else {}),
        }
        return self.event


def _lines(events: Iterator[Event] | list[Event]) -> bytes:
    return "".join(json.dumps(event) + "\n" for event in events).encode()


class Alerts:
    """Turns scored blocks into JSON lines. With `merge`, repeats within that many seconds become one."""

    def __init__(self, detector: Detector, merge: float | None = None) -> None:
        self._detector, self._merge = detector, merge
        self._waiting: OrderedDict[tuple, _Repeats] = OrderedDict()

    def add(self, predicted: PredictedBlock) -> bytes:
        """The alerts that are complete."""
        rows = np.flatnonzero(predicted.prediction.decisions)
        if not len(rows):
            return b""
        fields = flow_fields(self._detector, predicted.block, rows)
        flows = [
            {key: value for key, value in zip(fields, values, strict=True) if value or value == 0}
            for values in zip(*fields.values(), strict=True)
        ]
        if not self._merge:
            return _lines(_events(self._detector, predicted, rows, flows))
        opened, closed = self._count(predicted.prediction.decisions[rows].tolist(), flows, self._merge)
        if opened:
            events = _events(self._detector, predicted, rows[list(opened)], [flows[at] for at in opened])
            for repeats, event in zip(opened.values(), events, strict=True):
                repeats.event = event
        return _lines([repeats.merged() for repeats in closed])

    def _count(
        self, classes: list[int], flows: list[dict], span: float
    ) -> tuple[dict[int, _Repeats], list[_Repeats]]:
        """The repeats that these flows open, by the flow's position, and those that they close."""
        opened, closed, now, waiting = {}, [], time.time(), self._waiting
        for at, (label, flow) in enumerate(zip(classes, flows, strict=True)):
            key = (label, *(flow.get(f"{side}_ip") or flow.get(side) for side in ("src", "dest")))
            moment = flow["seconds"] if "timestamp" in flow else now
            if (repeats := waiting.get(key)) and abs(moment - repeats.first) < span:
                repeats.count += 1
                repeats.last = max(repeats.last or "", flow.get("timestamp", "")) or None
                continue
            if repeats or len(waiting) >= MOST_WAITING:
                closed.append(waiting.pop(key if repeats else next(iter(waiting))))
            opened[at] = waiting[key] = _Repeats(moment, time.monotonic(), {}, last=flow.get("timestamp"))
        return opened, closed

    def overdue(self, everything: bool = False) -> bytes:
        """On a stream, no alert waits longer than `merge` for its repeats."""
        closed, before = [], math.inf if everything else time.monotonic() - (self._merge or 0)
        while self._waiting and next(iter(self._waiting.values())).opened < before:
            closed.append(self._waiting.popitem(last=False)[1].merged())
        return _lines(closed)
