"""Blocks of parsed rows in one file, each as an Arrow stream, so that a table need not fit in memory."""

import mmap
import os
import threading
import weakref
from collections.abc import Iterable
from typing import IO, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import xxhash

from idsbench.readers.cells import Column
from idsbench.readers.columns import Selection


class Piece(NamedTuple):
    start: int
    size: int
    rows: int
    digest: int


def _stored(column: Column) -> pa.Array:
    if isinstance(column, np.ndarray):
        return pa.array(column)
    words = pa.array(column.categories.to_numpy(dtype=object), pa.large_string())
    return pa.DictionaryArray.from_arrays(column.codes, words)


def _restored(array: pa.Array, rows: Selection) -> Column:
    if not pa.types.is_dictionary(array.type):
        return array.to_numpy()[rows]
    codes, words = array.indices.to_numpy()[rows].copy(), array.dictionary
    if len(words) > len(codes):
        codes, used = pd.factorize(codes)
        words = words.take(used)
    return pd.Categorical.from_codes(codes, pd.Index(words.to_pylist(), dtype=object), validate=False)


def _written(batch: pa.RecordBatch, sink: pa.NativeFile) -> pa.NativeFile:
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write(batch)
    return sink


class Store:
    """It has its own descriptor, so the file lasts as long as the store, whatever becomes of its name."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._writing = file, threading.Lock()
        self._descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, self._descriptor)

    def add(self, rows: int, columns: dict[str, Column]) -> Piece:
        """Any thread may call it, while the file is open."""
        batch = pa.record_batch(list(map(_stored, columns.values())), list(columns))
        content = pa.allocate_buffer(_written(batch, pa.MockOutputStream()).size())
        _written(batch, pa.FixedSizeBufferWriter(content))
        with self._writing:
            start = self._file.tell()
            self._file.write(content)
            self._file.flush()
        return Piece(start, len(content), rows, xxhash.xxh3_64_intdigest(content))

    def _content(self, piece: Piece) -> pa.Buffer:
        """Mapped only while it is in use: pages of a lasting map would count as the process's memory."""
        lead = piece.start % mmap.ALLOCATIONGRANULARITY
        mapped = mmap.mmap(
            self._descriptor, lead + piece.size, access=mmap.ACCESS_READ, offset=piece.start - lead
        )
        return pa.py_buffer(mapped)[lead:]

    def is_whole(self, piece: Piece) -> bool:
        return xxhash.xxh3_64_intdigest(self._content(piece)) == piece.digest

    def read(self, piece: Piece, rows: Selection, keys: Iterable[str]) -> dict[str, Column]:
        """Those of the columns that the piece has. A run of numbers is a view, which keeps it mapped."""
        batch = pa.ipc.open_stream(self._content(piece)).read_next_batch()
        places = {key: batch.schema.get_field_index(key) for key in keys}
        return {key: _restored(batch.column(at), rows) for key, at in places.items() if at >= 0}
