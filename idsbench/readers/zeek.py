"""Read Zeek's tab-separated logs. Its JSON logs are JSON lines."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from idsbench.readers.delimited import parse
from idsbench.readers.layout import Layout
from idsbench.readers.names import distinct_names
from idsbench.readers.packing import Content
from idsbench.readers.reading import Part, Reading
from idsbench.support.errors import UserError

SIGN = rb"(?:\s|#.*+)*?#(?:separator |fields\t)"
# Its other logs, of DNS queries and the like, lie in the same folder as conn.log.
OTHER_LOG = rb"(?:#.*+\s++)*?#fields\t(?!.*\bconn_state\b)"
OTHER_JSON_LOG = rb'\{"(?:ts|_path)":(?!.*"conn_state")'
HEADER_LINE = re.compile(rb"\n#([^\r\n]*+)")
IOT_23_SEPARATOR = b"   "  # Before the two labels that it adds.


def _with_json_truths(table: pa.Table, types: list[str]) -> pa.Table:
    for at, (kind, cells) in enumerate(zip(types, table.columns, strict=False)):
        if kind == "bool" and pa.types.is_string(cells.type):
            places = pc.index_in(cells, pa.array(["T", "F"]))
            table = table.set_column(at, table.column_names[at], pa.array(["true", "false"]).take(places))
    return table


def zeek_parts(content: Content, reading: Reading) -> Iterator[Part]:
    """Logs that were joined may each have their own fields."""
    name, header, spaced = content.name, {"empty_field": ["(empty)"], "unset_field": ["-"]}, False
    for text in content.chunks:
        for at, piece in enumerate(HEADER_LINE.split(b"\n" + text)):
            if at % 2:
                spaced = IOT_23_SEPARATOR in piece if piece.startswith(b"fields") else spaced
                key, *values = piece.replace(IOT_23_SEPARATOR, b"\t").decode().split("\t")
                header[key] = values or [""]
            elif piece.strip():
                if "fields" not in header:
                    raise UserError(
                        f"{name} has rows before a tab-separated #fields line, which names Zeek's columns."
                    )
                piece = piece.replace(IOT_23_SEPARATOR, b"\t") if spaced else piece
                for mark in {header["empty_field"][0], header["unset_field"][0]} - {"-", ""}:
                    piece = piece.replace(b"\t" + mark.encode(), b"\t-")
                layout = Layout(distinct_names(header["fields"]), "\t", "", ".", 0)
                for table in parse(name, piece, layout, reading):
                    yield Part(_with_json_truths(table, header.get("types", [])))
