"""Tell a quoted cell that runs over several lines from a stray quote, which would swallow the rows after it.

Whoever sends traffic writes its user agents and URIs, so a quote that opens and never closes is ordinary.
"""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from idsbench.readers.cells import NUMBER
from idsbench.readers.layout import Layout
from idsbench.readers.limits import check_limit
from idsbench.support.errors import UserError

LINE = re.compile(rb"[^\r\n]+")


def _cells_on_one_line(layout: Layout, repeat: str) -> str:
    """The pattern of a run of whole cells. `repeat` is `*`, or `*+` where the engine could backtrack."""
    quote, ends = layout.quote, layout.separator + r"\r\n"
    quoted = rf"{quote}(?:[^{quote}\r\n]|{quote}{quote}){repeat}{quote}"
    return rf"(?:(?:{quoted})?(?:[^{quote}{ends}][^{ends}]{repeat})?[{ends}]){repeat}"


def _looks_like_a_row(line: bytes, layout: Layout) -> bool:
    cells = line.decode().split(layout.separator)
    numbers = (re.match(NUMBER, cell.strip(layout.quote + " ").replace(",", ".")) for cell in cells)
    return len(cells) >= len(layout.names) and any(numbers)


def _line_start(text: bytes, start: int, end: int) -> int:
    """Where the last line that begins between `start` and `end` begins, or 0."""
    return max(text.rfind(b"\n", start, end), text.rfind(b"\r", start, end)) + 1


def _never_closed(name: str, line: int, opening: bytes) -> UserError:
    return UserError(
        f"{name}, line {line:,}: a quote opens at {opening[:40].decode(errors='replace')!r} and would "
        "swallow the rows after it. Close it, or remove it."
    )


def _mended(name: str, text: bytes, layout: Layout, first_line: int, is_last: bool) -> tuple[bytes, bytes]:
    """Whole rows with each stray quote made a plain character, and the rest, which needs more lines."""
    quote, separator = layout.quote.encode(), layout.separator.encode()
    whole_cells = re.compile(_cells_on_one_line(layout, "*+").encode())
    plain_cell = re.compile(rb"[^%b\r\n]*+" % separator)
    quoted_cell = re.compile(rb"%b(?:[^%b]|%b%b)*+%b[^%b\r\n]*+" % (*[quote] * 5, separator))
    strays: list[tuple[int, int]] = []
    position, row_start, end = 0, 0, len(text)
    while (cells := whole_cells.match(text, position)) and (opened := cells.end()) < len(text):
        row_start = _line_start(text, position, opened) or row_start
        closed = quoted_cell.match(text, opened)
        lines = LINE.finditer(text, opened)
        own_line, next_line = next(lines), next(lines, None)
        is_whole = text.count(separator, row_start, own_line.end()) >= len(layout.names) - 1
        if is_whole and (_looks_like_a_row(next_line[0], layout) if next_line else is_last):
            stray = plain_cell.match(text, opened)
            assert stray
            strays.append(stray.span())
            position = stray.end()
            continue
        if not closed and not is_last:
            end = row_start
            break
        inside = LINE.finditer(text, own_line.end(), closed.end() if closed else 0)
        if not closed or any(_looks_like_a_row(line[0], layout) for line in inside):
            raise _never_closed(name, first_line + text.count(b"\n", 0, opened), own_line[0])
        position = closed.end()

    pieces, done = [], 0
    for start, stop in (span for span in strays if span[0] < end):
        pieces += [text[done:start], quote, text[start:stop].replace(quote, 2 * quote), quote]
        done = stop
    return b"".join([*pieces, text[done:end]]), text[end:]


def whole_rows(name: str, texts: Iterator[bytes], layout: Layout, first_line: int) -> Iterator[bytes]:
    """From text that is cut at line ends to text that is cut between rows, with no row hidden in a cell."""
    pattern, rest = f"^{_cells_on_one_line(layout, '*')}$", b""
    for arrived in texts:
        text, rest = rest + arrived, b""
        if layout.quote.encode() in text and not pc.match_substring_regex(pa.scalar(text), pattern).as_py():
            text, rest = _mended(name, text, layout, first_line, is_last=False)
        first_line += text.count(b"\n")
        check_limit(f"{name}, in the quoted cell at line {first_line:,},", "bytes in one line", len(rest))
        yield text
    if rest:
        yield _mended(name, rest, layout, first_line, is_last=True)[0]
