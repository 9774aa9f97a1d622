"""Read CSV, TSV and ARFF text a block of lines at a time, from a file or as it arrives on a pipe."""

import itertools
import os
import select
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from bs4.dammit import EncodingDetector, UnicodeDammit
from pyarrow import csv

from idsbench.readers.blocks import Block, Reading, clean_block
from idsbench.readers.cells import GAPS, verbatim
from idsbench.readers.layout import Layout, find_layout
from idsbench.readers.limits import check_limit
from idsbench.readers.names import column_key, distinct_names
from idsbench.readers.quotes import whole_rows
from idsbench.support.errors import UserError

BLOCK_BYTES = 2**24


def stored_chunks(name: str, stream: Any) -> Iterator[bytes]:
    for chunk in iter(lambda: stream.read(BLOCK_BYTES), b""):
        check_limit(name, "bytes when unpacked", stream.tell())
        yield chunk


def arriving_chunks(descriptor: int) -> Iterator[bytes]:
    """Whatever has arrived, as soon as the writer pauses."""
    while chunk := bytearray(os.read(descriptor, BLOCK_BYTES)):
        while len(chunk) < BLOCK_BYTES and select.select([descriptor], [], [], 0.002)[0]:
            if not (more := os.read(descriptor, BLOCK_BYTES - len(chunk))):
                break
            chunk += more
        yield bytes(chunk)


def _decoded(text: bytes) -> bytes:
    """As UTF-8. A byte-order mark decides; Latin-1 covers the five bytes that Windows-1252 lacks."""
    return str(
        UnicodeDammit(text, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    ).encode()


def _whole_lines(name: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """UTF-8 text, cut only at line ends. Each piece is decoded under the file's byte-order mark."""
    opening = next(chunks, b"")
    first, marked = EncodingDetector.strip_byte_order_mark(opening)
    mark, rest = opening[: len(opening) - len(first)], b""
    line_ends = [end.encode(marked or "ascii") for end in "\n\r"]
    for chunk in itertools.chain([first], chunks):
        text = rest + chunk
        end = next((at + len(ending) for ending in line_ends if (at := text.rfind(ending)) >= 0), 0)
        rest = text[end:]
        check_limit(name, "bytes in one line", len(rest))
        if end:
            yield _decoded(mark + text[:end])
    if rest:
        yield _decoded(mark + rest + line_ends[0])


def _parse(name: str, text: bytes, layout: Layout, is_text: Callable[[str], bool]) -> pa.Table:
    ragged = []

    def misfit(row: csv.InvalidRow) -> str:
        if row.text.strip(layout.separator + " \t\x1a") and not row.text.startswith(("%", "#")):
            ragged.append(row)
            return "error"
        return "skip"

    try:
        return csv.read_csv(
            pa.BufferReader(text + b"\n" if len(text) < 2 else text),
            csv.ReadOptions(column_names=layout.names, block_size=max(2**21, 2**13 * len(layout.names))),
            csv.ParseOptions(
                delimiter=layout.separator,
                quote_char=layout.quote,
                newlines_in_values=layout.quote.encode() in text,
                invalid_row_handler=misfit,
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(filter(is_text, layout.names), pa.string()),
                null_values=GAPS,
                true_values=[],
                false_values=[],
                decimal_point=layout.decimal or ".",
            ),
        )
    except pa.ArrowInvalid as error:
        cause = str(error)
        for row in ragged[:1]:
            cause = f"a line has {row.actual_columns} cells, not {row.expected_columns}: {row.text[:60]!r}"
        raise UserError(f"{name} is truncated or not one table: {cause}") from error


def _without_headers(name: str, table: pa.Table) -> pa.Table:
    """Files that were joined repeat their header, which makes text of every named column."""
    named = [table[column] for column in table.column_names if not column.startswith("Unnamed: ")]
    if not named or not all(pa.types.is_string(column.type) for column in named):
        return table
    keys = list(map(column_key, table.column_names))
    repeats = np.ones(len(table), dtype=bool)
    for text in map(verbatim, (named[0], named[-1])):
        repeats &= text.categories.map(column_key).isin(keys)[text.codes]
    for row in table.filter(repeats).to_pylist():
        if list(map(column_key, distinct_names(str(cell or "") for cell in row.values()))) != keys:
            raise UserError(f"{name} is not one table: a second header orders the columns differently.")
    return table.filter(~repeats)


def _opening(
    name: str, texts: Iterator[bytes], unnamed: Sequence[str], decimal: str | None
) -> tuple[Layout, bytes]:
    """The table's layout, and the text that had to be read to find it."""
    opening = b""
    for text in texts:
        opening += text
        if layout := find_layout(name, opening, unnamed, decimal):
            return layout, opening
        if len(opening) > BLOCK_BYTES:
            break
    raise UserError(
        f"{name} is empty or not a table: it needs a header and rows, "
        "with cells separated by commas, semicolons, tabs or bars."
    )


def text_blocks(name: str, chunks: Iterable[bytes], reading: Reading) -> Iterator[Block]:
    texts = _whole_lines(name, iter(chunks))
    layout, opening = _opening(name, texts, reading.unnamed, reading.decimal)
    first_line = 1 + opening.count(b"\n", 0, layout.start)
    texts, opening = itertools.chain([opening[layout.start :]], texts), b""
    for text in whole_rows(name, texts, layout, first_line):
        table = _without_headers(name, _parse(name, text, layout, reading.is_text))
        yield clean_block(name, table, layout.decimal, reading)


def delimited_blocks(name: str, stream: Any, reading: Reading) -> Iterator[Block]:
    return text_blocks(name, stored_chunks(name, stream), reading)
