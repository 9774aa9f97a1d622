"""`idsbench predict`."""

import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, BinaryIO

import pandas as pd

from idsbench.cli import console
from idsbench.cli.destinations import check_destinations
from idsbench.cli.signals import interrupt, on_ending
from idsbench.detection.detector import Detector, PredictedBlock, prediction_frame
from idsbench.detection.eve import Alerts
from idsbench.detection.monitor import Monitor
from idsbench.detection.tally import Tally
from idsbench.readers.bad_lines import BadLines
from idsbench.readers.finding import Found, blocks_of, find_sources
from idsbench.readers.live import LiveSource, Stopped
from idsbench.readers.reading import Reading
from idsbench.readers.sources import PipeSource
from idsbench.reporting.prediction_files import prediction_writer
from idsbench.reporting.tally_tables import tally_summary
from idsbench.runs.detector_files import read_detector
from idsbench.support.atomic import replacing
from idsbench.support.errors import UserError
from idsbench.support.targets import importing_from

STANDARD = "-"


def _place(name: str | None) -> Path | IO | None:
    return sys.stdout if name == STANDARD else Path(name) if name else None


def renames(pairs: list[str]) -> dict[str, str]:
    if unclear := [pair for pair in pairs if not all(pair.partition("="))]:
        raise UserError(f"--rename takes OLD=NEW, not {unclear[0]!r}.")
    return dict(pair.split("=", 1) for pair in pairs)


def _opened(name: str, mode: str | None) -> AbstractContextManager[BinaryIO]:
    """Without a mode, the file appears only once it is complete."""
    if name == STANDARD:
        return nullcontext(sys.stdout.buffer)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    return Path(name).open(mode) if mode else replacing(Path(name))  # type: ignore[return-value]


class _Outputs(ExitStack):
    """They are opened once there is something to write, so input that is refused costs no file."""

    def __init__(self, detector: Detector, arguments: Namespace, is_live: bool) -> None:
        super().__init__()
        self.tally, self._arguments, self._is_live = Tally(detector), arguments, is_live
        self._alerts = Alerts(detector, arguments.merge)
        self._write: Callable[[pd.DataFrame], None] | None = None
        self._log: BinaryIO | None = None

    def add(self, predicted: PredictedBlock) -> None:
        out, alerts = self._arguments.out, self._arguments.alerts
        if out and not self._write:
            stream = self.enter_context(_opened(out, "wb" if self._is_live else None))
            self._write = self.enter_context(prediction_writer(stream, out.lower().endswith(".parquet")))
        if alerts and not self._log:
            self._log = self.enter_context(_opened(alerts, "ab"))
            self.callback(self.release, everything=True)
        if self._write:
            self._write(prediction_frame(predicted.rows, predicted.prediction, self.tally.detector.classes))
        if self._log:
            self._log.write(self._alerts.add(predicted))
            self._log.flush()
        self.tally.add(predicted)

    def release(self, everything: bool = False) -> None:
        """Write the merged alerts that have waited long enough."""
        if self._log:
            self._log.write(self._alerts.overdue(everything))
            self._log.flush()


def _watch(detector: Detector, path: Path, reading: Reading, outputs: _Outputs, arguments: Namespace) -> int:
    """Score a stream until it ends, or a signal comes. Returns that signal's number, or 0."""
    assert reading.bad_lines
    monitor, received = Monitor(detector, reading.bad_lines, arguments.every), list[int]()

    def goes_on() -> bool:
        outputs.release()
        for line in monitor.news():
            console.say(line, stderr=True)
        return not received

    def stop(number: int) -> None:
        received.append(number)
        if len(received) > 2:  # A supervisor may send two, one to the process and one to its group.
            interrupt(number)

    source = LiveSource(path, follows=arguments.follow, goes_on=goes_on)
    with on_ending(stop), outputs, suppress(Stopped):
        for predicted in detector.predict_blocks(source.blocks(reading), reading):
            outputs.add(predicted)
            monitor.add(predicted)
    return received[0] if received else 0


def _sources(arguments: Namespace) -> Found:
    found = find_sources(arguments.file)
    if arguments.follow and (not Path(arguments.file).expanduser().is_file() or found.sources[0].member):
        raise UserError("--follow takes one log file. A pipe is followed without it.")
    if arguments.merge and not arguments.alerts:
        raise UserError("--merge joins alerts, so it needs --alerts.")
    inputs: list[Path | IO] = (
        [sys.stdin] if arguments.file == STANDARD else [each.path for each in found.sources]
    )
    inputs.append(arguments.run / "predictions.parquet")
    check_destinations(_place(arguments.out), _place(arguments.alerts), inputs, arguments.force)
    return found


def _predict(arguments: Namespace) -> int:
    arguments.out = arguments.out or (None if arguments.alerts else STANDARD)
    found, received = _sources(arguments), 0
    first, stderr = found.sources[0], STANDARD in (arguments.out, arguments.alerts)
    detector = read_detector(arguments.run, arguments.config_dir, device=arguments.device)
    reading = detector.reading(arguments.decimal, bool(arguments.alerts), renames(arguments.rename))
    if arguments.follow or isinstance(first, PipeSource):
        reading, outputs = replace(reading, bad_lines=BadLines()), _Outputs(detector, arguments, is_live=True)
        received = _watch(detector, first.path, reading, outputs, arguments)
    else:
        with _Outputs(detector, arguments, is_live=False) as outputs:
            for predicted in detector.predict_blocks(blocks_of(found, reading), reading):
                outputs.add(predicted)
    notes = reading.remarks()
    if outputs.tally.decisions.any():
        tables, more = tally_summary(outputs.tally)
        console.show(tables, stderr)
        notes += more
    elif not received:
        raise UserError(" ".join([f"{first.name} has no rows.", *notes]))
    for note in notes:
        console.say(note, "yellow", stderr)
    return 130 if received == signal.SIGINT else 0


def execute(arguments: Namespace) -> int:
    with importing_from(arguments.config_dir):  # A model may import more of its code as it scores.
        return _predict(arguments)
