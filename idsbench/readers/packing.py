"""Bytes as they come from a file or a pipe, unpacked if they are compressed."""

import bz2
import gzip
import io
import itertools
import lzma
import os
import re
import select
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import pyarrow as pa

from idsbench.readers.limits import LIMITS, check_limit

BLOCK_BYTES = 2**24
SIGN_BYTES = 10
GATHERING_SECONDS = 0.25
COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}


@dataclass(frozen=True)
class Content:
    """What a reader is given. For a format of text, the chunks are whole lines of UTF-8."""

    name: str
    chunks: Iterator[bytes]
    path: Path | None = None  # Where the same bytes lie, if they do.

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """For formats that cannot be read from start to end."""
        if self.path:
            yield self.path
            return
        with NamedTemporaryFile(prefix="idsbench-") as file:
            file.writelines(limited(self.name, self.chunks))
            file.flush()
            yield Path(file.name)


def stored_chunks(stream: Any, size: int | None = None) -> Iterator[bytes]:
    return iter(lambda: stream.read(size or BLOCK_BYTES), b"")


def arriving_chunks(descriptor: int, size: int = BLOCK_BYTES) -> Iterator[bytes]:
    """Whatever has arrived, as soon as the writer pauses, or after a moment if it never does."""
    while chunk := bytearray(os.read(descriptor, size)):
        end = time.monotonic() + GATHERING_SECONDS
        while len(chunk) < size and time.monotonic() < end and select.select([descriptor], [], [], 0.002)[0]:
            if not (more := os.read(descriptor, min(size - len(chunk), 2**20))):
                break
            chunk += more
        yield bytes(chunk)


def limited(name: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    total = 0
    for chunk in chunks:
        total += len(chunk)
        check_limit(name, "bytes when unpacked", total)
        yield chunk


def peek(chunks: Iterator[bytes], is_enough: Callable[[bytes], object]) -> tuple[bytes, Iterator[bytes]]:
    """The opening bytes, and all the chunks again."""
    opening = b""
    for chunk in chunks:
        opening += chunk
        if len(opening) >= LIMITS["bytes in one line"] or is_enough(opening):
            break
    return opening, itertools.chain(iter([opening]), chunks)


class _Stream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(rest))
        buffer[:count], self._rest = rest[:count], rest[count:]
        return count


def unpacked(content: Content, size: int | None = None) -> tuple[bytes, Content]:
    """The first bytes and the content, unpacked in chunks of `size` if it is compressed."""
    opening, chunks = peek(content.chunks, lambda opening: len(opening) >= SIGN_BYTES)
    for sign, opener in COMPRESSIONS.items():
        if re.match(sign, opening):
            inner = stored_chunks(opener(io.BufferedReader(_Stream(chunks))), size)
            opening, chunks = peek(inner, lambda opening: len(opening) >= SIGN_BYTES)
            return opening[:SIGN_BYTES], Content(content.name, chunks)
    return opening[:SIGN_BYTES], Content(content.name, chunks, content.path)
