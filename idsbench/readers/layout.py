"""Work out a text table's separator, column names and first data line from its opening lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa

from idsbench.readers.cells import NUMBER, decimal_mark
from idsbench.readers.limits import check_limit
from idsbench.readers.names import distinct_names
from idsbench.support.errors import UserError

SAMPLE_LINES = 200
# In order of preference: a file of semicolons and decimal commas splits evenly at both.
SEPARATORS = "\t;|,"
QUOTED_CELL = re.compile(rb'(?<=[\t;|,])"(?:[^"]|"")*+(?:"(?![^\t;|,\n])|\Z)')


@dataclass(frozen=True)
class Layout:
    names: list[str]
    separator: str
    quote: str  # Empty where the format has none.
    decimal: str | None
    start: int  # Where the data begins.


def _split(lines: Sequence[bytes], separator: str, quote: str = '"') -> list[list[str]]:
    try:
        return [
            next(csv.reader([line.decode(errors="replace")], delimiter=separator, quotechar=quote), [])
            for line in lines
        ]
    except csv.Error:
        return []


def _evenness(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows share the commonest width above one, and that width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _mark(name: str, rows: list[list[str]], separator: str) -> str | None:
    """Semicolons are the custom where points mark thousands, and commas where they mark decimals."""
    cells = pa.array([cell for row in rows for cell in row], pa.string())
    return decimal_mark(name, cells, {";": 1, ",": None}.get(separator, 30))


def _worded_lines(text: bytes) -> list[re.Match]:
    found = re.finditer(rb"[^\r\n]+", text)
    return list(islice((line for line in found if line[0].strip(SEPARATORS.encode() + b' "')), SAMPLE_LINES))


def _sample(text: bytes) -> tuple[list[re.Match], str, list[list[str]]]:
    """The first lines that hold anything, the separator that splits them most evenly, and their cells."""
    lines = _worded_lines(text)
    bare = [line[0] for line in _worded_lines(QUOTED_CELL.sub(b"x", b"\n".join(line[0] for line in lines)))]
    separator = max(SEPARATORS, key=lambda separator: _evenness(_split(bare, separator))[0])
    return lines, separator, _split([line[0] for line in lines], separator)


def looks_like_a_table(opening: bytes) -> bool:
    """Whether most lines have the same number of cells, which is not so in prose or a program's log."""
    rows = _sample(opening)[2]
    count, width = _evenness(rows)
    return b"\0" not in opening and count >= max(2, 0.7 * len(rows)) and (width > 2 or count > 10)


def find_layout(name: str, text: bytes, unnamed: Sequence[str], decimal: str | None) -> Layout | None:
    """None where the text shows no table yet. A table without a header takes the names in `unnamed`."""
    if b"\0" in text[:65536]:
        raise UserError(f"{name} is not a table: it holds binary data.")
    lines, separator, rows = _sample(text)
    width = _evenness(rows)[1]
    check_limit(name, "columns", width)
    # A title is narrower than the table, or padded with empty cells.
    top = next((at for at, row in enumerate(rows) if len(row) == width < 2 * sum(map(bool, row))), None)
    if top is None or width < 2:
        return None
    numbers = [cell.strip() for cell in rows[top] if re.match(NUMBER, cell.strip().replace(",", "."))]
    counting = len(numbers) > 2 and numbers == [str(int(numbers[0] != "0") + n) for n in range(len(numbers))]
    if counting or 3 * len(numbers) < width:
        if top + 1 == len(rows):
            return None
        names, start = distinct_names(rows[top]), lines[top].end()
    elif len(unnamed) >= width:
        names, start = list(unnamed[:width]), lines[top].start()
    else:
        raise UserError(
            f"{name} has no header row to name its {width} columns. Add one, or set dataset.columns."
        )
    return Layout(names, separator, '"', decimal or _mark(name, rows[top:], separator), start)
