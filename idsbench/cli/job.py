"""One run, from its configuration to its finished folder. A sweep's launcher calls this too."""

import traceback
from functools import partial
from pathlib import Path
from typing import Any

from idsbench import pipeline
from idsbench.clock import Clock
from idsbench.errors import UserError, describe
from idsbench.outcome import Outcome
from idsbench.parallel import threads
from idsbench.reporting.notes import run_notes
from idsbench.reporting.prediction_files import predictions_file
from idsbench.reporting.run_report import run_files, run_pictures
from idsbench.result import Result
from idsbench.runs.atomic import write_files
from idsbench.runs.detector_files import detector_files
from idsbench.runs.environment import environment
from idsbench.runs.folder import claimed, write_failure, write_result
from idsbench.runs.objects import ForeignClass
from idsbench.runs.shared import shared_value
from idsbench.settings import Settings


def _save(folder: Path, outcome: Outcome, config: dict, settings: Settings, clock: Clock) -> Result:
    with clock.stage("report"):
        result: Any = {**outcome.result, "notes": run_notes(outcome.result), "config": config}
        try:
            write_files(folder, detector_files(outcome.detector) if outcome.detector else {})
        except ForeignClass as error:
            result["notes"].append(
                f"No detector is saved: loading {error} would mean running code from outside idsbench."
            )
        write_files(folder, predictions_file(outcome.predictions, result["notes"]))
        pictures = run_pictures(result, outcome.predictions) if settings.figures else []
    result |= clock.timings() | {"environment": environment(settings.threads or threads())}
    write_files(folder, run_files(result, pictures))
    write_result(folder, result)
    return result


def run_job(config: dict, settings: Settings, folder: Path, shared: Path | None = None) -> Result:
    """`shared` is where the jobs of a sweep leave splits and subsets for each other."""
    clock = Clock(partial(shared_value, shared) if shared else None)
    with claimed(folder, config):
        try:
            return _save(folder, pipeline.run(settings, clock), config, settings, clock)
        except Exception as error:
            write_failure(
                folder, describe(error), None if isinstance(error, UserError) else traceback.format_exc()
            )
            raise
