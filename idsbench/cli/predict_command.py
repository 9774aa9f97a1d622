"""`idsbench predict`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import IO, BinaryIO

from idsbench.cli import console
from idsbench.cli.destinations import check_destinations
from idsbench.detection.detector import prediction_frame
from idsbench.detection.eve import alert_lines
from idsbench.detection.tally import Tally
from idsbench.readers.blocks import Block, Reading
from idsbench.readers.delimited import arriving_chunks, text_blocks
from idsbench.readers.sources import Source, find_sources
from idsbench.reporting.prediction_files import prediction_writer
from idsbench.reporting.tally_tables import tally_summary
from idsbench.runs.detector_files import read_detector
from idsbench.support.atomic import replacing
from idsbench.support.errors import UserError
from idsbench.support.targets import importing_from

STANDARD = "-"


def _place(name: str | None) -> Path | IO | None:
    return sys.stdout if name == STANDARD else Path(name) if name else None


def _blocks(sources: list[Source], reading: Reading) -> Iterator[Block]:
    """Of the sources, or of standard input if there are none."""
    if not sources:
        return text_blocks("Standard input", arriving_chunks(sys.stdin.fileno()), reading)
    return (block for source in sources for block in source.blocks(reading))


def _opened(name: str, mode: str | None) -> AbstractContextManager[BinaryIO]:
    """Without a mode, the file appears only once it is complete."""
    if name == STANDARD:
        return nullcontext(sys.stdout.buffer)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    return Path(name).open(mode) if mode else replacing(Path(name))  # type: ignore[return-value]


def _predict(arguments: Namespace) -> int:
    alerts = arguments.alerts
    out = arguments.out or (None if alerts else STANDARD)
    sources = [] if arguments.file == STANDARD else find_sources(arguments.file)
    inputs: list[Path | IO] = [source.path for source in sources] or [sys.stdin]
    inputs.append(arguments.run / "predictions.parquet")
    check_destinations(_place(out), _place(alerts), inputs, arguments.force)
    detector = read_detector(arguments.run, arguments.config_dir)
    blocks = _blocks(sources, detector.reading(arguments.decimal, context=bool(alerts)))
    tally, write, log = Tally(detector), None, None
    with ExitStack() as stack:
        # Outputs are opened once there is something to write, so input that is refused costs no file.
        for predicted in detector.predict_blocks(blocks):
            if out and not write:
                stream = stack.enter_context(_opened(out, "wb" if arguments.file == STANDARD else None))
                write = stack.enter_context(prediction_writer(stream, out.lower().endswith(".parquet")))
            if write:
                write(prediction_frame(predicted.rows, predicted.prediction, detector.classes))
            if alerts:
                log = log or stack.enter_context(_opened(alerts, "ab"))
                log.write("".join(alert_lines(detector, predicted)).encode())
                log.flush()
            tally.add(predicted)
    if not tally.decisions.any():
        raise UserError(f"{arguments.file} has no rows.")
    stderr = STANDARD in (out, alerts)
    tables, notes = tally_summary(tally)
    console.show(tables, stderr)
    for note in notes:
        console.say(note, "yellow", stderr)
    return 0


def execute(arguments: Namespace) -> int:
    with importing_from(arguments.config_dir):  # A model may import more of its code as it scores.
        return _predict(arguments)
