"""Join the blocks of several files into one table in memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from idsbench.readers.blocks import Block
from idsbench.readers.cells import Column, as_numbers, joined_text
from idsbench.readers.column_types import is_numeric, words_in
from idsbench.readers.extractors import different_extractors
from idsbench.readers.limits import check_limit
from idsbench.readers.reading import Reading
from idsbench.readers.sources import Source
from idsbench.support import progress
from idsbench.support.errors import UserError, listed
from idsbench.support.parallel import parallel_map


@dataclass(frozen=True)
class FlowTable:
    columns: dict[str, Column]
    file_rows: list[int]
    unread: list[str]  # Columns that were not needed.
    words: dict[str, pd.Categorical]  # For a numeric column, the words that became gaps in it.
    roles: dict[str, str]  # Of the columns that have one.
    extractor: str = ""  # Of the first file.
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [*self.unread, *self.columns]


def joined_column(parts: list[Column], deciding: int) -> tuple[Column, pd.Categorical | None]:
    """The column and its words among numbers. The first `deciding` parts say whether it is numeric."""
    numbers, bad = zip(*map(as_numbers, parts), strict=True)
    if (words := sum(bad[:deciding])) and not is_numeric(words, np.concatenate(numbers[:deciding])):
        return joined_text(parts), None
    return np.concatenate(numbers), joined_text(list(map(words_in, parts))) if any(bad) else None


def _needed_keys(training: list[Block], test: list[Block]) -> list[str]:
    """The training files' columns, which every file must have. A test file may have others too."""
    first_with: dict[str, Block] = {}
    for block in training:
        first_with |= {key: block for key in block.columns if key not in first_with}
    for block in training + test:
        missing = [key for key in first_with if not block.has(key)]
        if missing and not block.sparse:
            has = first_with[missing[0]]
            raise UserError(
                f"{block.source} lacks columns that {has.source} has: "
                f"{listed(first_with[key].names[key] for key in missing)}. "
                "Leave them out with dataset.drop, or choose files of one kind."
            )
    return list(first_with)


def read_table(
    training: list[Source],
    test: list[Source],
    reading: Reading,
    finish: Callable[[Block], Block] | None = None,
) -> FlowTable:
    """The rows of all files in order, each block as `finish` leaves it. Columns are matched by name."""
    counts: list[int] = []

    def read(source: Source) -> list[Block]:
        blocks = []
        for block in (block for block in source.blocks(reading) if block.rows):
            counts.append(block.rows)
            check_limit(source.name, "rows", sum(counts))
            blocks.append(finish(block) if finish else block)
        advance(1)
        return blocks

    with progress.task("Reading files", len(training + test)) as advance:
        files = parallel_map(read, training + test)
    deciding = [block for blocks in files[: len(training)] for block in blocks]
    others = [block for blocks in files[len(training) :] for block in blocks]
    for sources, blocks in ((training, deciding), (test, others)):
        if sources and not blocks:
            raise UserError(" ".join([f"{sources[0].name} has no rows.", *reading.remarks()]))
    if empty := [source.name for source, blocks in zip(training + test, files, strict=True) if not blocks]:
        reading.remark(f"These files have no rows: {listed(Path(name).name for name in empty)}.")
    if len(extractors := sorted({block.extractor for block in deciding + others} - {""})) > 1:
        reading.remark(different_extractors(*extractors))
    keys = _needed_keys(deciding, others)
    names: dict[str, str] = {}
    roles: dict[str, str] = {}
    for block in deciding:
        names |= {key: name for key, name in block.names.items() if key not in names}
        roles = block.roles | roles
    parts = {key: [block.column(key) for block in deciding + others] for key in keys}
    for block in deciding + others:
        block.columns.clear()

    def join(key: str) -> tuple[Column, pd.Categorical | None]:
        if reading.is_text(names[key], roles.get(key)):
            return joined_text(parts.pop(key)), None
        return joined_column(parts.pop(key), len(deciding))

    joined = dict(zip((names[key] for key in keys), parallel_map(join, keys), strict=True))
    return FlowTable(
        {name: column for name, (column, _) in joined.items()},
        [sum(block.rows for block in blocks) for blocks in files],
        [name for name in names.values() if name not in joined],
        {name: words for name, (_, words) in joined.items() if words is not None},
        {names[key]: role for key, role in roles.items()},
        deciding[0].extractor,
        reading.remarks(),
    )
