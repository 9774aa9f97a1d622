"""Read pcap and pcapng. nfstream turns the packets into flows, in a process of its own."""

import mmap
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

import pyarrow as pa
import pyarrow.compute as pc

from idsbench.readers.delimited import parse
from idsbench.readers.layout import Layout
from idsbench.readers.lines import whole_lines
from idsbench.readers.packing import BLOCK_BYTES, Content, stored_chunks
from idsbench.readers.reading import Part, Reading
from idsbench.support.errors import UserError

OPPOSITE = {"src": "dst", "dst": "src"}
PCAPNG = b"\n\r\r\n"
SIGN = rb"(?:\xd4\xc3|\x4d\x3c)\xb2\xa1|\xa1\xb2(?:\xc3\xd4|\x3c\x4d)|\n\r\r\n.{4}(?:\x1a\x2b|\x4d\x3c)"


def whole_bytes(capture: mmap.mmap) -> int:
    """Where the last whole record ends. nfstream would stop at a broken one and say nothing."""
    if capture[:4] == PCAPNG:
        is_big, position, length_at, overhead, least = capture[8] == 0x1A, 0, 4, 0, 12
    else:
        is_big, position, length_at, overhead, least = capture[0] == 0xA1, 24, 8, 16, 16
    read_length, size = struct.Struct(">I" if is_big else "<I").unpack_from, len(capture)
    while position + least <= size:
        length = overhead + read_length(capture, position + length_at)[0]
        if length < least or position + length > size:
            break
        position += length
    return min(position, size)


def _from_originators(flows: pa.Table) -> pa.Table:
    """nfstream's source sent the first packet that it saw. If that is a SYN-ACK, the other side began."""
    answers = pc.and_(
        pc.greater(flows["src2dst_syn_packets"], 0),
        pc.equal(flows["src2dst_ack_packets"], flows["src2dst_packets"]),
    )
    opposites = {name: re.sub("src|dst", lambda side: OPPOSITE[side[0]], name) for name in flows.column_names}
    return pa.table(
        {name: pc.if_else(answers, flows[other], flows[name]) for name, other in opposites.items()}
    )


def _flows(name: str, path: Path, reading: Reading) -> Iterator[Part]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("metering.py")), str(path.absolute())]
    with (
        TemporaryFile() as complaints,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=complaints
        ) as meter,
    ):
        assert meter.stdout
        layout = Layout(meter.stdout.readline().decode().strip().split(","), ",", "", ".", 0)
        for text in whole_lines(name, stored_chunks(meter.stdout, BLOCK_BYTES // 8)):
            yield from (Part(_from_originators(flows)) for flows in parse(name, text, layout, reading))
        if meter.wait():
            complaints.seek(0)
            cause = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise UserError(f"{name} is a capture that nfstream cannot read: {cause}")


def capture_parts(content: Content, reading: Reading) -> Iterator[Part]:
    if not find_spec("nfstream"):
        raise UserError(
            f"{content.name} is a packet capture, which needs the extra idsbench[pcap]. "
            "Run: pip install 'nfstream>=6.6'"
        )
    with ExitStack() as stack:
        path = stack.enter_context(content.as_file())
        file = stack.enter_context(path.open("rb"))
        capture = stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        if (end := whole_bytes(capture)) < len(capture):
            reading.remark(
                f"{content.name} is cut off or damaged after {end:,} of its {len(capture):,} bytes. "
                "Its flows are those of the whole packets before that."
            )
            whole = (capture[start : min(start + BLOCK_BYTES, end)] for start in range(0, end, BLOCK_BYTES))
            path = stack.enter_context(Content(content.name, whole).as_file())
        yield from _flows(content.name, path, reading)
