"""`idsbench predict`."""

import sys
from argparse import Namespace
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import IO, BinaryIO

from idsbench.cli import console
from idsbench.cli.destinations import check_destinations
from idsbench.detection.detector import prediction_frame
from idsbench.detection.eve import alert_lines
from idsbench.detection.tally import Tally
from idsbench.readers.finding import blocks_of, find_sources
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


def _renames(pairs: list[str]) -> dict[str, str]:
    if unclear := [pair for pair in pairs if not all(pair.partition("="))]:
        raise UserError(f"--rename takes OLD=NEW, not {unclear[0]!r}.")
    return dict(pair.split("=", 1) for pair in pairs)


def _opened(name: str, mode: str | None) -> AbstractContextManager[BinaryIO]:
    """Without a mode, the file appears only once it is complete."""
    if name == STANDARD:
        return nullcontext(sys.stdout.buffer)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    return Path(name).open(mode) if mode else replacing(Path(name))  # type: ignore[return-value]


def _predict(arguments: Namespace) -> int:
    alerts = arguments.alerts
    out = arguments.out or (None if alerts else STANDARD)
    found = find_sources(arguments.file)
    is_live = isinstance(found.sources[0], PipeSource)
    inputs: list[Path | IO] = (
        [sys.stdin] if arguments.file == STANDARD else [each.path for each in found.sources]
    )
    inputs.append(arguments.run / "predictions.parquet")
    check_destinations(_place(out), _place(alerts), inputs, arguments.force)
    detector = read_detector(arguments.run, arguments.config_dir)
    reading = detector.reading(arguments.decimal, bool(alerts), _renames(arguments.rename))
    tally, write, log = Tally(detector), None, None
    with ExitStack() as stack:
        # Outputs are opened once there is something to write, so input that is refused costs no file.
        for predicted in detector.predict_blocks(blocks_of(found, reading), reading):
            if out and not write:
                stream = stack.enter_context(_opened(out, "wb" if is_live else None))
                write = stack.enter_context(prediction_writer(stream, out.lower().endswith(".parquet")))
            if write:
                write(prediction_frame(predicted.rows, predicted.prediction, detector.classes))
            if alerts:
                log = log or stack.enter_context(_opened(alerts, "ab"))
                log.write("".join(alert_lines(detector, predicted)).encode())
                log.flush()
            tally.add(predicted)
    if not tally.decisions.any():
        raise UserError(" ".join([f"{found.sources[0].name} has no rows.", *reading.remarks()]))
    stderr = STANDARD in (out, alerts)
    tables, notes = tally_summary(tally)
    console.show(tables, stderr)
    for note in reading.remarks() + notes:
        console.say(note, "yellow", stderr)
    return 0


def execute(arguments: Namespace) -> int:
    with importing_from(arguments.config_dir):  # A model may import more of its code as it scores.
        return _predict(arguments)
