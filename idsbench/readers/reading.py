"""How a source is to be read, and what a reader makes of it."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from idsbench.readers.bad_lines import BadLines
from idsbench.readers.extractors import Extractor, extractor_of
from idsbench.readers.names import column_key, distinct_names
from idsbench.support.errors import UserError

_counting = threading.Lock()


@dataclass(frozen=True)
class Part:
    """Consecutive rows, as a format has them."""

    table: pa.Table
    decimal: str | None = "."
    sparse: bool = False  # Whether a column that these rows lack may be in others.


@dataclass(frozen=True)
class Reading:
    """The two functions are asked about each column's name and role."""

    is_text: Callable[[str, str | None], bool]
    is_needed: Callable[[str, str | None], bool]
    unnamed: Sequence[str] = ()
    decimal: str | None = None
    rename: Mapping[str, str] = field(default_factory=dict)
    basic: bool = False
    bad_lines: BadLines | None = None  # Where they are counted, if they are skipped and not refused.
    _remarks: Counter[str] = field(default_factory=Counter)

    def header(self, source: str, written: Iterable[str]) -> tuple[list[str], Extractor]:
        """The columns' names from here on, and who wrote them."""
        rename = {column_key(old): new for old, new in self.rename.items()}
        names = [rename.get(column_key(name), name) for name in distinct_names(written)]
        key, count = max(Counter(map(column_key, names)).items(), key=lambda pair: pair[1], default=("", 0))
        if count > 1:
            raise UserError(f"{source} would have two columns named {key!r}. Rename the other one too.")
        return names, extractor_of(names)

    def text_columns(self, source: str, written: list[str]) -> list[str]:
        """Those that must not be read as numbers."""
        names, extractor = self.header(source, written)
        return [
            old for old, new in zip(written, names, strict=True) if self.is_text(new, extractor.role_of(new))
        ]

    def remark(self, sentence: str, count: int = 1) -> None:
        """Have the user told, once. `<count>` in the sentence becomes the sum of the counts."""
        if count:
            with _counting:
                self._remarks[sentence] += count

    def remarks(self) -> list[str]:
        found = [text.replace("<count>", f"{count:,}") for text, count in sorted(self._remarks.items())]
        if (bad := self.bad_lines) and bad.count:
            found.append(f"{bad.count:,} bad lines were skipped. The last: {bad.latest}")
        return found
