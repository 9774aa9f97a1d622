"""Read CSV and TSV, a block of lines at a time. Other formats of separated cells use its parser."""

import itertools
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyarrow import csv

from idsbench.readers.bad_lines import salvaged
from idsbench.readers.cells import GAPS, verbatim
from idsbench.readers.layout import Layout, find_layout
from idsbench.readers.limits import LIMITS
from idsbench.readers.names import column_key, distinct_names
from idsbench.readers.packing import Content
from idsbench.readers.quotes import whole_rows
from idsbench.readers.reading import Part, Reading
from idsbench.support.errors import UserError
from idsbench.support.parallel import library_threads


def _parsed(name: str, text: bytes, layout: Layout, reading: Reading) -> pa.Table:
    ragged = []

    def misfit(row: csv.InvalidRow) -> str:
        if row.text.strip(layout.separator + " \t\x1a") and not row.text.startswith(("%", "#")):
            ragged.append(
                f"a line has {row.actual_columns} cells, not {row.expected_columns}: {row.text[:60]!r}"
            )
            return "skip" if reading.bad_lines else "error"
        return "skip"

    try:
        table = csv.read_csv(
            pa.BufferReader(text + b"\n" if len(text) < 2 else text),
            csv.ReadOptions(
                use_threads=library_threads() > 1,
                column_names=layout.names,
                block_size=max(2**21, 2**13 * len(layout.names)),
            ),
            csv.ParseOptions(
                delimiter=layout.separator,
                quote_char=layout.quote or False,
                newlines_in_values=bool(layout.quote) and layout.quote.encode() in text,
                invalid_row_handler=misfit,
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(reading.text_columns(name, layout.names), pa.string()),
                null_values=GAPS,
                true_values=[],
                false_values=[],
                decimal_point=layout.decimal or ".",
            ),
        )
    except pa.ArrowInvalid as error:
        raise UserError(f"{name} is truncated or not one table: {[*ragged, error][0]}") from error
    if reading.bad_lines and ragged:
        reading.bad_lines.add(ragged[-1], len(ragged))
    return table


def parse(name: str, text: bytes, layout: Layout, reading: Reading) -> Iterator[pa.Table]:
    """`text` holds whole rows and no header. It gives one table, unless a stream has bad lines."""
    try:
        table = _parsed(name, text, layout, reading)
    except UserError:
        if not reading.bad_lines:
            raise
        lines = text.splitlines(keepends=True)
        yield from salvaged(
            lines, lambda some: _parsed(name, b"".join(some), layout, reading), reading.bad_lines
        )
    else:
        yield table


def without_headers(name: str, table: pa.Table) -> pa.Table:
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


def _opening(content: Content, reading: Reading) -> tuple[Layout, bytes]:
    """The table's layout, and the text that had to be read to find it."""
    opening = b""
    for text in content.chunks:
        opening += text
        if layout := find_layout(content.name, opening, reading.unnamed, reading.decimal):
            return layout, opening
        if len(opening) > LIMITS["bytes in one line"]:
            break
    raise UserError(
        f"{content.name} is empty or not a table: it needs a header and rows, "
        "with cells separated by commas, semicolons, tabs or bars."
    )


def delimited_parts(content: Content, reading: Reading) -> Iterator[Part]:
    name, (layout, opening) = content.name, _opening(content, reading)
    first_line = 1 + opening.count(b"\n", 0, layout.start)
    texts, opening = itertools.chain([opening[layout.start :]], content.chunks), b""
    for text in whole_rows(name, texts, layout, first_line, reading.bad_lines):
        for table in parse(name, text, layout, reading):
            yield Part(without_headers(name, table), layout.decimal)
