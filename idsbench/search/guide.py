"""What boosted trees tell a subset search before it starts. Every optimiser gets the same."""

from dataclasses import dataclass

import numpy as np

from idsbench.search.gains import TreeJudge
from idsbench.support.rows import Rows, evened_sample

LEAN = 0.4  # A random point keeps the best feature nine times in ten, and a poor one once.
QUERY_ROWS = 4000


@dataclass(frozen=True)
class Guide:
    start: np.ndarray  # The first subset. No later one is larger.
    leanings: np.ndarray  # Added to every point, so that the middle of the box is the start.
    # For the neighbours' vote: all rows, with each axis as long as its feature's merit warrants; those of
    # them that are voted on; and how many rows one of those stands for, by class.
    pool: Rows
    queries: Rows
    class_weights: np.ndarray


def guide_for(judge: TreeJudge, most: int | None) -> Guide:
    start, merits = judge.best_ranked(most), judge(judge.everything).merits
    ranks, size = np.argsort(np.argsort(-merits, kind="stable")), start.sum()
    lengths = np.sqrt((merits + 1e-9) / (merits.max() + 1e-9)).astype(np.float32)
    pool = Rows(judge.pool.x * lengths[judge.owners], judge.pool.y)
    queries, weights = evened_sample(pool, max(QUERY_ROWS, len(pool) // 6), judge.seed)
    return Guide(start, LEAN * np.clip((size - 0.5 - ranks) / size, -1, 1), pool, queries, weights)
