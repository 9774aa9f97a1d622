"""A table, and its forms for a spreadsheet and Markdown. In each of them, text stays text."""

import csv
import io
import re
from dataclasses import dataclass, replace

from idsbench.evaluation.metrics import METRICS


@dataclass(frozen=True)
class Number:
    value: float | None
    pattern: str = "{:.2%}"
    margin: float | None = None
    is_best: bool = False

    def __str__(self) -> str:
        if self.value is None:
            return "–"
        margin = (
            ""
            if self.margin is None
            else " ± " + self.pattern.replace("+", "").format(self.margin).rstrip("%")
        )
        return self.pattern.format(self.value) + margin


Cell = str | Number


def count(value: float | None) -> Number:
    return Number(value, "{:,.0f}")


def seconds(value: float | None) -> Number:
    return Number(value, "{:,.2f}")


def measure(metric: str, value: float | None, margin: float | None = None) -> Number:
    return Number(value, METRICS[metric].pattern, margin)


def with_best(cells: list[Number], lower_is_better: bool = False) -> list[Number]:
    """The best is marked, with any that is printed alike. Among equals none is."""
    shown = {str(replace(cell, margin=None)): cell.value for cell in cells if cell.value is not None}
    if len(shown) < 2:
        return cells
    best = (min if lower_is_better else max)(shown, key=shown.__getitem__)
    return [replace(cell, is_best=str(replace(cell, margin=None)) == best) for cell in cells]


@dataclass(frozen=True)
class Table:
    name: str  # For its file.
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""
    caption: str = ""  # For a paper, where the title would not do.

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(row[at], Number) for row in self.rows) for at in range(len(self.columns))]


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking the text for a formula."""
    return (
        "'" + text
        if re.match(r"\s*[=+\-@]|[\t\r]", text) and not re.fullmatch(r"[-+]?[\d.]+", text)
        else text
    )


def as_csv(table: Table, remarks: list[str]) -> bytes:
    """Numbers are unrounded, with margins in columns of their own. `remarks` fill a last column."""
    margins = [
        any(isinstance(cell, Number) and cell.margin is not None for cell in cells)
        for cells in zip(*table.rows, strict=True)
    ]
    header = [
        name
        for title, wide in zip(table.columns, margins, strict=False)
        for name in [title, f"{title} margin"][: 1 + wide]
    ]
    lines: list[list] = [[*map(spreadsheet_text, header), *["caveat"] * bool(remarks)]]
    for row in table.rows:
        pairs = [
            (spreadsheet_text(cell), None) if isinstance(cell, str) else (cell.value, cell.margin)
            for cell in row
        ]
        cells = [part for pair, wide in zip(pairs, margins, strict=True) for part in pair[: 1 + wide]]
        lines.append(cells + ["; ".join(remarks)] * bool(remarks))
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue().encode()


def markdown_text(text: object) -> str:
    return re.sub(r"[\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(str(text).split()))


def as_markdown(table: Table) -> str:
    rule = ["---:" if numeric else "---" for numeric in table.numeric]
    lines = [map(markdown_text, table.columns), rule, *(map(markdown_text, row) for row in table.rows)]
    grid = "\n".join("| " + " | ".join(line) + " |" for line in lines)
    return f"### {markdown_text(table.title)}\n\n{grid}\n\n{markdown_text(table.note)}".rstrip() + "\n"
