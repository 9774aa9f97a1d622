"""Join the blocks of several files into one table, which lies in a store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from idsbench.readers.blocks import REPEATS, Block
from idsbench.readers.cells import Column
from idsbench.readers.columns import Columns, Selection
from idsbench.readers.extractors import different_extractors
from idsbench.readers.limits import check_limit
from idsbench.readers.reading import Reading
from idsbench.readers.sources import Source
from idsbench.readers.store import Piece, Store
from idsbench.support import progress
from idsbench.support.errors import UserError, listed
from idsbench.support.parallel import parallel_map

Contents = dict[str, Any]  # What turns a store's pieces into a table, as JSON values.


@dataclass(frozen=True)
class FlowTable:
    columns: Columns
    file_rows: list[int]
    unread: list[str]  # Columns that were not needed.
    bad_cells: dict[str, int]  # For a numeric column, how many words became gaps in it.
    roles: dict[str, str]  # Of the columns that have one.
    extractor: str = ""  # Of the first file.
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [*self.unread, *self.columns]


def _stored_columns(store: Store, contents: Contents) -> Columns:
    pieces, keys = [Piece(*piece) for piece in contents["pieces"]], contents["keys"]

    def fetch(number: int, rows: Selection, names: Sequence[str]) -> dict[str, Column]:
        wanted = {keys[name] for name in names}
        found = store.read(pieces[number], rows, wanted | {REPEATS[key] for key in wanted & REPEATS.keys()})
        count = len(range(pieces[number].rows)[rows]) if isinstance(rows, slice) else len(rows)
        block = Block("", count, {}, found, {}, "", sparse=True)
        return {name: block.column(keys[name]) for name in names}

    sizes = [piece.rows for piece in pieces]
    return Columns(list(keys), sizes, fetch, frozenset(contents["mixed"]), frozenset(contents["text"]))


def stored_table(store: Store, contents: Contents) -> FlowTable:
    return FlowTable(_stored_columns(store, contents), **contents["facts"])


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
    store: Store,
    finish: Callable[[Block], Block] | None = None,
) -> Contents:
    """Store the rows of all files, each block as `finish` leaves it. Columns are matched by name."""
    sources, total, mixed = training + test, [0], set[str]()
    pieces: dict[int, list[Piece]] = {}

    def read(number: int) -> list[Block]:
        """The file's blocks, without their cells."""
        source, blocks, pieces[number] = sources[number], [], []
        for block in (block for block in source.blocks(reading) if block.rows):
            total[0] += block.rows
            check_limit(source.name, "rows", total[0])
            block = finish(block) if finish else block
            pieces[number].append(store.add(block.rows, block.columns))
            mixed.update(key for key, column in block.columns.items() if not isinstance(column, np.ndarray))
            blocks.append(replace(block, columns=dict.fromkeys(block.columns, np.zeros(0))))
        advance(1)
        return blocks

    with progress.task("Reading files", len(sources)) as advance:
        files = parallel_map(read, range(len(sources)))
    deciding = [block for blocks in files[: len(training)] for block in blocks]
    others = [block for blocks in files[len(training) :] for block in blocks]
    for side, blocks in ((training, deciding), (test, others)):
        if side and not blocks:
            raise UserError(" ".join([f"{side[0].name} has no rows.", *reading.remarks()]))
    if empty := [source.name for source, blocks in zip(sources, files, strict=True) if not blocks]:
        reading.remark(f"These files have no rows: {listed(Path(name).name for name in empty)}.")
    if len(extractors := sorted({block.extractor for block in deciding + others} - {""})) > 1:
        reading.remark(different_extractors(*extractors))
    keys = _needed_keys(deciding, others)
    names: dict[str, str] = {}
    roles: dict[str, str] = {}
    for block in deciding:
        names |= {key: name for key, name in block.names.items() if key not in names}
        roles = block.roles | roles
    verbatim = {names[key] for key in keys if reading.is_text(names[key], roles.get(key))}
    contents: Contents = {
        "pieces": [piece for number in range(len(sources)) for piece in pieces[number]],
        "keys": {names[key]: key for key in keys},
        "mixed": [names[key] for key in keys if key in mixed or REPEATS.get(key) in mixed],
        "text": [],
    }
    columns = _stored_columns(store, contents)
    columns = columns.only(name for name in columns if name not in verbatim)
    columns = columns.typed_on(slice(sum(block.rows for block in deciding)))
    facts = {
        "file_rows": [sum(block.rows for block in blocks) for blocks in files],
        "unread": [name for name in names.values() if name not in contents["keys"]],
        "bad_cells": columns.bad_cells(),
        "roles": {names[key]: role for key, role in roles.items()},
        "extractor": deciding[0].extractor,
        "notes": reading.remarks(),
    }
    return contents | {"text": sorted(verbatim | columns.text), "facts": facts}
