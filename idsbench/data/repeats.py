"""How often a flow occurs. Equal rows are split as one, but a flood or a heartbeat has to count."""

import numpy as np

# A frequent row has at least this many flows, however small its class.
FREQUENT_FLOWS = 10
LARGE_SHARE = 0.1
SMALLEST_CLASS = 3  # A row each to train, validate and test.


def frequent_rows(flows: np.ndarray, y: np.ndarray, share: float) -> np.ndarray:
    """A mask of the rows with more than `share` of their class's flows.

    At least half of a class's rows are left to be split, so of many such rows only the commonest count.
    """
    frequent, sizes = flows >= FREQUENT_FLOWS, np.bincount(y)
    repeated = np.flatnonzero(flows > 1)
    totals = sizes + np.bincount(y[repeated], flows[repeated] - 1, len(sizes))
    frequent[frequent] = flows[frequent] / totals[y[frequent]] > share
    for label in np.unique(y[frequent]):
        own = np.flatnonzero(frequent & (y == label))
        most = max(0, min(sizes[label] // 2, sizes[label] - SMALLEST_CLASS))
        frequent[own[np.argsort(-flows[own], kind="stable")[most:]]] = False
    return frequent


def with_copies(flows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Positions of the rows to fit on, in which a repeated row comes several times.

    It comes as often as the cube root of its flows: full counts would drown the other rows. A flood or a
    heartbeat gets its whole share of the class. Copies serve every model, as weights would not.
    """
    shares = flows / np.bincount(y, flows)[y]
    is_large = (flows >= FREQUENT_FLOWS) & (shares > LARGE_SHARE)
    copies = np.maximum(np.cbrt(flows), is_large * shares * np.bincount(y)[y])
    return np.repeat(np.arange(len(y)), np.round(copies).astype(int))
