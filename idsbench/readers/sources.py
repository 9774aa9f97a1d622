"""Where rows come from: a file, a member of an archive, a pipe or a data frame."""

import hashlib
import lzma
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

import pandas as pd
import pyarrow as pa

from idsbench.readers.blocks import Block
from idsbench.readers.formats import OPENING_BYTES, read_blocks, recognised
from idsbench.readers.frame import FRAME, frame_blocks
from idsbench.readers.packing import Content, arriving_chunks, limited, stored_chunks, unpacked
from idsbench.readers.reading import Reading
from idsbench.support.errors import UserError
from idsbench.support.parallel import parallel_map

STANDARD_INPUT = Path("-")


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Whatever goes wrong while a file is read is reported with its name."""
    try:
        yield
    except MemoryError:  # Arrow's is one of its own errors too.
        raise
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException) as error:
        raise UserError(f"{name} is truncated or damaged: {error}") from error
    except (OSError, RuntimeError) as error:  # zipfile raises the latter for encrypted members.
        if isinstance(error, OSError) and error.errno is None:  # From gzip, bzip2 or zstd, not the system.
            raise UserError(f"{name} is truncated or damaged: {error}") from error
        raise UserError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}") from error


@dataclass(frozen=True)
class Source:
    path: Path
    member: str = ""  # Its name inside the zip archive at `path`.
    size: int = 0

    @property
    def name(self) -> str:
        return (self.path / self.member.lstrip("/")).as_posix()

    @contextmanager
    def open(self, size: int | None = None) -> Iterator[tuple[bytes, Content]]:
        """The first bytes and the content, unpacked, in chunks of `size`."""
        with naming(self.name), ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
            if self.member:
                stream = stack.enter_context(zipfile.ZipFile(stream).open(self.member))
            stored = Content(self.name, stored_chunks(stream, size), None if self.member else self.path)
            first_bytes, content = unpacked(stored, size)
            yield first_bytes, replace(content, chunks=limited(self.name, content.chunks))

    def holds_flows(self) -> bool:
        """As far as its opening shows."""
        with self.open(OPENING_BYTES) as opened:
            try:
                return recognised(*opened)[0].holds_flows
            except UserError:  # No line ends.
                return False

    def checksum(self) -> str:
        """The SHA-256 of the file on disk."""
        with naming(str(self.path)), self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def blocks(self, reading: Reading) -> Iterator[Block]:
        with self.open() as opened:
            yield from read_blocks(*opened, reading)

    def stored(self) -> "Source":
        """The same rows, where they can be read more than once."""
        return self


class PipeSource(Source):
    """Standard input or a named pipe, read as it arrives."""

    @property
    def name(self) -> str:
        return "Standard input" if self.path == STANDARD_INPUT else super().name

    def _chunks(self) -> Iterator[bytes]:
        with ExitStack() as stack:
            stream = sys.stdin if self.path == STANDARD_INPUT else stack.enter_context(self.path.open("rb"))
            yield from arriving_chunks(stream.fileno())

    @contextmanager
    def open(self, size: int | None = None) -> Iterator[tuple[bytes, Content]]:
        with naming(self.name):
            yield unpacked(Content(self.name, self._chunks()), size)

    def stored(self) -> Source:
        copy = NamedTemporaryFile(prefix="idsbench-")  # noqa: SIM115  (It lasts as long as the source.)
        copy.writelines(limited(self.name, self._chunks()))
        copy.flush()
        return _CopiedSource(Path(copy.name), copy=copy, original=self.name)


@dataclass(frozen=True, kw_only=True)
class _CopiedSource(Source):
    copy: object
    original: str

    @property
    def name(self) -> str:
        return self.original


@dataclass(frozen=True, kw_only=True)
class FrameSource(Source):
    """A data frame in place of a file."""

    frame: pd.DataFrame = field(compare=False)
    path: Path = Path(FRAME)

    def blocks(self, reading: Reading) -> Iterator[Block]:
        return frame_blocks(self.frame, reading)

    def checksum(self) -> str:
        cells = pd.util.hash_pandas_object(self.frame, index=False).to_numpy()
        return hashlib.sha256(repr(list(self.frame.columns)).encode() + cells.tobytes()).hexdigest()


def checksums(sources: list[Source]) -> dict[Path, str]:
    files = {source.path: source for source in sources}
    return dict(zip(files, parallel_map(lambda source: source.checksum(), files.values()), strict=True))
