"""Tell a quoted cell that runs over several lines from a stray quote, which would swallow the rows after it.

Whoever sends traffic writes its user agents and URIs, so a quote that opens and never closes is ordinary.
"""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from idsbench.readers.bad_lines import BadLines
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


def _mended(
    name: str, text: bytes, layout: Layout, first_line: int, is_last: bool, bad: BadLines | None
) -> tuple[bytes, bytes]:
    """Whole rows with each stray quote made a plain character, and the rest, which needs more lines."""
    quote, separator = layout.quote.encode(), layout.separator.encode()
    whole_cells = re.compile(_cells_on_one_line(layout, "*+").encode())
    plain_cell = re.compile(rb"[^%b\r\n]*+" % separator)
    quoted_cell = re.compile(rb"%b(?:[^%b]|%b%b)*+%b[^%b\r\n]*+" % (*[quote] * 5, separator))
    changes: list[tuple[int, int, bytes]] = []  # A span, and what takes its place.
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
            changes.append((*stray.span(), quote + stray[0].replace(quote, 2 * quote) + quote))
            position = stray.end()
            continue
        inside = LINE.finditer(text, own_line.end(), closed.end() if closed else len(text))
        if any(_looks_like_a_row(line[0], layout) for line in inside) or (is_last and not closed):
            error = _never_closed(name, first_line + text.count(b"\n", 0, opened), own_line[0])
            if not bad:
                raise error
            bad.add(str(error))
            changes = [
                *(change for change in changes if change[0] < row_start),
                (row_start, own_line.end(), b""),
            ]
            position = own_line.end()
        elif closed:
            position = closed.end()
        else:
            end = row_start
            break

    pieces, done = [], 0
    for start, stop, replacement in (change for change in changes if change[0] < end):
        pieces += [text[done:start], replacement]
        done = stop
    return b"".join([*pieces, text[done:end]]), text[end:]


def whole_rows(
    name: str, texts: Iterator[bytes], layout: Layout, first_line: int, bad: BadLines | None = None
) -> Iterator[bytes]:
    """From text that is cut at line ends to text that is cut between rows, with no row hidden in a cell."""
    pattern, rest = f"^{_cells_on_one_line(layout, '*')}$", b""
    for arrived in texts:
        text, rest = rest + arrived, b""
        if layout.quote.encode() in text and not pc.match_substring_regex(pa.scalar(text), pattern).as_py():
            text, rest = _mended(name, text, layout, first_line, False, bad)
        first_line += text.count(b"\n")
        check_limit(f"{name}, in the quoted cell at line {first_line:,},", "bytes in one line", len(rest))
        yield text
    if rest:
        yield _mended(name, rest, layout, first_line, True, bad)[0]
