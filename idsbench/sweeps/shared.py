"""Splits and subsets that the jobs of a sweep share, through files, so that any launcher can."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from filelock import FileLock

from idsbench.runs.objects import flatten, rebuild
from idsbench.support.atomic import write_files
from idsbench.support.fingerprints import fingerprint, package_code


def shared_value(folder: Path, key: Any, compute: Callable[[], Any]) -> tuple[Any, float | None]:
    """The value, and its first cost if another job computed it. A job that comes meanwhile waits."""
    path = folder / f"{fingerprint([key, package_code()])}.safetensors"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with (
            suppress(FileNotFoundError, ValueError, safetensors.SafetensorError),
            safetensors.safe_open(path, "np") as file,
        ):
            tree, seconds = json.loads(file.metadata()["value"])
            return rebuild(tree, safetensors.numpy.load_file(path)), seconds
        start = time.perf_counter()
        value = compute()
        arrays: dict[str, np.ndarray] = {}
        facts = json.dumps([flatten(value, arrays), time.perf_counter() - start])
        write_files(folder, {path.name: safetensors.numpy.save(arrays, {"value": facts})})
    return value, None
