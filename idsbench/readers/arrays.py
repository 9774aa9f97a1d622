"""Arrow's nested and binary types as plain columns."""

import json
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc


def plain_text(value: Any) -> str | None:
    """A list is joined by commas, as Zeek writes one. Bytes that are not UTF-8 are written as escapes."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | tuple):
        return ",".join(plain_text(item) or "" for item in value)
    return json.dumps(value, default=str)


def _plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if pa.types.is_list(cells.type) and pa.types.is_string(cells.type.value_type):
        return pc.binary_join(cells, ",")
    is_bytes = "binary" in str(cells.type) or isinstance(cells.type, pa.BaseExtensionType)
    if is_bytes or pa.types.is_nested(cells.type):
        return pa.chunked_array([pa.array(map(plain_text, cells.to_pylist()), pa.string())])
    return cells


def flattened(table: pa.Table) -> pa.Table:
    """A struct's fields become columns, named `outer.inner`."""
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return pa.table(list(map(_plain, table.columns)), names=table.column_names)
