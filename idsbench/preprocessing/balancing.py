"""Make classes equal in size. Balancers work as samplers in an imbalanced-learn pipeline."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from idsbench.data.duplicates import firsts, row_ids
from idsbench.kernels.neighbours import nearest_rows
from idsbench.support.bounds import Count, Seed
from idsbench.support.estimators import blaming, seeded
from idsbench.support.parallel import serial_libraries
from idsbench.support.rows import Rows, joined


@dataclass(kw_only=True)
class Balancer(BaseEstimator, ABC):
    """The base of every balancer. Write `resample`; it is then an imbalanced-learn sampler too.

    A run applies it only to the rows that a model is fitted on.

    Example:
        >>> class AttacksTwice(Balancer):
        ...     def resample(self, rows, categorical):
        ...         origins = np.r_[np.arange(len(rows)), np.flatnonzero(rows.y > 0)]
        ...         return rows.take(origins), origins
        >>> AttacksTwice().fit_resample([[0], [1], [2]], [0, 0, 1])[1].tolist()
        [0, 0, 1, 1]
    """

    seed: Seed = 0

    @abstractmethod
    def resample(self, rows: Rows, categorical: np.ndarray) -> tuple[Rows, np.ndarray]:
        """The balanced rows, and the position of each among the given ones, or -1 for a synthetic row."""

    def fit_resample(self, X: Any, y: Any, categorical: Any = None) -> tuple[np.ndarray, np.ndarray]:
        """`categorical` is a mask of the columns that must not be interpolated."""
        classes, codes = np.unique(y, return_inverse=True)
        x = np.asarray(X, dtype=np.float32)
        rows, _ = self.resample(
            Rows(x, codes), np.zeros(x.shape[1], bool) if categorical is None else categorical
        )
        return rows.x, classes[rows.y]


@dataclass(kw_only=True)
class Sampler(Balancer):
    """Runs any imbalanced-learn sampler. It knows nothing of categories, and may interpolate their codes."""

    estimator: Any

    def resample(self, rows: Rows, categorical: np.ndarray) -> tuple[Rows, np.ndarray]:
        with serial_libraries(), blaming(self.estimator):
            x, y = seeded(self.estimator, self.seed).fit_resample(rows.x, rows.y)
        balanced = Rows(np.ascontiguousarray(x, np.float32), np.asarray(y))
        both = joined(rows, balanced)
        ids = row_ids([*both.x.T, both.y])
        origins = firsts(ids)[ids[len(rows) :]]
        return balanced, np.where(origins < len(rows), origins, -1)


class Undersample(Balancer):
    """Cuts every class to the size of the smallest, at random."""

    def resample(self, rows: Rows, categorical: np.ndarray) -> tuple[Rows, np.ndarray]:
        from imblearn.under_sampling import RandomUnderSampler

        sampler = RandomUnderSampler(random_state=self.seed)
        kept = np.sort(sampler.fit_resample(np.arange(len(rows))[:, None], rows.y)[0][:, 0])
        return rows.take(kept), kept


@dataclass(kw_only=True)
class Oversampler(Balancer):
    """Grows each class to the size of the largest, or to `rows_per_class`. Write `synthesize`."""

    neighbours: Count = 5
    rows_per_class: Count | None = 200_000  # No class grows beyond this.

    @abstractmethod
    def synthesize(
        self, x: np.ndarray, count: int, categorical: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """`count` new rows like `x`, the two or more rows of one class."""

    def resample(self, rows: Rows, categorical: np.ndarray) -> tuple[Rows, np.ndarray]:
        counts, rng = np.bincount(rows.y), np.random.default_rng(self.seed)
        target = min(counts.max(), self.rows_per_class or counts.max())
        missing = np.where(counts > 0, np.maximum(target - counts, 0), 0)
        made = [rows.x]
        with serial_libraries():
            for label in np.flatnonzero(missing):
                x, count = rows.x[rows.y == label], int(missing[label])
                made.append(
                    self.synthesize(x, count, categorical, rng) if len(x) > 1 else x.repeat(count, axis=0)
                )
        balanced = Rows(np.concatenate(made), np.r_[rows.y, np.repeat(np.arange(len(counts)), missing)])
        return balanced, np.r_[np.arange(len(rows)), np.full(missing.sum(), -1)]


class Smote(Oversampler):
    """imbalanced-learn's SMOTE. A new row takes its categories from the nearest real one."""

    def synthesize(
        self, x: np.ndarray, count: int, categorical: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        from imblearn.over_sampling import SMOTE
        from sklearn.neighbors import NearestNeighbors

        class TreeSearch(NearestNeighbors):
            def kneighbors(self, X: np.ndarray, **_: Any) -> np.ndarray:
                return nearest_rows(X, X, self.n_neighbors)[0]

        finder = TreeSearch(n_neighbors=min(self.neighbours + 1, len(x)), algorithm="brute")
        smote = SMOTE(
            sampling_strategy={1: len(x) + count}, k_neighbors=finder, random_state=int(rng.integers(2**31))
        )
        # SMOTE insists on a second class, which it leaves alone.
        made = smote.fit_resample(np.vstack([x[:1], x]), np.r_[0, np.ones(len(x), int)])[0][len(x) + 1 :]
        if categorical.any():
            made[:, categorical] = x[:, categorical][nearest_rows(x, made, 1)[0][:, 0]]
        return made
