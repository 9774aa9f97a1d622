"""Find the tables in a file, folder, glob or archive."""

import glob
import gzip
import hashlib
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
import pyarrow as pa

from idsbench.readers.blocks import Block, Reading
from idsbench.readers.delimited import delimited_blocks
from idsbench.readers.formats import READERS
from idsbench.readers.frame import FRAME, frame_blocks
from idsbench.readers.limits import check_limit
from idsbench.support.errors import UserError
from idsbench.support.parallel import parallel_map

NOT_DATA = (".", "__macosx", "~$", "readme", "license", "licence")


@dataclass(frozen=True)
class Source:
    path: Path
    member: str = ""  # Its name inside the zip archive at `path`.
    size: int = 0

    @property
    def name(self) -> str:
        return (self.path / self.member.lstrip("/")).as_posix()

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    @contextmanager
    def open(self) -> Iterator[Any]:
        """The unpacked bytes. Whatever goes wrong while they are read is reported with the file's name."""
        with _naming(self.name), ExitStack() as stack:
            stream: Any = stack.enter_context(self.path.open("rb"))
            if self.member:
                stream = stack.enter_context(zipfile.ZipFile(stream).open(self.member))
            yield gzip.GzipFile(fileobj=stream) if self.name.lower().endswith(".gz") else stream

    def checksum(self) -> str:
        """The SHA-256 of the file on disk."""
        with _naming(str(self.path)), self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def blocks(self, reading: Reading) -> Iterator[Block]:
        with self.open() as stream:
            yield from READERS.get(self.suffix, delimited_blocks)(self.name, stream, reading)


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


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, zipfile.BadZipFile, gzip.BadGzipFile, pa.ArrowException) as error:
        raise UserError(f"{name} is truncated, damaged or not what its name says: {error}") from error
    except (OSError, RuntimeError) as error:  # zipfile raises the latter for encrypted members.
        raise UserError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _suffix(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def _wanted(relative: str, suffixes: Collection[str]) -> bool:
    hidden = any(part.startswith(NOT_DATA) for part in PurePosixPath(relative.lower()).parts)
    return _suffix(relative) in suffixes and not hidden


def _members(path: Path) -> list[Source]:
    if path.suffix.lower() != ".zip":
        return [Source(path, size=path.stat().st_size)]
    with _naming(str(path)), zipfile.ZipFile(path) as archive:
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
    return [Source(path, e.filename, e.file_size) for e in entries if _wanted(e.filename, READERS)]


def find_sources(location: str | Path) -> list[Source]:
    """The tables at `location`, in order of name. An archive's member that also lies unpacked counts once."""
    given = Path(location).expanduser()
    matches = [given] if given.exists() else sorted(map(Path, glob.glob(str(given), recursive=True)))  # noqa: PTH207
    if not matches:
        raise UserError(f"{location} does not exist.")
    files: list[Path] = []
    for match in matches:
        inside = (p for p in match.rglob("*") if _wanted(p.relative_to(match).as_posix(), {*READERS, ".zip"}))
        files += sorted(filter(Path.is_file, inside)) if match.is_dir() else [match]
    sources = [source for path in dict.fromkeys(files) for source in _members(path)]
    unpacked = {(source.path.name, source.size) for source in sources if not source.member}
    sources = [s for s in sources if not s.member or (PurePosixPath(s.member).name, s.size) not in unpacked]
    if not sources:
        raise UserError(f"{location} holds no table: no CSV, TSV, ARFF, Parquet or xlsx file.")
    check_limit(str(location), "files", len(sources))
    check_limit(str(location), "bytes when unpacked", sum(source.size for source in sources))
    return sources


def checksums(sources: list[Source]) -> dict[Path, str]:
    files = {source.path: source for source in sources}
    return dict(zip(files, parallel_map(lambda source: source.checksum(), files.values()), strict=True))
