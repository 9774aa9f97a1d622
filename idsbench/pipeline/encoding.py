"""Any rows of a dataset as model inputs, read from where they are stored."""

from collections.abc import Callable

import numpy as np

from idsbench.preprocessing.encoder import Encoder
from idsbench.preprocessing.window import Pasts, Window, per_input
from idsbench.readers.cells import Column, as_numbers
from idsbench.readers.columns import Columns
from idsbench.readers.extractors import usual_role
from idsbench.support.parallel import blocks

CHUNK_CELLS = 2**24
# Given an encoder of some of the features, and sorted rows: their inputs.
Encode = Callable[[Encoder, np.ndarray], np.ndarray]


def chunks(rows: int, width: int) -> list[slice]:
    return blocks(rows, max(1, CHUNK_CELLS // width))


def encoding(columns: Columns, fitted: Encoder, window: Window | None, series: np.ndarray) -> Encode:
    """A protocol's name and its number mean the same, whichever of them the training rows had."""
    protocols = {feature.name: feature for feature in fitted.features if usual_role(feature.name) == "proto"}
    written = columns.as_written(columns.mixed & protocols.keys())
    pasts = Pasts(series, window.length) if window else None

    def respelt(name: str, column: Column) -> Column:
        if name not in protocols:
            return column
        column = protocols[name].read(column)
        return column if protocols[name].categories else as_numbers(column)[0]

    def plain(encoder: Encoder, rows: np.ndarray) -> np.ndarray:
        taken = written.take(rows, encoder.names)
        return encoder.transform({name: respelt(name, column) for name, column in taken.items()})

    def encode(encoder: Encoder, rows: np.ndarray) -> np.ndarray:
        out = np.empty((len(rows), len(per_input(encoder.owners, window))), np.float32)
        for chunk in chunks(*out.shape):
            if window and pasts:
                needed = pasts.with_pasts(rows[chunk])
                own = np.searchsorted(needed, rows[chunk])
                out[chunk] = window.expand(plain(encoder, needed), series[needed], own)
            else:
                out[chunk] = plain(encoder, rows[chunk])
        return out

    return encode
