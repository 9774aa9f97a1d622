"""The input formats. To add one, write a reader and give it a line here."""

from collections.abc import Callable, Iterator
from typing import Any

from idsbench.readers.blocks import Block, Reading
from idsbench.readers.delimited import delimited_blocks
from idsbench.readers.parquet import parquet_blocks
from idsbench.readers.workbook import workbook_blocks

# From a file's name for messages, its unpacked bytes and how to read them, to blocks of rows.
Reader = Callable[[str, Any, Reading], Iterator[Block]]

# By the name's ending. A file with another ending is read as text if it is named itself.
READERS: dict[str, Reader] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".data", ".arff"], delimited_blocks),
    **dict.fromkeys([".parquet", ".pq"], parquet_blocks),
    ".xlsx": workbook_blocks,
}
