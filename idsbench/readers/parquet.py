"""Read Parquet files."""

import itertools
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

import pyarrow as pa

from idsbench.readers.blocks import BLOCK_CELLS
from idsbench.readers.limits import check_limit
from idsbench.readers.packing import Content
from idsbench.readers.reading import Part, Reading

SIGN = rb"PAR1[\x00-\x08\x0e-\x1f]"


def partition_of(name: str) -> dict[str, str]:
    """The columns that the folders just above a file stand for, as in `label=dos/part-0.parquet`."""
    path = PurePosixPath(name)
    above = reversed(path.parent.parts) if path.suffix.lower() in ("", ".parquet", ".pq") else []
    folders = itertools.takewhile(lambda folder: re.fullmatch(r"[\w %-]+=[^=]*", folder), above)
    pairs = (map(unquote, folder.split("=")) for folder in folders)
    return {key: value.replace("__HIVE_DEFAULT_PARTITION__", "") for key, value in pairs}


def parquet_parts(content: Content, reading: Reading) -> Iterator[Part]:
    from pyarrow import parquet

    with content.as_file() as path, parquet.ParquetFile(path) as file:
        check_limit(content.name, "rows", file.metadata.num_rows)
        check_limit(content.name, "columns", file.metadata.num_columns)
        for batch in file.iter_batches(max(1, BLOCK_CELLS // max(1, file.metadata.num_columns))):
            table = pa.table(batch)
            for key, value in partition_of(content.name).items():
                if key not in table.column_names:
                    table = table.append_column(key, pa.repeat(value, len(table)))
            yield Part(table, reading.decimal)
