"""Read the one table of an xlsx workbook."""

import csv
import io
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any

from idsbench.readers.blocks import Block, Reading
from idsbench.readers.delimited import text_blocks
from idsbench.readers.limits import check_limit
from idsbench.support.errors import UserError, listed


def _sheet_as_text(name: str, stream: Any) -> bytes:
    from python_calamine import CalamineError, CalamineWorkbook

    entries = zipfile.ZipFile(stream).infolist()
    check_limit(name, "bytes in a workbook when unpacked", sum(entry.file_size for entry in entries))
    stream.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(stream)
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


def workbook_blocks(name: str, stream: Any, reading: Reading) -> Iterator[Block]:
    return text_blocks(name, [_sheet_as_text(name, stream)], reading)
