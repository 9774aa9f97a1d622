"""A table of flows as one CSV or Parquet file."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from idsbench.readers.cells import Column
from idsbench.reporting.tables import spreadsheet_text


def _array(column: Column, for_spreadsheets: bool) -> pa.Array:
    """Gaps are null, and whole numbers have no decimals."""
    if isinstance(column, np.ndarray):
        known = column[~np.isnan(column)]
        is_whole = (abs(known) < 2**63).all() and (known % 1 == 0).all()
        return pa.array(column.astype(float), from_pandas=True).cast(
            pa.int64() if is_whole else pa.float64(), safe=False
        )
    words = [
        spreadsheet_text(word) if for_spreadsheets and word != "-" else word for word in column.categories
    ]
    return pa.array([word or None for word in words], pa.large_string()).take(column.codes)


def write_flows(stream: BinaryIO, columns: dict[str, Column], as_parquet: bool) -> None:
    names = list(columns) if as_parquet else list(map(spreadsheet_text, columns))
    table = pa.table([_array(column, not as_parquet) for column in columns.values()], names=names)
    (parquet.write_table if as_parquet else csv.write_csv)(table, stream)
