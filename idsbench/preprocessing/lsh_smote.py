"""SMOTE with neighbours found by locality-sensitive hashing, the balancer of the DTO-WOA system."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist

from idsbench.data.duplicates import row_ids
from idsbench.kernels.neighbours import nearest_rows
from idsbench.preprocessing.balancing import Oversampler
from idsbench.support.bounds import Count
from idsbench.support.parallel import parallel_map

# Buckets of a smaller class are too sparse to hold its true neighbours, and save no time.
EXACT_ROWS = 1000


@dataclass(kw_only=True)
class LSHSmote(Oversampler):
    """SMOTE whose `neighbours` come from `tables` hash tables of `hashes` random projections each.

    Categories are copied, never interpolated. No class grows beyond `rows_per_class`.
    """

    tables: Count = 4
    hashes: Count = 4

    def nearest(self, x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The nearest bucket-mates of each of the distinct rows `x`. Too few mates mean an exact search."""
        k = min(self.neighbours, len(x) - 1)
        if len(x) <= EXACT_ROWS:
            return nearest_rows(x, x, k + 1)[0][:, 1:]
        width = np.median(pdist(x[rng.permutation(len(x))[:1000]])) or 1.0
        found: np.ndarray = np.full((len(x), self.tables, k + 1), -1)
        distances: np.ndarray = np.full(found.shape, np.inf, np.float32)
        jobs = []
        for table in range(self.tables):
            directions = rng.standard_normal((x.shape[1], self.hashes), np.float32)
            bucket = row_ids(np.floor((x @ directions) / width + rng.random(self.hashes)).T)
            members = np.split(np.argsort(bucket, kind="stable"), np.cumsum(np.bincount(bucket))[:-1])
            jobs += [(table, rows) for rows in members if len(rows) > 1]

        def search_bucket(job: tuple[int, np.ndarray]) -> None:
            table, rows = job
            mates, distances[rows, table] = nearest_rows(x[rows], x[rows], k + 1)
            found[rows, table] = rows[mates]

        parallel_map(search_bucket, sorted(jobs, key=lambda job: -len(job[1])))
        found, distances = found.reshape(len(x), -1), distances.reshape(len(x), -1)
        # Sorting by row brings together a mate that several tables found; it counts once.
        order = np.argsort(np.where(np.isinf(distances), -1, found), axis=1)
        found, distances = np.take_along_axis(found, order, 1), np.take_along_axis(distances, order, 1)
        repeated = (np.diff(found, prepend=-1) == 0) & np.isfinite(np.roll(distances, 1, axis=1))
        distances[repeated | (found == np.arange(len(x))[:, None])] = np.inf
        best = np.argsort(distances, axis=1, kind="stable")[:, :k]
        lonely = np.isinf(np.take_along_axis(distances, best, 1)).any(axis=1)
        found = np.take_along_axis(found, best, 1)
        if lonely.any():
            found[lonely] = nearest_rows(x, x[lonely], k + 1)[0][:, 1:]
        return found

    def synthesize(
        self, x: np.ndarray, count: int, categorical: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        # Copies of a row are no neighbours to it, but make it a likelier starting point.
        ids = row_ids(x.T)
        distinct = x[np.unique(ids, return_index=True)[1]]
        starts = ids[rng.integers(len(x), size=count)]
        made = distinct[starts]
        if len(distinct) > 1:
            neighbours = self.nearest(distinct, rng)
            steps = distinct[neighbours[starts, rng.integers(neighbours.shape[1], size=count)]] - made
            steps *= rng.random((count, 1), np.float32)
            made += np.where(categorical, np.float32(0), steps)
        return made
