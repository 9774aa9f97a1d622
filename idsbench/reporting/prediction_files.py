"""Predictions as CSV or Parquet."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from idsbench.reporting.tables import spreadsheet_text


def predictions_file(predictions: pd.DataFrame, notes: list[str]) -> dict[str, bytes]:
    """A run's test predictions. Its caveats travel in the file's metadata."""
    marked = predictions.copy(deep=False)
    marked.attrs["notes"] = notes
    return {"predictions.parquet": marked.to_parquet(index=False)}


@contextmanager
def prediction_writer(stream: BinaryIO, as_parquet: bool) -> Iterator[Callable[[pd.DataFrame], None]]:
    writer: Any = None

    def write(frame: pd.DataFrame) -> None:
        nonlocal writer
        if not as_parquet:
            names = frame["predicted"].unique()
            frame = frame.replace(
                {"predicted": {name: safe for name in names if (safe := spreadsheet_text(name)) != name}}
            )
        table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
        if writer is None:
            writer = stack.enter_context(
                (parquet.ParquetWriter if as_parquet else csv.CSVWriter)(stream, table.schema)
            )
        writer.write_table(table)
        stream.flush()

    with ExitStack() as stack:
        yield write
