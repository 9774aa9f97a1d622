"""What every format becomes: blocks of rows, as clean columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from idsbench.readers.arrays import flattened
from idsbench.readers.basic import basic_columns
from idsbench.readers.cells import Column, as_text, filled, interpret, verbatim
from idsbench.readers.extractors import FACTS
from idsbench.readers.limits import check_limit
from idsbench.readers.names import column_key
from idsbench.readers.reading import Part, Reading
from idsbench.readers.times import whole_time
from idsbench.support.parallel import blocks

BLOCK_CELLS = 2**22
REPEATS = {column_key(repeat): column_key(first) for repeat, first in FACTS["repeats"].items()}


@dataclass(frozen=True)
class Block:
    source: str
    rows: int
    names: dict[str, str]  # Every column's name as written, by its key.
    columns: dict[str, Column]  # The needed columns, by key.
    roles: dict[str, str]  # Of the columns that have one, by key.
    extractor: str
    sparse: bool

    def cut(self, most: int) -> Iterator["Block"]:
        for part in blocks(self.rows, most):
            columns = {key: column[part] for key, column in self.columns.items()}
            yield replace(self, rows=part.stop - part.start, columns=columns)

    def has(self, key: str) -> bool:
        return key in self.columns or REPEATS.get(key) in self.columns

    def column(self, key: str) -> Column:
        """All gaps if the block lacks it."""
        found = self.columns.get(key, self.columns.get(REPEATS.get(key, key)))
        return np.full(self.rows, np.nan, np.float32) if found is None else found

    def field(self, role: str) -> Column | None:
        """The first needed column with this role. A date and a clock are joined."""
        found = [column for key, column in self.columns.items() if self.roles.get(key) == role]
        return (
            whole_time(list(map(as_text, found)))
            if found and role == "timestamp"
            else next(iter(found), None)
        )


def clean_block(source: str, part: Part, reading: Reading, keep_empty: bool = False) -> Block:
    table = flattened(part.table)
    check_limit(source, "columns", table.num_columns)
    names, extractor = reading.header(source, table.column_names)
    cells = dict(zip(names, table.columns, strict=True))
    if part.sparse:
        present, gaps = set(map(column_key, names)), pa.chunked_array([pa.nulls(len(table))])
        cells |= {name: gaps for name in extractor.optional if column_key(name) not in present}
    written = {column_key(name): name for name in cells}
    roles = {key: role for key, name in written.items() if (role := extractor.role_of(name))}
    columns = {
        key: verbatim(cells[name])
        if reading.is_text(name, roles.get(key))
        else interpret(source, cells[name], part.decimal)
        for key, name in written.items()
        if reading.is_needed(name, roles.get(key))
    }
    # A row is empty only if its unneeded cells are too.
    occupied = np.full(len(table), keep_empty)
    for key in [*columns, *written]:
        if occupied.all():
            break
        occupied |= filled(columns[key] if key in columns else verbatim(cells[written[key]]))
    if reading.basic:
        for name, column in basic_columns(source, cells, extractor, part.decimal).items():
            written[column_key(name)] = name
            if reading.is_needed(name, None):
                columns.pop(column_key(name), None)
                columns[column_key(name)] = column
    if reading.bad_lines and part.sparse:
        numbers = [
            filled(column) for key, column in columns.items() if not (reading.basic and key == "duration")
        ]
        is_foreign = occupied & ~np.any([np.zeros(len(table), bool), *numbers], axis=0)
        reading.bad_lines.add("it has none of the detector's columns.", int(is_foreign.sum()))
        occupied &= ~is_foreign
    if not occupied.all():
        columns = {key: column[occupied] for key, column in columns.items()}
    return Block(source, int(occupied.sum()), written, columns, roles, extractor.name, part.sparse)
