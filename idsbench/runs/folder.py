"""The run folder. `result.json` is written last: without it, a run is unfinished."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from idsbench.pipeline.result import Result, checked_result
from idsbench.runs.migration import upgraded
from idsbench.support.atomic import write_files
from idsbench.support.errors import UserError

FORMAT = 1
RESULT, CONFIG, PREDICTIONS, SPLIT = "result.json", "config.yaml", "predictions.parquet", "split.parquet"
CONFIG_HEADER = b"# The resolved configuration of an idsbench run.\n"
CONTENTS = [
    RESULT,
    PREDICTIONS,
    SPLIT,
    "confusion_matrix.csv",
    "per_class.csv",
    "timing.csv",
    "report.html",
    "importance.csv",
    "figures",
    "tables",
    "detector",
    CONFIG,
]


def _stored(folder: Path) -> dict | None:
    """`result.json` as it stands; None for an unfinished run."""
    try:
        result = json.loads((folder / RESULT).read_bytes(), parse_constant=lambda word: None)
        newer = result["format"] > FORMAT
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}
    if newer:
        raise UserError(f"{folder} has format {result['format']}, which needs a newer idsbench.")
    return result


def read_result(folder: Path) -> Result | str | None:
    """A finished run's result, the cause of its failure, or None for an unfinished run."""
    if (stored := _stored(folder)) is None:
        return None
    try:
        return str(stored["error"]) if stored["status"] == "failed" else checked_result(upgraded(stored))
    except (ValueError, LookupError, TypeError, AttributeError):
        return f"{folder / RESULT} is damaged."


def detector_bytes(folder: Path) -> int | None:
    return sum(path.stat().st_size for path in folder.glob("detector/*")) or None


def is_finished(folder: Path) -> bool:
    return isinstance(read_result(folder), dict)


def _written_by_a_run(config: Path) -> bool:
    return config.is_file() and config.read_bytes().startswith(CONFIG_HEADER)


def find_runs(folders: list[Path]) -> list[Path]:
    """Run folders at or below the given ones, finished or not."""
    for folder in folders:
        if not folder.is_dir():
            raise UserError(f"{folder} is not a folder.")
    found = (path.resolve() for folder in folders for path in sorted(folder.rglob(CONFIG)))
    return [path.parent for path in dict.fromkeys(found) if _written_by_a_run(path)]


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """The system releases the lock however the process ends."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another idsbench is writing to {folder}.") from None
    with lock:
        yield


@contextmanager
def claimed(folder: Path, config: dict) -> Iterator[None]:
    """Take the folder for one run, clearing what an unfinished run left. Nothing else is ever overwritten."""
    with exclusive(folder):
        present = [path for name in CONTENTS if (path := folder / name).exists()]
        if present and not _written_by_a_run(folder / CONFIG):
            raise UserError(f"{present[0]} exists and is not from a run. Choose another hydra.run.dir.")
        if (_stored(folder) or {}).get("status") == "ok":
            raise UserError(f"{folder} holds a finished run. Choose another hydra.run.dir.")
        for path in [*present, *folder.glob(".*.partial")]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
        write_files(folder, {CONFIG: CONFIG_HEADER + text.encode()})
        yield


def write_result(folder: Path, result: dict) -> None:
    content = json.dumps(result, indent=1, allow_nan=False)
    write_files(folder, {RESULT: content.encode()})


def write_failure(folder: Path, cause: str, details: str | None) -> None:
    with suppress(OSError):  # On a full disk, the missing result says enough.
        write_result(folder, {"format": FORMAT, "status": "failed", "error": cause, "traceback": details})


def forget_failure(folder: Path) -> None:
    if not is_finished(folder):
        (folder / RESULT).unlink(missing_ok=True)
