"""Read AWS VPC flow logs: version 2's fields, or those that a header names."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from idsbench.readers.cells import verbatim
from idsbench.readers.delimited import parse, without_headers
from idsbench.readers.layout import Layout
from idsbench.readers.names import distinct_names
from idsbench.readers.packing import Content
from idsbench.readers.reading import Part, Reading

# An export from CloudWatch puts its own time first.
RECORD = rb"\s*+(\d{4}-\S++ )?2 (?:\d{12}|unknown) \S++ "
SIGN = RECORD + rb"|\s*+(?=[\w -]*\bsrcaddr\b)(?=[\w -]*\bdstaddr\b)[\w -]++\r?\n"
VERSION_2 = (
    "version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action "
    "log-status"
)


def vpc_parts(content: Content, reading: Reading) -> Iterator[Part]:
    opening = next(content.chunks).lstrip()
    if record := re.match(RECORD, opening):
        names = ["exported"] * bool(record[1]) + VERSION_2.split()
    else:
        header, _, opening = opening.partition(b"\n")
        names = header.decode().split()
    layout = Layout(distinct_names(names), " ", "", ".", 0)
    texts = itertools.chain([opening], content.chunks)
    for parsed in (table for text in texts for table in parse(content.name, text, layout, reading)):
        table = without_headers(content.name, parsed)
        if "log-status" in names:
            is_flow = ~np.asarray(verbatim(table["log-status"]).isin(["NODATA", "SKIPDATA"]))
            reading.remark(
                "<count> VPC records say NODATA or SKIPDATA, and were skipped.", int((~is_flow).sum())
            )
            table = table.filter(is_flow)
        yield Part(table)
