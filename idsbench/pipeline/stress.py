"""Two stress checks: wrong labels in training, and attackers who pad or delay their packets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from idsbench.data.dataset import Dataset
from idsbench.readers.basic import BASIC
from idsbench.readers.cells import Column, as_numbers
from idsbench.readers.columns import Selection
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
    basic, stored, is_evading = _meanings(dataset), dataset.columns, np.zeros(len(dataset), bool)
    is_evading[test[dataset.y[test] > 0]] = True
    present = {letters_of(name): name for name in stored}
    roles = (basic.src_packets, basic.src_ip_bytes, basic.src_payload, basic.duration)
    counters = {role: present[letters_of(role)] for role in roles if role and letters_of(role) in present}

    def fetch(piece: int, rows: Selection, names: Sequence[str]) -> dict[str, Column]:
        found = stored.fetch(piece, rows, list({*names, *counters.values()}))
        values = {role: as_numbers(found[name])[0].astype(float) for role, name in counters.items()}
        packets = np.nan_to_num(values[basic.src_packets]) * is_evading[stored.span(piece)][rows]
        room = np.maximum(LARGEST_PACKET * packets - np.nan_to_num(values.get(basic.src_ip_bytes, 0)), 0)
        padding = np.minimum(stress.padding * packets, room)
        waiting = stress.delay * np.maximum(packets - 1, 0) / basic.seconds
        for role, added in zip(roles[1:], (padding, padding, waiting), strict=True):
            if role in counters:
                found[counters[role]] = values[role] + added
        return {name: found[name] for name in names}

    return replace(dataset, columns=replace(stored, fetch=fetch))
