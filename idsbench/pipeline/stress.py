"""Two stress checks: wrong labels in training, and attackers who pad or delay their packets."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from idsbench.data.dataset import Dataset
from idsbench.readers.basic import BASIC
from idsbench.readers.cells import as_numbers
from idsbench.readers.extractors import EXTRACTORS, Basic, letters_of
from idsbench.support.bounds import NonNegative
from idsbench.support.errors import UserError

LARGEST_PACKET = 1500


@dataclass(frozen=True, kw_only=True)
class Stress:
    """The `stress` keys.

    Parameters:
        flipped_labels: The share of training and validation rows that get another class's label.
        padding: Bytes that the side which began a test attack adds to each packet, as far as they fit.
        delay: Seconds that it adds between each two of its packets.
    """

    flipped_labels: Annotated[float, Field(ge=0, le=0.5)] = 0
    padding: Annotated[float, Field(ge=0, le=LARGEST_PACKET)] = 0
    delay: NonNegative = 0

    @property
    def evades(self) -> bool:
        return bool(self.padding or self.delay)


def flipped(y: np.ndarray, train: np.ndarray, validation: np.ndarray, share: float, seed: int) -> np.ndarray:
    """The labels, with a share of each part's changed to another of the training rows' classes."""
    if not share:
        return y
    rng, y, classes = np.random.default_rng([seed, 2]), y.copy(), np.unique(y[train])
    for part in (train, validation):
        rows = rng.choice(part, round(share * len(part)), replace=False)
        steps = rng.integers(1, len(classes), len(rows))
        y[rows] = classes[(np.searchsorted(classes, y[rows]) + steps) % len(classes)]
    return y


def _meanings(dataset: Dataset) -> Basic:
    """Only where no other column would have to change with the counters, or the flows would be impossible."""
    present = set(map(letters_of, dataset.columns))
    for extractor in EXTRACTORS:
        basic = extractor.basic
        is_whole = extractor.name == dataset.extractor and basic and basic.src_payload
        is_basic = not extractor.name and present <= set(map(letters_of, BASIC))
        if basic and (is_whole or is_basic) and letters_of(basic.src_packets) in present:
            return basic
    raise UserError(
        "stress.padding and stress.delay need to know how each feature would change. They do for Zeek's "
        "columns, and with dataset.features=basic."
    )


def evading(dataset: Dataset, test: np.ndarray, stress: Stress) -> Dataset:
    """The dataset with the attacks among the `test` rows padded and delayed. Nothing is taken from a flow."""
    basic, rows = _meanings(dataset), test[dataset.y[test] > 0]
    names, columns = {letters_of(name): name for name in dataset.columns}, dict(dataset.columns)

    def values(column: str) -> np.ndarray:
        name = names.get(letters_of(column))
        return as_numbers(columns[name])[0].astype(float) if name else np.zeros(len(dataset))

    packets = np.nan_to_num(values(basic.src_packets)[rows])
    room = np.maximum(LARGEST_PACKET * packets - np.nan_to_num(values(basic.src_ip_bytes)[rows]), 0)
    padding = np.minimum(stress.padding * packets, room)
    waiting = stress.delay * np.maximum(packets - 1, 0) / basic.seconds
    for column, added in {
        basic.src_ip_bytes: padding,
        basic.src_payload: padding,
        basic.duration: waiting,
    }.items():
        if column and (name := names.get(letters_of(column))):
            changed = values(column)
            changed[rows] += added
            columns[name] = changed
    return replace(dataset, columns=columns)
