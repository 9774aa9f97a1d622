"""A table's columns, which stay where they are stored until some of their rows are asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from idsbench.readers.cells import Column, as_numbers, as_text, joined_text
from idsbench.readers.column_types import is_numeric
from idsbench.support.parallel import parallel_map

Selection: TypeAlias = np.ndarray | slice  # Positions, or a run of rows.
# Given a piece's number, rows of it and names: those cells, with a column that has a word there as text.
Fetch: TypeAlias = Callable[[int, Selection, Sequence[str]], dict[str, Column]]
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Columns(Mapping[str, Column]):
    """The rows lie in pieces, one after another. Looking up a name reads that whole column."""

    names: list[str]
    sizes: list[int]  # The rows of each piece.
    fetch: Fetch
    mixed: frozenset[str]  # Those that are text in some piece.
    text: frozenset[str]  # Those that are read as text. In the others, a word is a gap.

    @classmethod
    def of(cls, columns: dict[str, Column]) -> "Columns":
        text = frozenset(name for name, column in columns.items() if not isinstance(column, np.ndarray))
        sizes = [len(next(iter(columns.values())))]
        return cls(
            list(columns), sizes, lambda _, rows, names: {n: columns[n][rows] for n in names}, text, text
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            raise KeyError(name)
        return self.take(ALL, [name])[name]

    @cached_property
    def edges(self) -> np.ndarray:
        """Each piece's first row, and the end."""
        return np.cumsum([0, *self.sizes])

    def span(self, piece: int) -> slice:
        return slice(*self.edges[piece : piece + 2].tolist())

    def only(self, names: Iterable[str]) -> "Columns":
        return replace(self, names=list(names))

    def as_written(self, names: Iterable[str]) -> "Columns":
        """With these columns as text, so that their words are kept."""
        return replace(self, text=self.text | set(names))

    def changed(self, change: Callable[[str, Column], Column]) -> "Columns":
        """With `change` applied to whatever is read of the columns that hold text."""

        def fetch(piece: int, rows: Selection, names: Sequence[str]) -> dict[str, Column]:
            found = self.fetch(piece, rows, names)
            return found | {name: change(name, found[name]) for name in self.mixed & found.keys()}

        return replace(self, fetch=fetch)

    def _by_piece(self, rows: Selection) -> list[tuple[int, Selection]]:
        """Sorted rows as the rows of each piece. No rows at all are none of the first piece."""
        found: list[tuple[int, Selection]]
        if isinstance(rows, slice):
            cuts = self.edges.clip(*rows.indices(self.edges[-1])[:2])
            starts = cuts[:-1] - self.edges[:-1]
            found = [(at, slice(starts[at], starts[at] + n)) for at, n in enumerate(np.diff(cuts)) if n]
        else:
            parts = np.split(rows, np.searchsorted(rows, self.edges[1:-1].astype(rows.dtype)))
            found = [(at, part - self.edges[at]) for at, part in enumerate(parts) if len(part)]
        return found or [(0, slice(0, 0))]

    def piece(self, number: int, rows: Selection = ALL) -> dict[str, Column]:
        """Copies, which do not hold on to the store's memory."""
        return {
            name: as_text(column) if name in self.text else np.require(as_numbers(column)[0], None, "O")
            for name, column in self.fetch(number, rows, self.names).items()
        }

    def take(self, rows: Selection, names: Iterable[str] | None = None) -> dict[str, Column]:
        """These rows, in memory."""
        wanted = self if names is None else self.only(names)
        if isinstance(rows, np.ndarray) and (rows[1:] < rows[:-1]).any():
            distinct, places = np.unique(rows, return_inverse=True)
            return {name: column[places] for name, column in wanted.take(distinct).items()}
        pieces = parallel_map(lambda own: wanted.piece(*own), self._by_piece(rows))
        if len(pieces) == 1:
            return pieces[0]

        def join(name: str) -> Column:
            parts = [piece.pop(name) for piece in pieces]
            return joined_text(parts) if name in self.text else np.concatenate(parts)

        return dict(zip(wanted, parallel_map(join, wanted), strict=True))

    def _numbers(self, name: str, rows: Selection) -> tuple[np.ndarray, int]:
        """A column's numbers in these sorted rows, without gaps; and how many words stand among them."""

        def read(own: tuple[int, Selection]) -> tuple[np.ndarray, int]:
            numbers, words = as_numbers(self.fetch(*own, [name])[name])
            return numbers[~np.isnan(numbers)], words

        numbers, words = zip(*parallel_map(read, self._by_piece(rows)), strict=True)
        return np.concatenate(numbers), sum(words)

    def typed_on(self, rows: Selection) -> "Columns":
        """With each column numeric or text as these sorted rows alone would make it."""
        mixed = [name for name in self if name in self.mixed]
        return replace(self, text=frozenset(n for n in mixed if not is_numeric(*self._numbers(n, rows))))

    def bad_cells(self) -> dict[str, int]:
        """For each numeric column that has words, how many."""
        counts = {name: self._numbers(name, ALL)[1] for name in self if name in self.mixed - self.text}
        return {name: count for name, count in counts.items() if count}
