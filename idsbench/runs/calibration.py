"""From a saved detector and local traffic to a calibrated detector's folder."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import Field

from idsbench.detection.detector import Detector, traffic_blocks
from idsbench.detection.local import Calibration, calibrated, finding_any_label
from idsbench.runs.detector_files import detector_files
from idsbench.runs.folder import exclusive
from idsbench.support.atomic import write_files
from idsbench.support.bounds import Share
from idsbench.support.errors import UserError
from idsbench.support.validation import checked_as

RECORD = "calibration.json"


def _check_destination(out: Path, force: bool) -> None:
    """Nothing is ever replaced but an earlier calibration."""
    if not any(out.glob("[!.]*")):
        return
    if not (out / RECORD).is_file():
        raise UserError(f"{out} is not empty, and is not from `calibrate`. Choose another folder.")
    if not force:
        raise UserError(f"{out} holds a calibrated detector. Choose another folder, or add --force.")


def calibrate_detector(
    detector: Detector,
    traffic: pd.DataFrame | str | Path,
    budget: float,
    novelty_share: float,
    out: Path | None = None,
    force: bool = False,
    rename: Mapping[str, str] | None = None,
    decimal: str | None = None,
) -> Calibration:
    budget = checked_as(Share, budget, "false_alarm_budget")
    novelty_share = checked_as(Annotated[float, Field(ge=0, lt=1)], novelty_share, "novelty_share")
    if out:
        _check_destination(out, force)
    reader = finding_any_label(detector)
    reading = reader.reading(decimal, rename=rename)
    found = calibrated(
        detector, reader.encode_blocks(traffic_blocks(traffic, reading), reading), budget, novelty_share
    )
    found = replace(found, notes=reading.remarks() + found.notes)
    if out:
        record = {
            "false_alarm_budget": budget,
            "novelty_share": novelty_share,
            "rows": found.rows,
            "notes": found.notes,
        }
        with exclusive(out):
            write_files(
                out, {RECORD: json.dumps(record, indent=1).encode(), **detector_files(found.detector)}
            )
    return found
