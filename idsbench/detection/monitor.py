"""What a stream's operator is told as time passes."""

import time
from datetime import UTC, datetime

from idsbench.detection.detector import Detector, PredictedBlock
from idsbench.detection.input_check import InputCheck
from idsbench.detection.profile import LEAST_ROWS
from idsbench.readers.bad_lines import BadLines

FIRST_PERIOD = 1.0


class Monitor:
    """Periods start short and double up to `every` seconds, so that a wrong set-up shows at once."""

    def __init__(self, detector: Detector, bad: BadLines, every: float) -> None:
        self._detector, self._bad, self._every = detector, bad, every
        self._period, self._since = min(FIRST_PERIOD, every), time.monotonic()
        self._check = InputCheck(detector.encoder, detector.profile)
        self._rows = self._alarms = self._all_rows = self._all_alarms = self._bad_before = 0

    def add(self, predicted: PredictedBlock) -> None:
        self._rows += len(predicted.rows)
        self._alarms += int((predicted.prediction.decisions > 0).sum())
        self._check.add(predicted.columns, predicted.x, predicted.bad_cells)

    def news(self) -> list[str]:
        """Nothing until the period is over. Drift is judged on the recent rows, once there are enough."""
        took, skipped = time.monotonic() - self._since, self._bad.count - self._bad_before
        if took < self._period:
            return []
        self._all_rows, self._all_alarms = self._all_rows + self._rows, self._all_alarms + self._alarms
        rate = f" ({self._alarms / self._rows:.2%})" if self._rows else ""
        found = [
            f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} In {took:.0f} s: {self._rows:,} rows, {self._alarms:,} "
            f"alarms{rate}, {skipped:,} bad lines. In all: {self._all_rows:,} rows, "
            f"{self._all_alarms:,} alarms, {self._bad.count:,} bad lines."
        ] * bool(self._rows or skipped or self._period == self._every)
        found += [f"The last bad line: {self._bad.latest}"] * bool(skipped)
        if self._check.rows >= LEAST_ROWS:
            found += self._check.warnings()
            self._check = InputCheck(self._detector.encoder, self._detector.profile)
        self._rows, self._alarms, self._bad_before = 0, 0, self._bad.count
        self._period, self._since = min(2 * self._period, self._every), time.monotonic()
        return found
