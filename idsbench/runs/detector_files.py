"""`detector/`: a JSON manifest and a safetensors file. Neither can hold code."""

import hashlib
import json
from pathlib import Path

import numpy as np
import safetensors.numpy

from idsbench.detection.detector import Detector
from idsbench.errors import UserError
from idsbench.runs.objects import flatten, rebuild

FORMAT = 2  # Format 1 lacks some fields, which take their defaults.
MANIFEST, ARRAYS = "manifest.json", "arrays.safetensors"


def _digest(manifest: dict, arrays: bytes) -> str:
    content = {key: value for key, value in manifest.items() if key != "sha256"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode() + arrays).hexdigest()


def detector_files(detector: Detector) -> dict[str, bytes]:
    arrays: dict[str, np.ndarray] = {}
    manifest = {
        "format": FORMAT,
        # For readers; loading uses `detector` alone.
        "synthetic": detector.synthetic,
        "classes": detector.classes,
        "columns": detector.columns,
        "threshold": detector.alarms.threshold,
        "detector": flatten(detector, arrays),
    }
    packed = safetensors.numpy.save(arrays)
    manifest["sha256"] = _digest(manifest, packed)
    return {f"detector/{ARRAYS}": packed, f"detector/{MANIFEST}": json.dumps(manifest, indent=1).encode()}


def read_detector(run: Path) -> Detector:
    folder = run if (run / MANIFEST).exists() else run / "detector"
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"{run} holds no detector. Give the folder of a finished run; "
            "protocols with several folds (kfold, unseen_attack) save none."
        )
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] <= FORMAT:
            packed = (folder / ARRAYS).read_bytes()
            if manifest["sha256"] != _digest(manifest, packed):
                raise ValueError("its checksum does not match")
            detector = rebuild(manifest["detector"], safetensors.numpy.load(packed))
            # Parts that do not fit each other show here, rather than halfway through a file.
            detector.judge(np.zeros((1, len(detector.owners)), np.float32))
            return detector
    except Exception as error:
        raise UserError(f"The detector in {folder} is damaged: {error}") from error
    raise UserError(
        f"The detector in {folder} has format {manifest['format']}, which needs a newer idsbench."
    )
