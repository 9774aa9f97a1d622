"""Read a pandas data frame."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from idsbench.readers.blocks import BLOCK_CELLS, Block, clean_block
from idsbench.readers.reading import Part, Reading

FRAME = "The data frame"


def frame_blocks(frame: pd.DataFrame, reading: Reading) -> Iterator[Block]:
    """Every row is kept, however empty, so that each keeps its place in the frame."""
    names, step = [str(name) for name in frame.columns], max(1, BLOCK_CELLS // max(1, frame.shape[1]))
    for start in range(0, len(frame), step):
        columns = [cells for _, cells in frame.iloc[start : start + step].items()]
        arrays = [pa.array(cells.astype("str") if cells.dtype == object else cells) for cells in columns]
        yield clean_block(
            FRAME, Part(pa.table(arrays, names=names), reading.decimal), reading, keep_empty=True
        )
