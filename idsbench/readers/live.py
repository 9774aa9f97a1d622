"""Traffic that is scored as it arrives: a pipe, or a log that grows and is rotated."""

import os
import select
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from idsbench.readers.packing import Content, arriving_chunks, unpacked
from idsbench.readers.sources import STANDARD_INPUT, PipeSource, naming

PAUSE = 0.1
CHUNK_BYTES = 2**22
TAIL_BYTES = 64


class Stopped(Exception):
    """Ends a stream where it is. An end of file would pass a half-written line off as a row."""


def _piped(descriptor: int) -> Iterator[bytes]:
    """Empty while nothing arrives."""
    chunks = arriving_chunks(descriptor, CHUNK_BYTES)
    while True:
        if not select.select([descriptor], [], [], PAUSE)[0]:
            yield b""
        elif chunk := next(chunks, b""):
            yield chunk
        else:
            return


def _followed(path: Path, stack: ExitStack) -> Iterator[bytes]:
    """A log from its start, then each file that takes its name. Empty while nothing is written."""
    files: deque[BinaryIO] = deque([path.open("rb", buffering=0)])
    stack.callback(lambda: [file.close() for file in files])
    tail = b""
    while True:
        # A writer may go on with the old file for a while, so the new one counts once it has content.
        with suppress(FileNotFoundError):
            now = path.stat()
            if now.st_size and not os.path.samestat(now, os.fstat(files[-1].fileno())):
                files.append(path.open("rb", buffering=0))
        file = files[0]
        is_emptied = os.pread(file.fileno(), len(tail), file.tell() - len(tail)) != tail
        if not is_emptied and (chunk := file.read(CHUNK_BYTES)):
            tail = (tail + chunk[-TAIL_BYTES:])[-TAIL_BYTES:]
            yield chunk
        elif is_emptied or len(files) > 1:
            file.seek(0) if is_emptied else files.popleft().close()
            yield b"" if tail.endswith(b"\n") else b"\n"
            tail = b""
        else:
            time.sleep(PAUSE)
            yield b""


@dataclass(frozen=True, kw_only=True)
class LiveSource(PipeSource):
    """`goes_on` is asked before each read, and ten times a second while nothing arrives."""

    follows: bool
    goes_on: Callable[[], bool]

    def _arriving(self, stack: ExitStack) -> Iterator[bytes]:
        if self.follows:
            chunks = _followed(self.path, stack)
        elif self.path == STANDARD_INPUT:
            chunks = _piped(sys.stdin.fileno())
        else:  # Opened in the usual way, a named pipe would wait for its writer, deaf to signals.
            stack.callback(os.close, descriptor := os.open(self.path, os.O_RDONLY | os.O_NONBLOCK))
            chunks = _piped(descriptor)
        while True:
            is_last = not self.goes_on()  # What has arrived by then is still read.
            if (chunk := next(chunks, None)) is None:
                return
            if chunk:
                yield chunk
            if is_last:
                raise Stopped

    @contextmanager
    def open(self, size: int | None = None) -> Iterator[tuple[bytes, Content]]:
        with naming(self.name), ExitStack() as stack:
            yield unpacked(Content(self.name, self._arriving(stack)), size)
