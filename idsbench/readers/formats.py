"""The input formats, each known by how it opens. To add one, write a reader and give it a line here."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from idsbench.readers import arff, argus, capture, json_lines, nfdump, parquet, suricata, vpc, workbook, zeek
from idsbench.readers.bad_lines import BadLines, salvaged
from idsbench.readers.blocks import Block, clean_block
from idsbench.readers.delimited import delimited_parts
from idsbench.readers.layout import looks_like_a_table
from idsbench.readers.lines import whole_lines
from idsbench.readers.packing import Content, peek
from idsbench.readers.reading import Part, Reading

OPENING_BYTES = 2**16
ONLY_COMMENTS = re.compile(rb"(?:\s|[%#](?!fields\t).*+)*+\Z")


class Format(NamedTuple):
    sign: bytes  # A regular expression for its first bytes.
    read: Callable[[Content, Reading], Iterator[Part]]
    holds_flows: bool = True  # If not, such a file in a folder is skipped.


# A workbook opens as any zip archive does, so in a folder only its name shows it to be one.
BINARY = [
    Format(parquet.SIGN, parquet.parquet_parts),
    Format(workbook.SIGN, workbook.workbook_parts, holds_flows=False),
    Format(capture.SIGN, capture.capture_parts),
]
TEXT = [
    Format(zeek.OTHER_LOG, zeek.zeek_parts, holds_flows=False),
    Format(zeek.SIGN, zeek.zeek_parts),
    Format(suricata.SIGN, suricata.eve_parts),
    Format(zeek.OTHER_JSON_LOG, json_lines.json_parts, holds_flows=False),
    Format(json_lines.SIGN, json_lines.json_parts),
    Format(json_lines.DOCUMENT, json_lines.refuse_document, holds_flows=False),
    Format(arff.SIGN, arff.arff_parts),
    Format(vpc.SIGN, vpc.vpc_parts),
    Format(argus.SIGN, argus.argus_parts),
    Format(nfdump.SIGN, nfdump.nfdump_parts),
]


def recognised(first_bytes: bytes, content: Content, bad: BadLines | None = None) -> tuple[Format, Content]:
    """The format of unpacked content, and the content as its reader takes it."""
    for candidate in BINARY:
        if re.match(candidate.sign, first_bytes, re.DOTALL):
            return candidate, content
    lines = whole_lines(content.name, content.chunks, bad)
    opening, texts = peek(lines, lambda text: not ONLY_COMMENTS.match(text))
    opening = opening[:OPENING_BYTES] + b"\n" if b"\n" in opening[:OPENING_BYTES] else opening[: 2**20]
    found = next((candidate for candidate in TEXT if re.match(candidate.sign, opening)), None)
    return found or Format(b"", delimited_parts, looks_like_a_table(opening)), replace(
        content, chunks=texts, path=None
    )


def read_blocks(first_bytes: bytes, content: Content, reading: Reading) -> Iterator[Block]:
    found, content = recognised(first_bytes, content, reading.bad_lines)
    bad = None  # What is wrong with a stream's first rows is wrong with the whole stream.

    def cleaned(part: Part, table: pa.Table) -> Block:
        return clean_block(content.name, replace(part, table=table), reading)

    for part in found.read(content, reading):
        yield from salvaged(part.table, partial(cleaned, part), bad)
        bad = reading.bad_lines
