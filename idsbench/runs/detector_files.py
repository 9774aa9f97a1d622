"""`detector/`: a JSON manifest and a safetensors file. Neither can hold code."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from idsbench.detection.detector import Detector
from idsbench.runs.foreign import Untrusted
from idsbench.runs.objects import flatten, rebuild
from idsbench.support.bounds import Device
from idsbench.support.devices import resolve_device
from idsbench.support.errors import UserError, describe
from idsbench.support.targets import importing_from, is_ours, load_target, named_in
from idsbench.support.validation import checked_as

FORMAT = 2  # Format 1 lacks some fields, which take their defaults.
MANIFEST, ARRAYS = "manifest.json", "arrays.safetensors"


class Unsavable(Exception):
    """The message says why."""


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


def verified_files(detector: Detector, x: np.ndarray, trusted: Sequence[Any]) -> dict[str, bytes]:
    """For a model with code of the user's: its files, if they load with `trusted` and score `x` alike."""
    try:
        files = detector_files(detector)
        arrays, manifest = files.values()
        loaded = rebuild(json.loads(manifest)["detector"], safetensors.numpy.load(arrays), trusted)
        found = loaded.classify(x).probabilities
    except Untrusted as error:
        raise Unsavable(
            f"it holds objects of types that its config does not name and that are not known to be safe: "
            f"{error}. Keep what it learns in arrays, numbers or scikit-learn estimators."
        ) from error
    except Exception as error:
        raise Unsavable(f"it cannot be stored without pickle. {describe(error)}") from error
    if not np.allclose(found, detector.classify(x).probabilities, rtol=1e-4, atol=1e-6):
        raise Unsavable("loaded again, it gave other scores. It may keep state outside its attributes.")
    return files


def _supplied(own: Path | None) -> list[Any]:
    """What the models of a config folder name. One that cannot be imported may be another run's."""
    found = []
    for name in sorted(named_in(own / "model")) if own else []:
        with suppress(UserError):
            found += [] if is_ours(name) else [load_target(name)]
    return found


def read_detector(
    run: Path, own: Path | None = None, trusted: Sequence[Any] = (), device: Device = "cpu"
) -> Detector:
    """A user's model needs its code: the config folder `own`, or its classes in `trusted`."""
    resolve_device(checked_as(Device, device, "device"))
    folder = run if (run / MANIFEST).exists() else run / "detector"
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"{run} holds no detector. Give the folder of a finished run. Protocols with several folds "
            "(kfold, unseen_attack) save none, and a run's notes say if its model could not be saved."
        )
    with importing_from(own):
        written, packed = ((folder / name).read_bytes() for name in (MANIFEST, ARRAYS))
        try:
            manifest = json.loads(written)
            if manifest["format"] <= FORMAT:
                if manifest["sha256"] != _digest(manifest, packed):
                    raise ValueError("its checksum does not match")
                arrays = safetensors.numpy.load(packed)
                detector = rebuild(manifest["detector"], arrays, [*trusted, *_supplied(own)], device)
                # Parts that do not fit each other show here, rather than halfway through a file.
                detector.classify(np.zeros((1, len(detector.owners)), np.float32))
                return detector
        except Untrusted as error:
            raise UserError(
                f"The detector in {folder} needs code from outside idsbench: {error}. Give the --config-dir "
                "whose model file names it, and check that it can be imported; from Python, config_dir= "
                "or trusted=[its class]."
            ) from error
        except (ImportError, OSError, MemoryError, RuntimeError) as error:
            if isinstance(error, RecursionError):
                raise UserError(f"The detector in {folder} is damaged: it is nested too deeply.") from error
            raise UserError(
                f"The detector in {folder} is whole, but cannot run here. {describe(error)}"
            ) from error
        except Exception as error:
            raise UserError(
                f"The detector in {folder} is damaged, or its code has changed: {error}"
            ) from error
    raise UserError(
        f"The detector in {folder} has format {manifest['format']}, which needs a newer idsbench."
    )
