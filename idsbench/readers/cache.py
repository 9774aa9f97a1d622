"""Parsed tables, kept between runs. An entry is named by its key, and ends with a hash of its own bytes."""

import io
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import platformdirs
import pyarrow as pa
import xxhash

from idsbench.readers.cells import Column
from idsbench.readers.table import FlowTable
from idsbench.support.atomic import replacing

# Part of every key: raise it when the reader's output changes.
VERSION = 5
KEPT_BYTES = 16 * 2**30


def _stored(column: Column) -> pa.Array:
    if isinstance(column, np.ndarray):
        return pa.array(column)
    return pa.DictionaryArray.from_arrays(column.codes, pa.array(list(column.categories), pa.large_string()))


def _restored(array: pa.Array) -> Column:
    if not pa.types.is_dictionary(array.type):
        return array.to_numpy()
    return pd.Categorical.from_codes(
        array.indices.to_numpy(), pd.Index(array.dictionary.to_pylist(), dtype=object)
    )


def _read(path: Path) -> FlowTable | None:
    content = pa.memory_map(str(path)).read_buffer()
    content, digest = content[:-8], content[-8:].to_pybytes()
    if digest != xxhash.xxh3_64_digest(content):
        return None
    batch = pa.ipc.open_file(content).get_batch(0)
    facts, arrays = json.loads(batch.schema.metadata[b"table"]), map(_restored, batch.columns)
    # The columns come first, and then the words of some of them.
    for kind in ("columns", "words"):
        facts[kind] = dict(zip(facts[kind], arrays, strict=False))
    return FlowTable(**facts)


class _Hashing(io.RawIOBase):
    """Passes bytes on to a stream, and to a hash."""

    def __init__(self, stream: BinaryIO, digest: xxhash.xxh3_64) -> None:
        self._stream, self._digest = stream, digest

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._digest.update(content)
        return self._stream.write(content)


def _write(table: FlowTable, folder: Path, key: str) -> None:
    facts = json.dumps(vars(table) | {"columns": list(table.columns), "words": list(table.words)})
    arrays = [_stored(column) for column in (*table.columns.values(), *table.words.values())]
    batch = pa.record_batch(arrays, names=[*table.columns, *table.words], metadata={"table": facts})
    path = folder / f"{key}.arrow"
    with replacing(path, durable=False) as stream:
        digest = xxhash.xxh3_64()
        with pa.ipc.new_file(_Hashing(stream, digest), batch.schema) as writer:
            writer.write(batch)
        stream.write(digest.digest())
    kept = 0
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
        if kept > KEPT_BYTES and path.suffix in (".arrow", ".partial"):
            path.unlink()
        else:
            kept += path.stat().st_size


def cached_table(key: str, read: Callable[[], FlowTable]) -> FlowTable:
    """The cache only saves time, so a damaged entry is replaced and an unwritable folder is done without."""
    folder = Path(os.environ.get("IDSBENCH_CACHE") or platformdirs.user_cache_dir("idsbench")) / "tables"
    key = f"{VERSION}-{key}"
    with suppress(OSError):
        if table := _read(folder / f"{key}.arrow"):
            return table
    table = read()
    with suppress(OSError):
        _write(table, folder, key)
    return table
