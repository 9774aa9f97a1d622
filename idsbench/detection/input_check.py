"""Notice where new traffic is not what a detector was trained on, in memory that does not grow with it."""

from collections import Counter, defaultdict

import numpy as np

from idsbench.detection.profile import DRIFTED, LEAST_ROWS, Profile
from idsbench.preprocessing.encoder import Encoder
from idsbench.readers.cells import Column, as_text, bad_cells_note, filled
from idsbench.support.errors import listed

EXAMPLES = 3
# A column is reported as empty if training rows would all be gaps less often than this.
CHANCE = 0.05


class InputCheck:
    def __init__(self, encoder: Encoder, profile: Profile) -> None:
        self.encoder, self.profile, self.rows = encoder, profile, 0
        self.bad_cells: Counter[str] = Counter()
        self.unseen: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)
        self._never_filled = {feature.name: feature for feature in encoder.features}
        self._known = {
            feature.name: {"", *feature.categories, *feature.rare}
            for feature in encoder.features
            if feature.categories
        }
        self._histogram = np.zeros(profile.counts.shape[1:])

    def add(self, columns: dict[str, Column], x: np.ndarray, bad_cells: dict[str, int]) -> None:
        """`columns` are a block's features, and `x` its model inputs."""
        self.rows += len(x)
        self.bad_cells += Counter(bad_cells)
        self._histogram += self.profile.histogram(x)
        for name in [name for name in self._never_filled if filled(columns[name]).any()]:
            del self._never_filled[name]
        for name, known in self._known.items():
            text = as_text(columns[name])
            counts = np.bincount(text.codes, minlength=len(text.categories))
            for word, count in zip(text.categories, counts.tolist(), strict=True):
                if count and word not in known:
                    self.unseen[name] += count
                    self._examples[name] = list(dict.fromkeys([*self._examples[name], word]))[:EXAMPLES]

    def empty(self) -> list[str]:
        return [name for name, feature in self._never_filled.items() if feature.gap_share**self.rows < CHANCE]

    def drifted(self) -> dict[str, float]:
        """The features whose distribution has moved far, with their stability index, the worst first."""
        if self.rows < LEAST_ROWS:
            return {}
        owners = self.encoder.owners
        worst = np.zeros(owners.max() + 1)
        np.maximum.at(worst, owners, self.profile.instability(self._histogram)[: len(owners)])
        return {self.encoder.names[at]: float(worst[at]) for at in np.argsort(-worst) if worst[at] > DRIFTED}

    def warnings(self, with_drift: bool = True) -> list[str]:
        found = []
        if empty := self.empty():
            found.append(
                f"EMPTY: no row has a value in {listed(empty)}, which the detector uses. "
                "The scores rest on the other features."
            )
        if self.unseen:
            counted = "; ".join(
                f"{count:,} in {name} ({listed(self._examples[name])})" for name, count in self.unseen.items()
            )
            found.append(f"Of {self.rows:,} rows, some have categories unseen in training: {counted}.")
        if self.bad_cells:
            found.append(bad_cells_note(self.bad_cells))
        if with_drift and (drifted := self.drifted()):
            worst = ", ".join(f"{name} ({index:.2f})" for name, index in list(drifted.items())[:5])
            found.append(
                f"DRIFT: {len(drifted)} of {len(self.encoder.names)} features are far from the "
                f"training data, so error rates may differ from the run's. By stability index: {worst}. "
                "`idsbench calibrate` sets the thresholds on this network's own benign traffic."
            )
        return found
