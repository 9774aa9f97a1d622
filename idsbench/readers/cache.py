"""Parsed tables, kept between runs.

An entry is named by its key. It holds a store's pieces, then their contents as JSON, then that text's size
and hash.
"""

import json
import os
import struct
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs
import xxhash

from idsbench.readers.store import Piece, Store
from idsbench.readers.table import Contents, FlowTable, stored_table
from idsbench.support.atomic import replacing
from idsbench.support.errors import UserError
from idsbench.support.parallel import parallel_map

# Part of every key: raise it when the reader's output changes.
VERSION = 6
KEPT_BYTES = 16 * 2**30
ENDING = struct.Struct("<QQ")

Read = Callable[[Store], Contents]


def _opened(path: Path) -> FlowTable | None:
    with path.open("rb") as file:
        end = file.seek(-ENDING.size, os.SEEK_END)
        size, digest = ENDING.unpack(file.read())
        file.seek(max(0, end - size))
        if size > min(end, 2**28) or xxhash.xxh3_64_intdigest(text := file.read(size)) != digest:
            return None
        store, contents = Store(file), json.loads(text)
    pieces = [Piece(*piece) for piece in contents["pieces"]]
    is_whole = sum(piece.size for piece in pieces) == end - size and all(parallel_map(store.is_whole, pieces))
    return stored_table(store, contents) if is_whole else None


def _written(path: Path, read: Read) -> FlowTable:
    with replacing(path, durable=False) as file:
        contents = read(store := Store(file))
        text = json.dumps(contents).encode()
        file.write(text + ENDING.pack(len(text), xxhash.xxh3_64_intdigest(text)))
    with suppress(OSError):  # Another process may be tidying too.
        _drop_oldest(path.parent)
    return stored_table(store, contents)


def _drop_oldest(folder: Path) -> None:
    kept = 0
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
        if kept > KEPT_BYTES and path.suffix in (".arrow", ".partial"):
            path.unlink()
        else:
            kept += path.stat().st_size


def temporary_table(read: Read) -> FlowTable:
    """In a file without a name, which the system removes however the process ends."""
    try:
        with tempfile.TemporaryFile(prefix="idsbench-") as file:
            return stored_table(store := Store(file), read(store))
    except OSError as error:
        raise UserError(
            f"The parsed rows cannot be stored: {error.strerror}. They take about 4 bytes a cell. "
            "Point IDSBENCH_CACHE or TMPDIR to a folder with room."
        ) from None


def cached_table(key: str, read: Read) -> FlowTable:
    """The cache only saves time, so a damaged entry is replaced and a full or unwritable one done without."""
    folder = Path(os.environ.get("IDSBENCH_CACHE") or platformdirs.user_cache_dir("idsbench")) / "tables"
    path = folder / f"{VERSION}-{key}.arrow"
    with suppress(OSError):
        if table := _opened(path):
            return table
    with suppress(OSError):
        return _written(path, read)
    return temporary_table(read)
