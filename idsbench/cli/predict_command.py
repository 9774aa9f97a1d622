"""`idsbench predict`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import BinaryIO

from idsbench.cli import console
from idsbench.data.blocks import Block, Reading, file_blocks, text_blocks
from idsbench.data.delimited import arriving_chunks
from idsbench.data.sources import find_sources
from idsbench.detection.detector import verdict_frame
from idsbench.detection.eve import alert_lines
from idsbench.detection.tally import Tally
from idsbench.errors import UserError
from idsbench.reporting.prediction_files import prediction_writer
from idsbench.reporting.tally_tables import tally_notes, tally_tables
from idsbench.runs.atomic import replacing
from idsbench.runs.detector_files import read_detector

STANDARD = "-"


def _blocks(location: str, reading: Reading, outputs: list[Path]) -> Iterator[Block]:
    if location == STANDARD:
        return text_blocks("Standard input", arriving_chunks(sys.stdin.fileno()), reading)
    sources = find_sources(location)
    for path in outputs:
        if path.exists() and any(path.samefile(source.path) for source in sources):
            raise UserError(f"{path} is an input, and would be overwritten. Choose another name.")
    return (block for source in sources for block in file_blocks(source, reading))


def _opened(name: str, mode: str | None) -> AbstractContextManager[BinaryIO]:
    """Without a mode, the file appears only once it is complete."""
    if name == STANDARD:
        return nullcontext(sys.stdout.buffer)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    return Path(name).open(mode) if mode else replacing(Path(name))  # type: ignore[return-value]


def execute(arguments: Namespace) -> int:
    alerts = arguments.alerts
    out = arguments.out or (None if alerts else STANDARD)
    if out not in (None, STANDARD) and Path(out).suffix.lower() not in (".csv", ".parquet"):
        raise UserError(f"--out must end in .csv or .parquet, which {out} does not.")
    if out == alerts:
        raise UserError("--out and --alerts need different places.")
    detector = read_detector(arguments.run)
    files = [Path(name) for name in (out, alerts) if name not in (None, STANDARD)]
    if any(path.resolve() == (arguments.run / "predictions.parquet").resolve() for path in files):
        raise UserError("That would overwrite the run's own predictions. Choose another name.")
    blocks = _blocks(arguments.file, detector.reading(arguments.decimal, context=bool(alerts)), files)
    tally, write, log = Tally(detector), None, None
    with ExitStack() as stack:
        # Outputs are opened once there is something to write, so input that is refused costs no file.
        for scored in detector.score(blocks):
            if out and not write:
                stream = stack.enter_context(_opened(out, "wb" if arguments.file == STANDARD else None))
                write = stack.enter_context(prediction_writer(stream, out.lower().endswith(".parquet")))
            if write:
                write(verdict_frame(scored.rows, scored.judgement, detector.classes))
            if alerts:
                log = log or stack.enter_context(_opened(alerts, "ab"))
                log.write("".join(alert_lines(detector, scored)).encode())
                log.flush()
            tally.add(scored)
    if not tally.decisions.any():
        raise UserError(f"{arguments.file} has no rows.")
    stderr = STANDARD in (out, alerts)
    console.show(tally_tables(tally), stderr)
    for note in tally_notes(tally):
        console.say(note, "yellow", stderr)
    return 0
