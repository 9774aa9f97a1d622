"""Parsed tables, kept between runs. An entry is named by its key and by a hash of its own bytes."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import numpy as np
import pandas as pd
import platformdirs
import pyarrow as pa
import xxhash

from idsbench.data.cells import Column
from idsbench.data.table import Table

# Part of every key: raise it when the reader's output changes.
VERSION = 3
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


def _read(path: Path) -> Table | None:
    content = pa.memory_map(str(path)).read_buffer()
    if not path.stem.endswith(xxhash.xxh3_64_hexdigest(content)):
        path.unlink()
        return None
    batch = pa.ipc.open_file(content).get_batch(0)
    facts, arrays = json.loads(batch.schema.metadata[b"table"]), map(_restored, batch.columns)
    # The columns come first, and then the words of some of them.
    for kind in ("columns", "words"):
        facts[kind] = dict(zip(facts[kind], arrays, strict=False))
    return Table(**facts)


def _write(table: Table, folder: Path, key: str) -> None:
    facts = json.dumps(vars(table) | {"columns": list(table.columns), "words": list(table.words)})
    arrays = [_stored(column) for column in (*table.columns.values(), *table.words.values())]
    batch = pa.record_batch(arrays, names=[*table.columns, *table.words], metadata={"table": facts})
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{uuid4().hex}.partial"
    try:
        with pa.ipc.new_file(str(partial), batch.schema) as writer:
            writer.write(batch)
        with partial.open("rb") as stream:
            digest = hashlib.file_digest(stream, xxhash.xxh3_64).hexdigest()
        partial.replace(folder / f"{key}-{digest}.arrow")
    finally:
        partial.unlink(missing_ok=True)
    kept = 0
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
        if kept > KEPT_BYTES and path.suffix in (".arrow", ".partial"):
            path.unlink()
        else:
            kept += path.stat().st_size


def cached_table(key: str, read: Callable[[], Table]) -> Table:
    """The cache only saves time, so a damaged entry is replaced and an unwritable folder is done without."""
    folder = Path(os.environ.get("IDSBENCH_CACHE") or platformdirs.user_cache_dir("idsbench")) / "tables"
    key = f"{VERSION}-{key}"
    for path in folder.glob(f"{key}-*.arrow"):
        with suppress(OSError):
            if table := _read(path):
                return table
    table = read()
    with suppress(OSError):
        _write(table, folder, key)
    return table
