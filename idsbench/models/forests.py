"""Forests, kept as plain arrays of nodes so that they load without scikit-learn's pickles."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from idsbench.kernels.trees import Trees
from idsbench.models.derived import derived
from idsbench.models.weighing import Weighing
from idsbench.support.bounds import Count
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import Rows


class Nodes(NamedTuple):
    """One tree. A value up to the threshold goes to the first child; a leaf's children are -1."""

    inputs: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray
    shares: np.ndarray  # Of each class.


@dataclass(kw_only=True)
class Forest(Weighing):
    """The base of forests: `trees` of at most `depth` levels, each on a bootstrap of `rows_per_tree`."""

    trees: Count = 100
    depth: Count = 32
    rows_per_tree: Count = 50_000

    @abstractmethod
    def grow(self, train: Rows) -> list[Nodes]: ...

    def bootstrap(self, y: np.ndarray, tree: int) -> np.ndarray:
        """A row's weight is its chance of being drawn."""
        chances = self.class_weights(y)[y] / len(y) if self.class_weight else None
        return np.random.default_rng([self.seed, tree]).choice(
            len(y), min(len(y), self.rows_per_tree), p=chances
        )

    def learn(self, train: Rows, validation: Rows) -> None:
        trees = self.grow(train)
        self.sizes_ = np.array([len(tree.inputs) for tree in trees])
        kinds = (np.int32, np.float64, np.int32, np.float32)
        self.nodes_ = [
            np.concatenate(parts).astype(kind)
            for parts, kind in zip(zip(*trees, strict=True), kinds, strict=True)
        ]

    @derived
    def forest(self) -> Trees:
        """The scorer numbers a tree's inner nodes and its leaves apart."""
        nodes, starts = Nodes(*self.nodes_), np.r_[0, np.cumsum(self.sizes_)]
        size, owners = starts[-1], np.repeat(np.arange(len(self.sizes_)), self.sizes_)
        if [array.shape for array in nodes] != [(size,), (size,), (size, 2), (size, self.class_count)]:
            raise ValueError("A tree's nodes point outside it.")
        is_inner = nodes.children[:, 0] >= 0
        children, own = nodes.children[is_inner], owners[is_inner, None]
        if ((children < 0) | (children >= self.sizes_[own])).any():
            raise ValueError("A tree's nodes point outside it.")
        inner, leaves = (np.r_[0, np.cumsum(kind)] for kind in (is_inner, ~is_inner))
        first = starts[owners]
        numbers = np.where(is_inner, inner[:-1] - inner[first], ~(leaves[:-1] - leaves[first]))
        return Trees(
            self.n_features_in_,
            np.diff(inner[starts]),
            nodes.inputs[is_inner],
            nodes.thresholds[is_inner],
            numbers[starts[own] + children],
            nodes.shares[~is_inner],
        )

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        total = self.forest.sums(x, self.class_count)
        return (total / total.sum(axis=0)).T


class RandomForest(Forest):
    """Breiman's random forest (2001), of scikit-learn's trees. Its parameters are those of `Forest`."""

    def grow(self, train: Rows) -> list[Nodes]:
        def grow_tree(number: int) -> Nodes:
            rows, weights = np.unique(self.bootstrap(train.y, number), return_counts=True)
            model = DecisionTreeClassifier(
                max_depth=self.depth, max_features="sqrt", random_state=self.seed + number
            )
            tree = model.fit(train.x[rows], train.y[rows], weights).tree_
            shares = np.zeros((tree.node_count, self.class_count))
            shares[:, model.classes_] = tree.value[:, 0]
            return Nodes(
                tree.feature,
                tree.threshold,
                np.column_stack([tree.children_left, tree.children_right]),
                shares,
            )

        return parallel_map(grow_tree, range(self.trees))
