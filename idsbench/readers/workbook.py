"""Read the one table of an xlsx workbook."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from idsbench.readers.delimited import delimited_parts
from idsbench.readers.limits import check_limit
from idsbench.readers.packing import Content, stored_chunks
from idsbench.readers.reading import Part, Reading
from idsbench.support.errors import UserError, listed

SIGN = rb"PK\x03\x04"
FILLED_CELL = re.compile(rb'<(?:\w++:)?c (?:[^>]*? )?r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*+>')
# A sheet is read as a rectangle, which may be this large, or ten times its filled cells.
EMPTY_CELLS = 2**20


def _check_extent(name: str, archive: zipfile.ZipFile, sheet: str) -> None:
    filled, width, height, rest = 0, 0, 0, b""
    for chunk in stored_chunks(archive.open(sheet)):
        whole, _, rest = (rest + chunk).rpartition(b">")
        places = FILLED_CELL.findall(whole + b">")
        for letters in {letters for letters, _ in places}:
            width = max(width, sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1])))
        filled, height = filled + len(places), max([height, *(int(row) for _, row in places)])
    if width * height > max(EMPTY_CELLS, 10 * filled):
        raise UserError(
            f"{name} has a cell far from its table: {filled:,} cells reach column {width:,} and row "
            f"{height:,}. Delete it."
        )


def _sheet_as_text(name: str, path: Path) -> bytes:
    from python_calamine import CalamineError, CalamineWorkbook

    with zipfile.ZipFile(path) as archive:
        check_limit(
            name, "bytes in a workbook when unpacked", sum(each.file_size for each in archive.infolist())
        )
        for member in archive.namelist():
            if "worksheets/" in member.lower() and member.lower().endswith(".xml"):
                _check_extent(name, archive, member)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        sheets = [
            sheet
            for sheet in map(partial(book.get_sheet_by_name, load_merged_cells=False), book.sheet_names)
            if sheet.width > 1
        ]
    except CalamineError as error:
        raise UserError(f"{name} is not a readable workbook: {error}") from error
    if len(sheets) > 1:
        raise UserError(f"{name} has tables on several sheets ({listed(s.name for s in sheets)}). Keep one.")
    text = io.StringIO()
    for sheet in sheets:
        # A workbook stores whole numbers as floats.
        rows = (
            [int(c) if isinstance(c, float) and c.is_integer() else c for c in row]
            for row in sheet.to_python()
        )
        csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def workbook_parts(content: Content, reading: Reading) -> Iterator[Part]:
    with content.as_file() as path:
        text = _sheet_as_text(content.name, path)
    return delimited_parts(replace(content, chunks=iter([text])), reading)
