"""Predictions as CSV or Parquet."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from idsbench.reporting.tables import spreadsheet_text

GROUP_ROWS = 100_000


def write_predictions(stream: BinaryIO, predictions: pd.DataFrame, notes: list[str]) -> None:
    """A run's test predictions. Its caveats travel in the file's metadata."""
    marked = predictions.copy(deep=False)
    marked.attrs["notes"] = notes
    marked.to_parquet(stream, index=False)


def holds_scores(path: Path) -> bool:
    """Whether the file has the columns that `predict` writes, and no others."""
    with path.open("rb") as stream:
        header = stream.readline(2**20)
    try:
        is_parquet = header.startswith(b"PAR1")
        names = parquet.read_schema(path).names if is_parquet else csv.read_csv(BytesIO(header)).column_names
    except (pa.ArrowException, UnicodeError):
        return False
    return names[:2] == ["row", "predicted"] and all(
        name.startswith("p_") or name == "novelty" for name in names[2:]
    )


@contextmanager
def prediction_writer(stream: BinaryIO, as_parquet: bool) -> Iterator[Callable[[pd.DataFrame], None]]:
    """CSV is flushed at once. Parquet waits for a whole row group, since each costs memory until the end."""
    writer: Any = None
    waiting: list[pa.Table] = []

    def flush() -> None:
        if waiting:
            writer.write_table(pa.concat_tables(waiting))
            waiting.clear()
            stream.flush()

    def write(frame: pd.DataFrame) -> None:
        nonlocal writer
        if not as_parquet:
            names = frame["predicted"].unique()
            frame = frame.replace(
                {"predicted": {name: safe for name in names if (safe := spreadsheet_text(name)) != name}}
            )
        table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
        if writer is None:
            kind = (
                partial(parquet.ParquetWriter, use_dictionary=["predicted"]) if as_parquet else csv.CSVWriter
            )
            writer = stack.enter_context(kind(stream, table.schema))
            stack.callback(flush)
        waiting.append(table)
        if not as_parquet or sum(map(len, waiting)) >= GROUP_ROWS:
            flush()
        elif len(waiting) > 100:
            waiting[:] = [pa.concat_tables(waiting).combine_chunks()]

    with ExitStack() as stack:
        yield write
