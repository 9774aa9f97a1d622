"""The one reader: any supported file, as blocks of clean columns."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from idsbench.data.cells import Column, filled, interpret, verbatim
from idsbench.data.delimited import stored_chunks, text_tables
from idsbench.data.limits import check_limit
from idsbench.data.names import column_key, distinct_names
from idsbench.data.sources import Source
from idsbench.errors import UserError, listed
from idsbench.parallel import blocks

BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class Reading:
    """How to read a file. The two functions are asked about each column's name."""

    is_text: Callable[[str], bool]
    is_needed: Callable[[str], bool]
    unnamed: Sequence[str] = ()
    decimal: str | None = None


@dataclass(frozen=True)
class Block:
    source: str
    rows: int
    names: dict[str, str]  # Every column's name as written, by its key.
    columns: dict[str, Column]  # The needed columns, by key.

    def cut(self, most: int) -> Iterator["Block"]:
        for part in blocks(self.rows, most):
            columns = {key: column[part] for key, column in self.columns.items()}
            yield Block(self.source, part.stop - part.start, self.names, columns)


def _clean(
    source: str, table: pa.Table, decimal: str | None, reading: Reading, keep_empty: bool = False
) -> Block:
    names = distinct_names(table.column_names)
    columns = {
        column_key(name): verbatim(cells) if reading.is_text(name) else interpret(source, cells, decimal)
        for name, cells in zip(names, table.columns, strict=True)
        if reading.is_needed(name)
    }
    # A row is empty only if its unneeded cells are too.
    occupied = np.full(len(table), keep_empty)
    for name, cells in zip(names, table.columns, strict=True):
        if occupied.all():
            break
        column = columns.get(column_key(name))
        occupied |= filled(verbatim(cells) if column is None else column)
    if not occupied.all():
        columns = {key: column[occupied] for key, column in columns.items()}
    return Block(source, int(occupied.sum()), {column_key(name): name for name in names}, columns)


def text_blocks(name: str, chunks: Iterable[bytes], reading: Reading) -> Iterator[Block]:
    for table, decimal in text_tables(name, chunks, reading.unnamed, reading.decimal, reading.is_text):
        yield _clean(name, table, decimal, reading)


def frame_blocks(frame: pd.DataFrame, reading: Reading) -> Iterator[Block]:
    """Every row is kept, however empty, so that each keeps its place in the frame."""
    names, step = [str(name) for name in frame.columns], max(1, BLOCK_CELLS // max(1, frame.shape[1]))
    for start in range(0, len(frame), step):
        part = [cells for _, cells in frame.iloc[start : start + step].items()]
        arrays = [pa.array(cells.astype("str") if cells.dtype == object else cells) for cells in part]
        yield _clean(
            "The data frame", pa.table(arrays, names=names), reading.decimal, reading, keep_empty=True
        )


def _parquet_blocks(name: str, stream: Any, reading: Reading) -> Iterator[Block]:
    from pyarrow import parquet

    file = parquet.ParquetFile(stream)
    check_limit(name, "rows", file.metadata.num_rows)
    check_limit(name, "columns", file.metadata.num_columns)
    for batch in file.iter_batches(max(1, BLOCK_CELLS // max(1, file.metadata.num_columns))):
        yield _clean(name, pa.table(batch), reading.decimal, reading)


def _sheet_as_text(name: str, stream: Any) -> bytes:
    from python_calamine import CalamineError, CalamineWorkbook

    entries = zipfile.ZipFile(stream).infolist()
    check_limit(name, "bytes in a workbook when unpacked", sum(entry.file_size for entry in entries))
    stream.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = [
            sheet
            for sheet in map(partial(book.get_sheet_by_name, load_merged_cells=False), book.sheet_names)
            if sheet.width > 1
        ]
    except CalamineError as error:
        raise UserError(f"{name} is not a readable workbook: {error}") from error
    if len(sheets) > 1:
        raise UserError(f"{name} has tables on several sheets ({listed(s.name for s in sheets)}). Keep one.")
    text = io.StringIO()
    for sheet in sheets:
        # A workbook stores whole numbers as floats.
        rows = (
            [int(c) if isinstance(c, float) and c.is_integer() else c for c in row]
            for row in sheet.to_python()
        )
        csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def file_blocks(source: Source, reading: Reading) -> Iterator[Block]:
    with source.open() as stream:
        if source.suffix in (".parquet", ".pq"):
            yield from _parquet_blocks(source.name, stream, reading)
        elif source.suffix == ".xlsx":
            yield from text_blocks(source.name, [_sheet_as_text(source.name, stream)], reading)
        else:
            yield from text_blocks(source.name, stored_chunks(source.name, stream), reading)
