"""Which files hold a dataset's training rows and its test rows."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from idsbench.data.description import Description
from idsbench.data.fetch import default_folder, fetch, is_present
from idsbench.readers.finding import find_sources, plain_name
from idsbench.readers.parquet import partition_of
from idsbench.readers.sources import FrameSource, Source, checksums
from idsbench.support.errors import UserError, listed


@dataclass(frozen=True)
class Files:
    training: list[Source]
    test: list[Source]
    sha256: dict[Path, str]
    notes: list[str]

    @property
    def names(self) -> list[str]:
        return [source.name for source in self.training + self.test]

    def identity(self) -> list[list[tuple]]:
        """The same wherever the files lie."""
        return [
            [(self.sha256[source.path], source.member, *partition_of(source.name).items()) for source in role]
            for role in (self.training, self.test)
        ]

    def facts(self, rows: list[int], releases: dict[str, str]) -> list[dict]:
        """What a result records of each file."""
        return [
            {
                "name": source.member or Path(source.name).name,
                "role": "training" if position < len(self.training) else "test",
                "rows": rows[position],
                "sha256": self.sha256[source.path],
                "release": releases.get(self.sha256[source.path]),
            }
            for position, source in enumerate(self.training + self.test)
        ]


def _matching(sources: list[Source], patterns: list[str]) -> list[Source]:
    """The files of the first pattern that matches any, so that a release in two formats is read once."""
    for pattern in patterns:
        found = [s for s in sources if fnmatchcase("/" + plain_name(s.name), f"*/{pattern.lower()}")]
        if found:
            return found
    return []


def _lines(source: Source) -> int:
    with source.open() as (_, content):
        return sum(chunk.count(b"\n") for chunk in content.chunks)


def _location(description: Description) -> str | Path:
    if description.path:
        return description.path
    if description.name == "file":
        raise UserError("dataset=file needs dataset.path: a file, folder, glob or archive.")
    folder = default_folder(description.name)
    if not is_present(description):
        fetch(description, folder)
    return folder


def _stored(location: str | Path, notes: list[str]) -> list[Source]:
    found = find_sources(location)
    notes += found.notes
    return [source.stored() for source in found.sources]


def _beside_frame(description: Description, with_test: bool, frame: pd.DataFrame) -> Files:
    if description.path or description.simulated_flows:
        raise UserError(
            "data= takes the place of the training files. Leave out dataset.path and dataset=demo."
        )
    training: list[Source] = [FrameSource(frame=frame)]
    notes: list[str] = []
    test = _stored(description.test_path, notes) if description.test_path and with_test else []
    return Files(training, test, checksums(training + test), notes)


def locate(description: Description, with_test: bool, frame: pd.DataFrame | None = None) -> Files:
    """Test files are left unread unless `with_test`. A `frame` holds the training rows."""
    if frame is not None:
        return _beside_frame(description, with_test, frame)
    if description.simulated_flows:
        if description.path or description.test_path:
            raise UserError(
                "dataset=demo is simulated and reads no file. For your own data, add dataset=file."
            )
        return Files([], [], {}, [])
    location, notes = _location(description), list[str]()
    training = sources = _stored(location, notes)
    test = []
    if len(sources) > 1:
        training = _matching(sources, description.files or ["*"])
        test = [source for source in _matching(sources, description.test_files) if source not in training]
    if not training:
        raise UserError(f"{location} holds none of {description.name}'s files: {listed(description.files)}.")
    if description.test_path:
        test = _stored(description.test_path, notes)
        others = [
            s for s in training if not any(s.member == t.member and s.path.samefile(t.path) for t in test)
        ]
        if not others:
            raise UserError("dataset.test_path names the training data. Give other rows, or leave it out.")
        training = others
    if (
        description.larger_file_trains
        and len(training) == len(test) == 1
        and _lines(test[0]) > _lines(training[0])
    ):
        training, test = test, training
        notes.append(
            "The two files' names are swapped: the larger file is the training set, and is used as such."
        )
    if with_test and description.test_files and not test:
        names = listed(Path(source.name).name for source in training)
        notes.append(f"No test file is here, so the rows of {names} are split.")
    if test and not with_test:
        notes.append("The test file is not used under this protocol.")
        test = []
    return Files(training, test, checksums(training + test), notes)
