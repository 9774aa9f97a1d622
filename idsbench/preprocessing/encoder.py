"""From a table's columns to a matrix of model inputs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from idsbench.data.duplicates import firsts
from idsbench.preprocessing.scaling import Scale, fit_scale, stretched
from idsbench.preprocessing.settings import Preprocessing
from idsbench.readers.cells import Column, as_text, filled, interpret, text_of
from idsbench.readers.extractors import usual_role
from idsbench.readers.letter_case import in_lower_case
from idsbench.readers.protocol_numbers import respelt
from idsbench.support.parallel import blocks, parallel_map
from idsbench.support.rows import Rows

# A category with fewer training rows says more about those rows than about traffic.
RARE_ROWS = 5
MOST_CATEGORIES = {"ordinal": 1000, "one_hot": 32}
MOST_RARE = 5000


@dataclass(frozen=True)
class Feature:
    name: str
    scale: Scale | None  # None for a one-hot encoding.
    categories: list[str | None] | None = None  # In code order. None stands for all rare and unseen ones.
    # What else the training rows held, so that scoring can tell what is new.
    rare: list[str] = field(default_factory=list)
    gap_share: float = 0.0

    @property
    def width(self) -> int:
        return 1 if self.scale else len(self.categories or [])

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Each known word, by what the reader makes of it. An earlier release kept `0x18` as a word."""
        known = [word for word in (*(self.categories or []), *self.rare) if word]
        read = interpret(self.name, pa.chunked_array([known], pa.string()), ".")
        return dict(zip(read, known, strict=True)) | {word: word for word in known}

    def read(self, column: Column) -> Column:
        """New traffic's column, with letter case and protocols written as the training rows had them."""
        is_protocol = usual_role(self.name) == "proto"
        if self.categories is None:
            return respelt(column, None) if is_protocol and isinstance(column, pd.Categorical) else column
        known = self._spellings
        text = as_text(column if any(word != word.lower() for word in known) else in_lower_case(column))
        text = text_of(text.codes, [known.get(word, word) for word in text.categories])
        return respelt(text, known) if is_protocol else text

    def encode(self, column: Column) -> np.ndarray:
        """An array of (inputs, rows)."""
        values = column if self.categories is None else _codes(as_text(column), self.categories)
        return self.scale.apply(values)[None] if self.scale else np.arange(self.width)[:, None] == values


def _codes(text: pd.Categorical, categories: list[str | None]) -> np.ndarray:
    found = pd.Index(categories, dtype=object).get_indexer(text.categories)
    return np.where(found < 0, categories.index(None), found)[text.codes]


def _ranked(text: pd.Categorical, attack: np.ndarray, most: int) -> list[str | None]:
    """The common categories in order of their smoothed share of attacks, which a single number can carry."""
    counts = np.bincount(text.codes, minlength=len(text.categories))
    attacks = np.bincount(text.codes, attack, len(text.categories))
    common = sorted(
        np.flatnonzero(counts >= RARE_ROWS), key=lambda code: (-counts[code], text.categories[code])
    )[:most]
    hits, sizes = (np.r_[total[common], total.sum() - total[common].sum()] for total in (attacks, counts))
    names = [*text.categories[common], None]
    return [names[place] for place in np.argsort((hits + 10 * attack.mean()) / (sizes + 10), kind="stable")]


@dataclass(frozen=True)
class Encoder:
    features: list[Feature]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def owners(self) -> np.ndarray:
        """For each input, the position of its feature."""
        return np.repeat(np.arange(len(self.features)), [feature.width for feature in self.features])

    @property
    def categorical(self) -> np.ndarray:
        return np.array([feature.categories is not None for feature in self.features])[self.owners]

    def only(self, kept: Iterable[bool]) -> "Encoder":
        return Encoder([feature for feature, keep in zip(self.features, kept, strict=True) if keep])

    def transform(self, columns: Mapping[str, Column], rows: np.ndarray | None = None) -> np.ndarray:
        """Of the given rows, or of all."""
        count = len(columns[self.features[0].name] if rows is None else rows)
        out = np.empty((count, len(self.owners)), np.float32)

        def fill(block: slice) -> None:
            own = block if rows is None else rows[block]
            out[block] = np.vstack(
                [feature.encode(columns[feature.name][own]) for feature in self.features]
            ).T

        parallel_map(fill, blocks(count, 2**14))
        return out


def _stretched(
    encoder: Encoder, columns: Mapping[str, Column], rows: np.ndarray, y: np.ndarray, seed: int
) -> Encoder:
    from idsbench.preprocessing.stretching import split_gains, stretching_rows

    drawn = stretching_rows(y, seed)
    x = encoder.transform(columns, rows[drawn])
    gains = split_gains(Rows(x, y[drawn]), seed)
    return Encoder(
        [
            replace(feature, scale=stretched(feature.scale, x[:, at], gains[at]))
            if feature.scale
            else feature
            for feature, at in zip(encoder.features, firsts(encoder.owners), strict=True)
        ]
    )


def fit_encoder(
    columns: Mapping[str, Column], rows: np.ndarray, y: np.ndarray, settings: Preprocessing, seed: int = 0
) -> Encoder:
    """Fit on the given rows alone. `y` holds their classes."""
    attack = y > 0

    def fit(name: str) -> Feature:
        column = columns[name][rows]
        gap_share = 1 - float(filled(column).mean())
        if isinstance(column, np.ndarray):
            return Feature(name, fit_scale(column, settings.name), gap_share=gap_share)
        categories = _ranked(column, attack, MOST_CATEGORIES[settings.encoding])
        scale = (
            fit_scale(_codes(column, categories), settings.name) if settings.encoding == "ordinal" else None
        )
        rare = sorted(set(column.unique()) - set(categories))[:MOST_RARE]
        return Feature(name, scale, categories, rare, gap_share)

    encoder = Encoder(parallel_map(fit, columns))
    return _stretched(encoder, columns, rows, y, seed) if settings.name == "stretched" else encoder
