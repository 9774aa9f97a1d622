"""Read the flow events of Suricata's EVE log."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from idsbench.readers.arrays import flattened
from idsbench.readers.json_lines import json_tables, lines_of
from idsbench.readers.packing import Content
from idsbench.readers.reading import Part, Reading

SIGN = rb'\s*+\{(?=.*"timestamp" *:)(?=.*"event_type" *:)(?=.*"(?:flow_id|flow|stats|engine|alert)" *:)'
OTHER_EVENT = r'"event_type" *: *"(?:[^f"]|f[^l"]|fl[^o"]|flo[^w"]|flow[^"])'


def _with_marked_flags(table: pa.Table) -> pa.Table:
    """TCP flags are hexadecimal, with nothing to show it."""
    for at, name in enumerate(table.column_names):
        if name.startswith("tcp.tcp_flags") and pa.types.is_string(table[name].type):
            table = table.set_column(at, name, pc.binary_join_element_wise("0x", table[name], ""))
    return table


def eve_parts(content: Content, reading: Reading) -> Iterator[Part]:
    for lines in map(lines_of, content.chunks):
        flows = lines.filter(pc.invert(pc.match_substring_regex(lines, OTHER_EVENT)))
        reading.remark(
            "<count> of Suricata's events are not flows, and were skipped.", len(lines) - len(flows)
        )
        for table in json_tables(content.name, flows, reading.bad_lines):
            yield Part(_with_marked_flags(flattened(table)), sparse=True)
