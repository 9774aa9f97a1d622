"""Find the tables in a file, folder, glob or archive."""

import glob
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from idsbench.readers.blocks import Block
from idsbench.readers.limits import check_limit
from idsbench.readers.reading import Reading
from idsbench.readers.sources import STANDARD_INPUT, PipeSource, Source, naming
from idsbench.support.errors import UserError, listed

HIDDEN = (".", "__macosx", "~$")
# What describes a release, a BagIt archive or a Parquet folder.
PAPERS = (
    r"(readme|licen[cs]e)(\.(txt|md|rst|html?|pdf))?"
    r"|(bagit|bag-info|fetch|(tag)?manifest-\w+)\.txt|_(common_)?metadata"
)
# A file of such a name is meant to be a table, so it is never skipped for looking like none.
TABLES = r".*\.(csv|tsv|arff|parquet|pq|xlsx|pcap|pcapng)"


class Found(NamedTuple):
    sources: list[Source]
    notes: list[str]


def plain_name(name: str) -> str:
    """In lower case, and without the ending of a compression."""
    return re.sub(r"\.(gz|bz2|xz|zstd?)$", "", name.lower())


def _is_hidden(relative: str) -> bool:
    return any(part.startswith(HIDDEN) for part in PurePosixPath(relative.lower()).parts)


def _members(path: Path) -> list[Source] | None:
    """None for a file that is no archive. A workbook is one only inside."""
    with naming(str(path)), path.open("rb") as stream:
        if stream.read(4) not in (b"PK\3\4", b"PK\5\6"):
            return None
        entries = sorted(zipfile.ZipFile(stream).infolist(), key=lambda entry: entry.filename)
    if any(entry.filename == "[Content_Types].xml" for entry in entries):
        return None
    return [
        Source(path, e.filename, e.file_size) for e in entries if not (e.is_dir() or _is_hidden(e.filename))
    ]


def _files(location: str | Path) -> dict[Path, bool]:
    """Each file, and whether it was named itself."""
    given = Path(location).expanduser()
    matches = [given] if given.exists() else sorted(map(Path, glob.glob(str(given), recursive=True)))  # noqa: PTH207
    if not matches:
        raise UserError(f"{location} does not exist.")
    files: dict[Path, bool] = {}
    for match in matches:
        inside = (p for p in match.rglob("*") if not _is_hidden(p.relative_to(match).as_posix()))
        files |= (
            dict.fromkeys(sorted(filter(Path.is_file, inside)), False) if match.is_dir() else {match: True}
        )
    check_limit(str(location), "files", len(files))
    return files


def _is_wanted(source: Source) -> bool:
    name = plain_name(PurePosixPath(source.name).name)
    return not re.fullmatch(PAPERS, name) and (bool(re.fullmatch(TABLES, name)) or source.holds_flows())


def find_sources(location: str | Path) -> Found:
    """The tables at `location`, in order of name. An archive's member that also lies unpacked counts once."""
    given = Path(location).expanduser()
    if given == STANDARD_INPUT or given.is_fifo() or given.is_char_device():
        return Found([PipeSource(given)], [])
    named: dict[Source, bool] = {}
    for path, is_named in _files(location).items():
        members = _members(path)
        named |= (
            {Source(path, size=path.stat().st_size): is_named}
            if members is None
            else dict.fromkeys(members, False)
        )
    check_limit(str(location), "files", len(named))
    unpacked = {(source.path.name, source.size) for source in named if not source.member}
    found = [s for s in named if not s.member or (PurePosixPath(s.member).name, s.size) not in unpacked]
    # A lone file is read whatever it looks like, so that its reader can say what is wrong with it.
    wanted = {source: named[source] or len(found) == 1 or _is_wanted(source) for source in found}
    sources = [source for source in found if wanted[source]]
    names = listed(source.member or source.path.name for source in found if not wanted[source])
    if not sources:
        raise UserError(f"{location} holds no table of flows" + (f", only {names}." if names else "."))
    check_limit(str(location), "bytes when unpacked", sum(source.size for source in sources))
    return Found(sources, [f"Skipped, as they hold no flows: {names}."] if names else [])


def blocks_of(found: Found, reading: Reading) -> Iterator[Block]:
    for note in found.notes:
        reading.remark(note)
    for source in found.sources:
        yield from source.blocks(reading)
