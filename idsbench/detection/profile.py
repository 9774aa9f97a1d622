"""What the training traffic looked like: to notice drift, and to say what is unusual about a row."""

from dataclasses import dataclass

import numpy as np

from idsbench.rows import Rows

BINS = 10
SAMPLE_ROWS = 20_000
# The customary limit for the population stability index, and the rows it needs to mean anything.
DRIFTED, LEAST_ROWS = 0.25, 300


def _histogram(edges: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.array(
        [np.bincount(np.searchsorted(cuts, v), minlength=BINS) for cuts, v in zip(edges, x.T, strict=True)]
    )


@dataclass(frozen=True)
class Profile:
    edges: np.ndarray  # (input, BINS - 1)
    counts: np.ndarray  # (benign or attack, input, bin)
    typical: np.ndarray  # The benign median of each input.
    spread: np.ndarray

    def histogram(self, x: np.ndarray) -> np.ndarray:
        """Estimated from evenly spaced rows."""
        sample = x[:: max(1, len(x) // 2000)]
        return _histogram(self.edges, sample) * len(x) / max(1, len(sample))

    def instability(self, histogram: np.ndarray) -> np.ndarray:
        """Each input's population stability index, against the closest mix of benign rows and attacks.

        A quiet day, or a day under attack, is then no drift.
        """
        seen = histogram / histogram.sum(axis=1, keepdims=True) + 1e-3
        benign, attack = self.counts / np.maximum(self.counts.sum(axis=2, keepdims=True), 1) + 1e-3
        mixes = [benign + share * (attack - benign) for share in np.linspace(0, 1, 21)]
        return min((((seen - mix) * np.log(seen / mix)).sum(axis=1) for mix in mixes), key=np.sum)


def fit_profile(train: Rows, seed: int) -> Profile:
    sample = train.sample(SAMPLE_ROWS, seed)
    benign = sample.x[sample.y == 0]
    edges = np.quantile(sample.x, np.arange(1, BINS) / BINS, axis=0, method="lower").T
    counts = np.array([_histogram(edges, x) for x in (benign, sample.x[sample.y > 0])])
    spread = benign.std(axis=0, dtype=float) + 0.1 * sample.x.std(axis=0, dtype=float) + 1e-9
    return Profile(edges, counts, np.median(benign, axis=0), spread)
