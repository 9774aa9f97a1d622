"""WiSARD: tuples of thermometer-coded bits address lookup tables that count each class's rows."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from idsbench.models.base import ScoringClassifier
from idsbench.support.parallel import blocks, parallel_map
from idsbench.support.rows import Rows

MOST_TABLES = 256
BLEACHING = 4 ** np.arange(6)


@dataclass(kw_only=True)
class WiSARD(ScoringClassifier):
    """A weightless network: each input becomes `thermometer_bits`, and `address_bits` address a table."""

    thermometer_bits: Annotated[int, Field(ge=1, le=256)] = 32
    address_bits: Annotated[int, Field(ge=1, le=16)] = 14

    def addresses(self, x: np.ndarray) -> np.ndarray:
        """By table and row."""
        bits = np.ascontiguousarray(x.T)[self.inputs_] > self.thresholds_[:, :, None]
        return np.einsum("tbr,b->tr", bits, (1 << np.arange(self.address_bits)).astype(np.uint16))

    def learn_scores(self, train: Rows) -> None:
        levels = np.linspace(0, 1, self.thermometer_bits, endpoint=False)
        thresholds = np.quantile(train.sample(50_000, self.seed).x, levels, axis=0, method="lower")
        tables = min(MOST_TABLES, -(-thresholds.size // self.address_bits))
        bits = np.resize(
            np.random.default_rng(self.seed).permutation(thresholds.size), (tables, self.address_bits)
        )
        self.inputs_, self.thresholds_ = bits % thresholds.shape[1], thresholds.ravel()[bits]
        addresses = np.hstack(
            parallel_map(lambda block: self.addresses(train.x[block]), blocks(len(train), 1024))
        )
        cells = 2**self.address_bits
        # How many bleaching thresholds each count reaches is all that scoring needs.
        self.levels_ = np.empty((tables, cells, self.class_count), np.uint8)
        for table in range(tables):
            counts = np.bincount(addresses[table] + cells * train.y, minlength=cells * self.class_count)
            self.levels_[table] = np.searchsorted(BLEACHING, counts.reshape(-1, cells).T, "right")

    def scores(self, x: np.ndarray) -> np.ndarray:
        """The tables that know the row, for each class. Bleaching, a rising least count, breaks ties."""
        levels = self.levels_[np.arange(len(self.levels_))[:, None], self.addresses(x)]
        return np.sum(
            [(levels > level).sum(axis=0) / (len(levels) + 1.0) ** level for level in range(len(BLEACHING))],
            axis=0,
        )
