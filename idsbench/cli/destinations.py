"""Where commands may write. No input, and no file of another kind, is ever lost."""

import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import IO

from idsbench.reporting.prediction_files import holds_scores
from idsbench.support.errors import UserError


def _identity(place: Path | IO) -> object:
    """Equal for two names of one regular file, whether it exists yet or not."""
    with suppress(OSError):
        found = os.stat(place if isinstance(place, Path) else place.fileno())  # noqa: PTH116
        if stat.S_ISREG(found.st_mode):
            return found.st_dev, found.st_ino
    return place.resolve() if isinstance(place, Path) else place


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _holds_json_lines(path: Path) -> bool:
    with path.open("rb") as stream:
        first = stream.readline(2**20).strip()
    return first.startswith(b"{") and first.endswith(b"}")


def _check_places(out: Path | IO | None, alerts: Path | IO | None, inputs: Sequence[Path | IO]) -> None:
    if isinstance(out, Path) and out.suffix.lower() not in (".csv", ".parquet"):
        raise UserError(f"--out must end in .csv or .parquet, which {out} does not.")
    outputs = [place for place in (out, alerts) if place is not None]
    if any(_identity(one) == _identity(other) for one, other in combinations(outputs, 2)):
        raise UserError("--out and --alerts need different places.")
    read = set(map(_identity, inputs))
    for place in outputs:
        if _identity(place) in read:
            name = place if isinstance(place, Path) else "Standard output"
            raise UserError(f"{name} is an input, and would be overwritten. Choose another name.")


def check_table_destination(out: Path, inputs: Sequence[Path], force: bool) -> None:
    _check_places(out, None, inputs)
    if _has_content(out) and not force:
        raise UserError(f"{out} exists. Choose another name, or add --force.")


def check_destinations(
    out: Path | IO | None, alerts: Path | IO | None, inputs: list[Path | IO], force: bool
) -> None:
    """`force` allows a file of another kind to be replaced or added to, but never an input."""
    _check_places(out, alerts, inputs)
    if force:
        return
    if isinstance(out, Path) and _has_content(out) and not holds_scores(out):
        raise UserError(f"{out} exists and is not a scores file. Choose another name, or add --force.")
    if isinstance(alerts, Path) and _has_content(alerts) and not _holds_json_lines(alerts):
        raise UserError(f"{alerts} exists and is not a log of alerts. Choose another name, or add --force.")
