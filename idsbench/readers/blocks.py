"""What every reader yields: blocks of rows, as clean columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from idsbench.readers.cells import Column, filled, interpret, verbatim
from idsbench.readers.names import column_key, distinct_names
from idsbench.support.parallel import blocks

BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class Reading:
    """How to read a file. The two functions are asked about each column's name."""

    is_text: Callable[[str], bool]
    is_needed: Callable[[str], bool]
    unnamed: Sequence[str] = ()
    decimal: str | None = None


@dataclass(frozen=True)
class Block:
    source: str
    rows: int
    names: dict[str, str]  # Every column's name as written, by its key.
    columns: dict[str, Column]  # The needed columns, by key.

    def cut(self, most: int) -> Iterator["Block"]:
        for part in blocks(self.rows, most):
            columns = {key: column[part] for key, column in self.columns.items()}
            yield Block(self.source, part.stop - part.start, self.names, columns)


def clean_block(
    source: str, table: pa.Table, decimal: str | None, reading: Reading, keep_empty: bool = False
) -> Block:
    names = distinct_names(table.column_names)
    columns = {
        column_key(name): verbatim(cells) if reading.is_text(name) else interpret(source, cells, decimal)
        for name, cells in zip(names, table.columns, strict=True)
        if reading.is_needed(name)
    }
    # A row is empty only if its unneeded cells are too.
    occupied = np.full(len(table), keep_empty)
    for name, cells in zip(names, table.columns, strict=True):
        if occupied.all():
            break
        column = columns.get(column_key(name))
        occupied |= filled(verbatim(cells) if column is None else column)
    if not occupied.all():
        columns = {key: column[occupied] for key, column in columns.items()}
    return Block(source, int(occupied.sum()), {column_key(name): name for name in names}, columns)
