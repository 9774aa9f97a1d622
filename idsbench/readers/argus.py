"""Read Argus's flows, as `ra -c ,` writes them with any separator."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from idsbench.readers.cells import verbatim
from idsbench.readers.delimited import delimited_parts
from idsbench.readers.packing import Content
from idsbench.readers.reading import Part, Reading

SIGN = rb"\s*+(?=.*\bSrcAddr\b)(?=.*\bProto\b)"


def argus_parts(content: Content, reading: Reading) -> Iterator[Part]:
    for part in delimited_parts(content, reading):
        if "Proto" in part.table.column_names:
            flows = part.table.filter(pa.array(verbatim(part.table["Proto"]) != "man"))
            reading.remark(
                "<count> of Argus's records are about itself, and were skipped.", len(part.table) - len(flows)
            )
            part = replace(part, table=flows)
        yield part
