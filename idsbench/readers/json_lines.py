"""Read JSON lines: an object for each row. Keys may come and go, and nested ones become `outer.inner`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json as arrow_json

from idsbench.readers.arrays import plain_text
from idsbench.readers.bad_lines import BadLines, salvaged
from idsbench.readers.limits import LIMITS, check_limit
from idsbench.readers.packing import Content
from idsbench.readers.reading import Part, Reading
from idsbench.support.errors import UserError
from idsbench.support.trees import flat

SIGN = rb"\s*+\{.*\}[ \t\r]*+\n"
DOCUMENT = rb"\s*+(?:\[\s*+)?\{\s*+\""
NESTING = "objects and lists in one line"


def lines_of(text: bytes) -> pa.Array:
    """The lines that are not blank, each with its line end. Mostly they are not even copied."""
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
    offsets = np.unique(np.r_[0, ends, len(text)])
    lines = pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))
    is_blank = pc.ascii_is_space(lines)
    return lines.filter(pc.invert(is_blank)) if is_blank.true_count else lines


def _text_of(lines: pa.Array) -> pa.Buffer:
    _, offsets, text = lines.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[lines.offset, lines.offset + len(lines)]]
    return text[start:end]


def _as_text_cells(name: str, lines: list[str]) -> pa.Table:
    """For keys that hold a number in one row and a word in the next. It also finds the line that is wrong."""
    rows = []
    for line in lines:
        try:
            rows.append(flat(json.loads(line)))
        except (ValueError, AttributeError) as error:
            raise UserError(
                f"{name} is truncated, or has a line that is no JSON object: {line.strip()[:60]!r}"
            ) from error
    keys = dict.fromkeys(key for row in rows for key in row)
    check_limit(name, "columns", len(keys))
    try:
        return pa.table(
            {key: pa.array([plain_text(row.get(key)) for row in rows], pa.string()) for key in keys}
        )
    except UnicodeError as error:
        raise UserError(f"{name} has a \\u escape that is no character.") from error


def _table(name: str, lines: pa.Array) -> pa.Table:
    long = lines.filter(pc.greater(pc.binary_length(lines), 2 * LIMITS[NESTING]))
    opened = pc.add(pc.count_substring(long, "{"), pc.count_substring(long, "["))
    check_limit(name, NESTING, pc.max(opened).as_py() or 0)
    with suppress(pa.ArrowInvalid):
        table = arrow_json.read_json(pa.BufferReader(_text_of(lines)))
        if len(table) == len(lines):
            return table
    return _as_text_cells(name, lines.to_pylist())


def _is_object(line: str) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(line), dict)
    return False


def json_tables(name: str, lines: pa.Array, bad: BadLines | None) -> Iterator[pa.Table]:
    """One table, unless a stream's lines have to be sorted out."""
    try:
        tables = [_table(name, lines)] if len(lines) else []
    except UserError as error:
        if not bad:
            raise
        objects = lines.filter(pa.array(map(_is_object, lines.to_pylist()), pa.bool_()))
        bad.add(str(error), len(lines) - len(objects))
        tables = list(salvaged(objects, partial(_table, name), bad)) if len(objects) else []
    yield from tables


def json_parts(content: Content, reading: Reading) -> Iterator[Part]:
    for lines in map(lines_of, content.chunks):
        for table in json_tables(content.name, lines, reading.bad_lines):
            yield Part(table, reading.decimal, sparse=True)


def refuse_document(content: Content, reading: Reading) -> Iterator[Part]:
    raise UserError(
        f"{content.name} is truncated, or is JSON but not JSON lines. Write one object on each line, as "
        "`jq -c '.[]'` does."
    )
