"""Read Parquet files."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from idsbench.readers.blocks import BLOCK_CELLS, Block, Reading, clean_block
from idsbench.readers.limits import check_limit


def parquet_blocks(name: str, stream: Any, reading: Reading) -> Iterator[Block]:
    from pyarrow import parquet

    file = parquet.ParquetFile(stream)
    check_limit(name, "rows", file.metadata.num_rows)
    check_limit(name, "columns", file.metadata.num_columns)
    for batch in file.iter_batches(max(1, BLOCK_CELLS // max(1, file.metadata.num_columns))):
        yield clean_block(name, pa.table(batch), reading.decimal, reading)
