"""What the training traffic looked like: to notice drift, and to say what is unusual about a row."""

from dataclasses import dataclass

import numpy as np

from idsbench.support.rows import Rows

BINS = 10
SAMPLE_ROWS = 20_000
MIXING_STEPS = 300
# The customary limit for the population stability index, and the rows it needs to mean anything.
DRIFTED, LEAST_ROWS = 0.25, 300


def _histogram(edges: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.array(
        [np.bincount(np.searchsorted(cuts, v), minlength=BINS) for cuts, v in zip(edges, x.T, strict=True)]
    )


@dataclass(frozen=True)
class Profile:
    edges: np.ndarray  # (input, BINS - 1)
    counts: np.ndarray  # (kind of traffic, input, bin)
    typical: np.ndarray  # The benign median of each input.
    spread: np.ndarray

    def histogram(self, x: np.ndarray) -> np.ndarray:
        """Estimated from a random sample: evenly spaced rows could all be one periodic flow."""
        sample = x[np.random.default_rng(0).choice(len(x), min(len(x), 3000), replace=False)]
        return _histogram(self.edges, sample) * len(x) / max(1, len(sample))

    def with_benign(self, x: np.ndarray) -> "Profile":
        """With these rows as the benign traffic. The attacks, every second kind, stay as they were."""
        counts = self.counts.copy()
        counts[::2] = _histogram(self.edges, x)
        return Profile(
            self.edges, counts, np.median(x, axis=0), x.std(axis=0, dtype=float) + 0.1 * self.spread
        )

    def instability(self, histogram: np.ndarray) -> np.ndarray:
        """Each input's population stability index, against the likeliest mix of the kinds of traffic.

        A quiet day, a day under attack, or a day without a flood is then no drift.
        """
        seen = histogram / histogram.sum(axis=1, keepdims=True) + 1e-3
        kinds = self.counts / np.maximum(self.counts.sum(axis=2, keepdims=True), 1) + 1e-3
        shares = np.full(len(kinds), 1 / len(kinds))
        by_kind, observed = kinds.reshape(len(kinds), -1), seen.ravel() / seen.sum()
        for _ in range(MIXING_STEPS):  # Expectation maximisation.
            shares *= by_kind @ (observed / (shares @ by_kind))
        mix = (shares @ by_kind).reshape(seen.shape)
        return ((seen - mix) * np.log(seen / mix)).sum(axis=1)


def fit_profile(train: Rows, flows: np.ndarray, seed: int) -> Profile:
    """The kinds of traffic are benign rows and attacks, each by distinct row and by flow."""
    sample, rng = train.sample(SAMPLE_ROWS, seed), np.random.default_rng(seed)
    benign = sample.x[sample.y == 0]
    kinds = [benign, sample.x[sample.y > 0]]
    if flows.max() > 1:
        for rows in (np.flatnonzero(train.y == 0), np.flatnonzero(train.y > 0)):
            kinds.append(train.x[rng.choice(rows, SAMPLE_ROWS, p=flows[rows] / flows[rows].sum())])
    edges = np.quantile(sample.x, np.arange(1, BINS) / BINS, axis=0, method="lower").T
    counts = np.array([_histogram(edges, x) for x in kinds])
    spread = benign.std(axis=0, dtype=float) + 0.1 * sample.x.std(axis=0, dtype=float) + 1e-9
    return Profile(edges, counts, np.median(benign, axis=0), spread)
