"""A comparison's folder. It lists its own files, so that a new report replaces those and no others."""

import json
from contextlib import suppress
from pathlib import Path

from idsbench.support.atomic import write_files
from idsbench.support.errors import UserError

LISTING = ".report.json"


def write_report(folder: Path, files: dict[str, bytes]) -> None:
    listing = folder / LISTING
    earlier = set()
    with suppress(FileNotFoundError, ValueError, TypeError):
        earlier = set(json.loads(listing.read_bytes()))
    for name in files.keys() - earlier:
        if (folder / name).exists():
            raise UserError(f"{folder / name} exists and is not from a comparison. Choose another folder.")
    for path in [*folder.glob("*.*"), *folder.glob("figures/*")]:
        if path.relative_to(folder).as_posix() in earlier:
            path.unlink()
    write_files(folder, {LISTING: json.dumps(list(files)).encode(), **files})
