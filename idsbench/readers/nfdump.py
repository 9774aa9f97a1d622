"""Read `nfdump -o csv`, without the summary that closes it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from idsbench.readers.delimited import delimited_parts
from idsbench.readers.packing import Content
from idsbench.readers.reading import Part, Reading

SIGN = rb"\s*+(?:ts,te,td,sa,da,|firstSeen,)"
SUMMARY = re.compile(
    rb"\n(?:Summary|flows,bytes,packets,.*|[\d.]++(?:,[\d.]++){5}|No match\w+ flows)(?=\r?\n)"
)


def nfdump_parts(content: Content, reading: Reading) -> Iterator[Part]:
    texts = (SUMMARY.sub(b"\n", b"\n" + text)[1:] for text in content.chunks)
    return delimited_parts(replace(content, chunks=texts), reading)
