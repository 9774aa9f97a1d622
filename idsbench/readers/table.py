"""Join the blocks of several files into one table in memory."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from idsbench.readers.blocks import Block, Reading
from idsbench.readers.cells import Column, as_numbers, filled, joined_text
from idsbench.readers.column_types import is_numeric, words_in
from idsbench.readers.limits import check_limit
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

    @property
    def names(self) -> list[str]:
        return [*self.unread, *self.columns]


def _join(parts: list[Column], deciding: int) -> tuple[Column, pd.Categorical | None]:
    """The column and its words among numbers. The first `deciding` parts say whether it is numeric."""
    numbers, bad = zip(*map(as_numbers, parts), strict=True)
    if words := sum(bad[:deciding]):
        cells = sum(int(filled(part).sum()) for part in parts[:deciding])
        if not is_numeric(words, cells):
            return joined_text(parts), None
    return np.concatenate(numbers), joined_text(list(map(words_in, parts))) if any(bad) else None


def _check_columns(first: Block, other: Block) -> None:
    for has, lacks in ((first, other), (other, first)):
        if missing := [has.names[key] for key in has.columns if key not in lacks.columns]:
            raise UserError(
                f"{lacks.source} lacks columns that {has.source} has: {listed(missing)}. "
                "Leave them out with dataset.drop, or choose files of one kind."
            )


def read_table(training: list[Source], test: list[Source], reading: Reading) -> FlowTable:
    """The rows of all files in order. Columns are matched by name, and ordered as in the first file."""
    counts: list[int] = []

    def read(source: Source) -> list[Block]:
        blocks = []
        for block in source.blocks(reading):
            counts.append(block.rows)
            check_limit(source.name, "rows", sum(counts))
            blocks.append(block)
        if not any(block.rows for block in blocks):
            raise UserError(f"{source.name} has no rows.")
        advance(1)
        return blocks

    with progress.task("Reading files", len(training + test)) as advance:
        files = parallel_map(read, training + test)
    first, deciding = files[0][0], sum(map(len, files[: len(training)]))
    for blocks in files:
        _check_columns(first, blocks[0])

    def join(key: str) -> tuple[Column, pd.Categorical | None]:
        parts = [block.columns.pop(key) for blocks in files for block in blocks]
        return (joined_text(parts), None) if reading.is_text(first.names[key]) else _join(parts, deciding)

    keys = list(first.columns)
    joined = dict(zip((first.names[key] for key in keys), parallel_map(join, keys), strict=True))
    return FlowTable(
        {name: column for name, (column, _) in joined.items()},
        [sum(block.rows for block in blocks) for blocks in files],
        [name for name in first.names.values() if name not in joined],
        {name: words for name, (_, words) in joined.items() if words is not None},
    )
