"""Baselines that cluster the training rows, and label each cluster by the rows in it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn import cluster, mixture

from idsbench.kernels.kd_tree import Tree, build_tree
from idsbench.kernels.neighbours import find_neighbours, nearest_rows
from idsbench.models.base import Classifier
from idsbench.models.committee import Committee
from idsbench.models.derived import derived
from idsbench.models.kernels import OneClassSVM, attack_shares
from idsbench.support.bounds import Count, Several, Share
from idsbench.support.rows import Rows


def _class_shares(clusters: np.ndarray, y: np.ndarray, count: int) -> np.ndarray:
    """By cluster. An empty one takes the shares of all rows."""
    counts = np.tile(np.bincount(y) / len(y) * 1e-3, (count, 1))
    np.add.at(counts, (clusters, y), 1)
    return counts / counts.sum(axis=1, keepdims=True)


class Prototypes(Classifier):
    """A row takes the class shares of the nearest of `points_`."""

    points_: np.ndarray
    shares_: np.ndarray

    @derived
    def tree(self) -> Tree:
        return build_tree(self.points_)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return self.shares_[find_neighbours(self.tree, x, 1)[1][:, 0]]


@dataclass(kw_only=True)
class KMeans(Prototypes):
    """Finds `clusters` centres. A row takes the class shares of the training rows at its nearest one."""

    clusters: Count = 64
    max_rows: Several | None = 100_000

    def learn(self, train: Rows, validation: Rows) -> None:
        model = cluster.KMeans(min(self.clusters, len(train)), random_state=self.seed).fit(train.x)
        self.points_ = model.cluster_centers_
        self.shares_ = _class_shares(
            nearest_rows(self.points_, train.x, 1)[0][:, 0], train.y, len(self.points_)
        )


@dataclass(kw_only=True)
class DBSCAN(Prototypes):
    """A row joins the cluster of the nearest core point within ε. Any other row is an attack."""

    neighbours: Count = 5
    core_share: Share = 0.9  # ε makes this share of the rows core points.
    max_rows: Several | None = 10_000

    needs_benign = True

    def learn(self, train: Rows, validation: Rows) -> None:
        count = min(self.neighbours, len(train))
        squared = np.quantile(
            nearest_rows(train.x, train.x, count)[1][:, -1], self.core_share, method="higher"
        )
        self.radius_ = 1.001 * float(squared) ** 0.5 + 1e-6
        model = cluster.DBSCAN(self.radius_, min_samples=count).fit(train.x.astype(float))
        clusters, core = model.labels_ + 1, model.core_sample_indices_
        self.points_, self.attacks_ = train.x[core], attack_shares(train.y)
        self.shares_ = _class_shares(clusters, train.y, clusters.max() + 1)[clusters[core]]

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        _, nearest, squared = find_neighbours(self.tree, x, 1)
        return np.where(squared <= self.radius_**2, self.shares_[nearest[:, 0]], self.attacks_)


@dataclass(kw_only=True)
class EM(Classifier):
    """A mixture of Gaussians with diagonal covariance."""

    clusters: Count = 32
    max_rows: Several | None = 50_000

    def memberships(self, x: np.ndarray) -> np.ndarray:
        rows = x.astype(float)
        distances = rows**2 @ self.precisions_.T - 2 * rows @ (self.means_ * self.precisions_).T
        distances += (self.means_**2 * self.precisions_ - np.log(self.precisions_)).sum(axis=1)
        return softmax(np.log(self.weights_) - distances / 2, axis=1)

    def learn(self, train: Rows, validation: Rows) -> None:
        x = train.x.astype(float)
        floor = 1e-4 * (x.var(axis=0).max() or 1.0) + 1e-12 * np.square(x).max()
        model = mixture.GaussianMixture(
            min(self.clusters, len(x)),
            covariance_type="diag",
            reg_covar=floor,
            max_iter=50,
            random_state=self.seed,
        ).fit(x)
        self.weights_, self.means_, self.precisions_ = model.weights_, model.means_, model.precisions_
        self.shares_ = _class_shares(model.predict(x), train.y, len(self.means_))

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return self.memberships(x) @ self.shares_


@dataclass(kw_only=True)
class KODE(Committee):
    """Jaw and Wang's (2021) vote of K-means, a one-class SVM, DBSCAN and EM."""

    clusters: Count = 64
    max_rows: Several | None = 10_000

    needs_benign = True

    def members(self) -> list[Classifier]:
        return [
            EM(clusters=max(1, self.clusters // 2), seed=self.seed),
            DBSCAN(seed=self.seed),
            KMeans(clusters=self.clusters, seed=self.seed),
            OneClassSVM(seed=self.seed),
        ]
