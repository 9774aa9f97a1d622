"""Read Weka's ARFF, with its comments, quotes, tabs, sparse rows and weights."""

import csv
import io
import itertools
import re
from collections.abc import Iterator

from idsbench.readers.delimited import parse
from idsbench.readers.layout import Layout
from idsbench.readers.limits import check_limit
from idsbench.readers.names import distinct_names
from idsbench.readers.packing import Content, peek
from idsbench.readers.reading import Part, Reading
from idsbench.support.errors import UserError

SIGN = rb"(?i)(?:\s|%.*+)*+@relation"
DATA = re.compile(rb"(?im)^[ \t]*+@data\b.*+\n")
QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
ATTRIBUTE = re.compile(rf"(?im)^[ \t]*+@attribute\s++({QUOTED}|[^\s{{]++)[ \t]*+(.*)")
CELL = re.compile(
    rf"[ \t]*+((?:\d++ ++)?(?:{QUOTED})|[^,\t%]*+) *+(\t*+ *+,|\t[ \t]*+(?=[^\s%])|\s*+(?:%.*)?$)"
)
ENTRY = re.compile(r"([0-9]{1,9})\s+(.*)")
SPARSE = re.compile(rf"\s*+\{{((?:{QUOTED}|[^}}])*+)\}}(.*)")


def _unquoted(word: str) -> str:
    word = word.strip()
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if re.fullmatch(QUOTED, word) else word


def _cells(line: str) -> list[str]:
    """Still in their quotes."""
    cells, position = [], 0
    while found := CELL.match(line, position):
        cells.append(found[1])
        position = found.end()
        if position == len(line) and not re.fullmatch(r"\s*,", found[2]):
            break
    return cells


def _zero(kind: str) -> str:
    """What a sparse row leaves out: 0, or the first of a nominal attribute's values."""
    values = SPARSE.match(kind)
    return _unquoted(_cells(values[1])[0]) if values else "0"


def _row(name: str, line: str, zeros: list[str], reading: Reading) -> list[str]:
    if sparse := SPARSE.match(line):
        row = zeros.copy()
        for cell in filter(None, _cells(sparse[1].replace("\t", " "))):
            if not (entry := ENTRY.fullmatch(cell)) or int(entry[1]) >= len(row):
                raise UserError(f"{name} has a sparse row with no attribute for {cell[:40]!r}.")
            row[int(entry[1])] = _unquoted(entry[2])
        has_weight = "{" in sparse[2].partition("%")[0]
    else:
        row = list(map(_unquoted, _cells(line)))
        has_weight = len(row) == len(zeros) + 1 and row[-1].startswith("{")
        row = row[:-1] if has_weight else row
    reading.remark("<count> ARFF rows have a weight, which is not used.", has_weight)
    return row


def arff_parts(content: Content, reading: Reading) -> Iterator[Part]:
    name, (opening, texts) = content.name, peek(content.chunks, DATA.search)
    data = DATA.search(opening)
    declared = ATTRIBUTE.findall(opening[: data.start()].decode()) if data else []
    if not data or not declared:
        raise UserError(f"{name} is not a table: ARFF needs @attribute lines, and then @data.")
    check_limit(name, "columns", len(declared))
    layout = Layout(distinct_names(_unquoted(word) for word, _ in declared), ",", '"', ".", 0)
    zeros = [_zero(kind) for _, kind in declared]
    for text in itertools.chain([next(texts)[data.end() :]], texts):
        if any(mark in text for mark in b"%{'\"\t"):
            plain, lines = io.StringIO(), map(bytes.decode, text.splitlines())
            rows = (_row(name, line, zeros, reading) for line in lines if line.partition("%")[0].strip())
            csv.writer(plain).writerows(rows)
            text = plain.getvalue().encode()
        yield from map(Part, parse(name, text, layout, reading))
