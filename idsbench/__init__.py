"""Leak-free experiments and detectors for network intrusion detection."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from idsbench.detection.detector import Detector


def load_detector(run: str | Path) -> Detector:
    """Open the detector of a run folder, or a copied `detector/` folder."""
    # Imported here so that `idsbench --help` loads no numerical library.
    from idsbench.runs.detector_files import read_detector

    return read_detector(Path(run))
