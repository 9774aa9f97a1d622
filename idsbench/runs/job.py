"""One run, from its settings to its finished folder. A sweep's launcher calls this too."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from idsbench.detection.detector import Detector
from idsbench.pipeline import stages
from idsbench.pipeline.clock import Clock, Store
from idsbench.pipeline.outcome import Outcome
from idsbench.pipeline.result import Result
from idsbench.pipeline.settings import Settings
from idsbench.reporting.notes import run_notes
from idsbench.reporting.prediction_files import write_predictions
from idsbench.reporting.run_report import run_files, run_pictures
from idsbench.runs.detector_files import Unsavable, detector_files, verified_files
from idsbench.runs.environment import environment
from idsbench.runs.folder import (
    FORMAT,
    PREDICTIONS,
    SPLIT,
    claimed,
    detector_bytes,
    write_failure,
    write_result,
)
from idsbench.support.atomic import replacing, write_files
from idsbench.support.devices import resolve_device
from idsbench.support.errors import UserError, describe
from idsbench.support.fingerprints import foreign_code
from idsbench.support.parallel import threads


@dataclass(frozen=True, repr=False)
class Run:
    """A finished run.

    Attributes:
        folder: Where its files are.
        result: The content of its `result.json`.
        predictions: A row for each test row, as in its `predictions.parquet`.
        detector: Ready to score new traffic; None under a protocol with several folds.
    """

    folder: Path
    result: Result
    predictions: pd.DataFrame
    detector: Detector | None

    def __repr__(self) -> str:
        return f"Run(folder={str(self.folder)!r}, macro_f1={self.result['metrics']['test']['macro_f1']:.4f})"


def _save_detector(folder: Path, outcome: Outcome, settings: Settings) -> str | None:
    """Why a detector that there is could not be saved."""
    if outcome.detector is None:
        return None
    trusted = foreign_code(settings.model)
    try:
        files = (
            verified_files(outcome.detector, outcome.probes, trusted)
            if trusted
            else detector_files(outcome.detector)
        )
    except Unsavable as error:
        return str(error)
    write_files(folder, files)
    return None


def _save(folder: Path, outcome: Outcome, config: dict, settings: Settings, clock: Clock) -> Result:
    with clock.stage("report"):
        result: Any = {"format": FORMAT, "status": "ok", **outcome.result, "config": config}
        result["unsaved_because"] = _save_detector(folder, outcome, settings)
        result["detector_bytes"] = detector_bytes(folder)
        result["notes"] = run_notes(result)
        with replacing(folder / PREDICTIONS) as stream:
            write_predictions(stream, outcome.predictions, result["notes"])
        with replacing(folder / SPLIT) as stream:
            outcome.split.to_parquet(stream, index=False)
        pictures = run_pictures(result, outcome.predictions) if settings.figures else []
    result |= clock.timings() | {"environment": environment(settings.threads or threads())}
    write_files(folder, run_files(result, pictures))
    write_result(folder, result)
    return result


def run_job(config: dict, settings: Settings, folder: Path, store: Store | None = None) -> Run:
    """`store` is where the jobs of a sweep leave splits and subsets for each other."""
    clock = Clock(store)
    if config["device"] == "cuda":  # Only here: a cluster's login node has no GPU.
        resolve_device("cuda")
    with claimed(folder, config):
        try:
            outcome = stages.run(settings, clock)
            result = _save(folder, outcome, config, settings, clock)
        except Exception as error:
            is_plain = isinstance(error, UserError) and not error.__cause__
            write_failure(folder, describe(error), None if is_plain else traceback.format_exc())
            raise
    return Run(folder, result, outcome.predictions, outcome.detector)
