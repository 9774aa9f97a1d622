"""A table as a LaTeX float that is legible on a two-column page. It needs only the booktabs package.

Nothing is scaled down. A wide table spans both columns, and a wider one is cut into stacked pieces.
"""

import re
import textwrap

from idsbench.reporting.tables import Cell, Number, Table

# In characters at \footnotesize, for the narrowest of the usual layouts.
COLUMN, PAGE, TEXT, GAP = 54, 116, 34, 1.5
LINES = 48
ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"±": r"$\pm$", "–": "--", "→": r"$\rightarrow$"}
)


def latex_text(text: object) -> str:
    return " ".join(str(text).split()).translate(ESCAPES)


def _lines(cell: Cell, width: int) -> list[str]:
    return textwrap.wrap(" ".join(str(cell).split()), width) or [""]


def _cell(cell: Cell, width: int, side: str, anchor: str) -> str:
    text, *more = map(latex_text, _lines(cell, width))
    if more:
        return (
            rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}" + r"\\".join([text, *more]) + r"\end{tabular}"
        )
    return rf"\textbf{{{text}}}" if isinstance(cell, Number) and cell.is_best else text


def _length(text: str) -> int:
    """A capital or a percent sign takes the room of one and a half digits."""
    return len(text) + (len(re.findall("[A-Z%±]", text)) + 1) // 2


def _widths(table: Table) -> list[int]:
    """A heading is wrapped to its column's cells, as far as its words allow."""
    return [
        min(TEXT, max(1, *map(_length, [*heading.split(), *(str(row[at]) for row in table.rows)])))
        for at, heading in enumerate(table.columns)
    ]


def _pieces(widths: list[int]) -> list[list[int]]:
    """The columns of each piece that fits the page. The first column is in all of them."""
    pieces = [[0]]
    for at in range(1, len(widths)):
        if sum(widths[column] + GAP for column in [*pieces[-1], at]) > PAGE:
            pieces.append([0])
        pieces[-1].append(at)
    return pieces


def _grid(table: Table, rows: list[list[Cell]], columns: list[int], widths: list[int]) -> list[str]:
    sides = ["r" if numeric else "l" for numeric in table.numeric]

    def line(cells: list, anchor: str) -> str:
        return " & ".join(_cell(cells[at], widths[at], sides[at], anchor) for at in columns) + r" \\"

    header = [line(table.columns, "b"), r"\midrule"] if any(table.columns) else []
    return [
        rf"\begin{{tabular}}{{{''.join(sides[at] for at in columns)}}}",
        *[r"\toprule", *header, *(line(row, "t") for row in rows), r"\bottomrule"],
        r"\end{tabular}\par\smallskip",
    ]


def as_latex(table: Table, label: str, context: str = "", notes: tuple[str, ...] = ()) -> str:
    """The caption is one sentence, which `context` ends. The notes become comments."""
    widths, floats, height = _widths(table), [list[list[Cell]]()], 0
    pieces = _pieces(widths)
    for row in table.rows:
        own = len(pieces) * max(len(_lines(cell, width)) for cell, width in zip(row, widths, strict=True))
        if floats[-1] and height + own > LINES - 4 * len(pieces):
            floats, height = [*floats, []], 0
        floats[-1].append(row)
        height += own
    kind = "table" if sum(widths) + GAP * len(widths) <= COLUMN else "table*"
    caption = ", ".join(filter(None, [table.caption or table.title, context]))
    lines = [f"% {latex_text(note)}" for note in (*notes, table.note) if note]
    for number, rows in enumerate(floats):
        lines += [
            rf"\begin{{{kind}}}\centering",
            rf"\caption{{{latex_text(caption)}{' (continued)' * bool(number)}.}}",
            rf"\label{{tab:{re.sub(r'[^a-zA-Z0-9]', '-', label)}{f'-{number + 1}' * bool(number)}}}",
            r"\footnotesize\setlength{\tabcolsep}{3pt}",
            *(line for columns in pieces for line in _grid(table, rows, columns, widths)),
            rf"\end{{{kind}}}",
        ]
    return "\n".join(lines) + "\n"
