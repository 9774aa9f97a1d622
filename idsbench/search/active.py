"""Choose the rows that are most worth labelling, in rounds."""

from collections.abc import Callable

import numpy as np

from idsbench.support.parallel import serial_libraries

ROUNDS = 15
FIRST_SHARE, MOST_CLUSTERS = 1 / 6, 200
# Doubt alone would never lead to a kind of traffic that the trees are sure of, and wrong about.
RANDOM_SHARE = 0.2


def _typical(x: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The row nearest to the middle of each of `count` clusters."""
    from sklearn.cluster import KMeans

    clusters = KMeans(min(count, len(np.unique(x, axis=0))), n_init=1, max_iter=10, random_state=seed)
    with serial_libraries():
        return np.unique(clusters.fit_transform(x).argmin(axis=0))


def actively_chosen(
    x: np.ndarray, ask: Callable[[np.ndarray], np.ndarray], count: int, seed: int
) -> np.ndarray:
    """Positions of `count` rows. `ask` gives the labels of rows that are already chosen.

    Typical rows come first. Later ones are drawn by how much randomised trees, fitted on the labels so far,
    doubt them.
    """
    from sklearn.ensemble import ExtraTreesClassifier

    rng, trees = np.random.default_rng(seed), ExtraTreesClassifier(40, max_features=0.5, random_state=seed)
    chosen = _typical(x, min(max(1, round(count * FIRST_SHARE)), MOST_CLUSTERS), seed)
    for size in filter(None, np.diff(np.linspace(len(chosen), count, ROUNDS + 1).round().astype(int))):
        doubt = 1 - trees.fit(x[chosen], ask(chosen)).predict_proba(x).max(axis=1)
        at_random = round(size * RANDOM_SHARE)
        for weights, number in (((doubt + 1e-6) ** 2, size - at_random), (np.ones(len(x)), at_random)):
            weights[chosen] = 0
            chosen = np.r_[chosen, rng.choice(len(x), number, replace=False, p=weights / weights.sum())]
    return chosen
