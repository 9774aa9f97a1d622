"""A table of flows as one CSV or Parquet file."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from idsbench.readers.cells import Column
from idsbench.readers.columns import Columns
from idsbench.reporting.tables import spreadsheet_text


def _fractional(columns: Columns) -> set[str]:
    """The numeric columns that have more than whole numbers."""
    numeric, found = columns.only(name for name in columns if name not in columns.text), set()
    for piece in range(len(columns.sizes)):
        for name, column in numeric.piece(piece).items():
            known = np.asarray(column)[~np.isnan(column)]
            if not ((abs(known) < 2**63).all() and (known % 1 == 0).all()):
                found.add(name)
    return found


def _array(column: Column, is_fractional: bool, for_spreadsheets: bool) -> pa.Array:
    """Gaps are null, and whole numbers have no decimals."""
    if isinstance(column, np.ndarray):
        kind = pa.float64() if is_fractional else pa.int64()
        return pa.array(column.astype(float), from_pandas=True).cast(kind, safe=False)
    words = [
        spreadsheet_text(word) if for_spreadsheets and word != "-" else word for word in column.categories
    ]
    return pa.array([word or None for word in words], pa.large_string()).take(column.codes)


def write_flows(stream: BinaryIO, columns: Columns, as_parquet: bool) -> None:
    names = list(columns) if as_parquet else list(map(spreadsheet_text, columns))
    fractional = _fractional(columns)

    def table(piece: dict[str, Column]) -> pa.Table:
        return pa.table([_array(piece[n], n in fractional, not as_parquet) for n in columns], names=names)

    schema = table(columns.take(slice(0))).schema
    with (parquet.ParquetWriter if as_parquet else csv.CSVWriter)(stream, schema) as writer:
        for piece in range(len(columns.sizes)):
            writer.write_table(table(columns.piece(piece)))
