"""Forests, kept as plain arrays of nodes so that they load without scikit-learn's pickles."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from idsbench.kernels.compiling import compiled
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


@compiled()
def _add_votes(x: np.ndarray, tree: Nodes, total: np.ndarray) -> None:
    inputs, thresholds, children, shares = tree
    for row in range(len(x)):
        node = 0
        while children[node, 0] >= 0:
            node = children[node, int(x[row, inputs[node]] > thresholds[node])]
        for label in range(total.shape[1]):
            total[row, label] += shares[node, label]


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
    def checked_trees(self) -> list[Nodes]:
        """The walk checks no bounds, so every index is checked here: the arrays may come from a file."""
        parts = (np.split(array, np.cumsum(self.sizes_)[:-1]) for array in self.nodes_)
        trees = [Nodes(*arrays) for arrays in zip(*parts, strict=True)]
        for tree in trees:
            size, inner = len(tree.inputs), np.flatnonzero(tree.children[:, 0] >= 0)
            if not (
                size
                and [array.shape for array in tree] == [(size,), (size,), (size, 2), (size, self.class_count)]
                and ((inner[:, None] < tree.children[inner]) & (tree.children[inner] < size)).all()
                and ((tree.inputs[inner] >= 0) & (tree.inputs[inner] < self.n_features_in_)).all()
            ):
                raise ValueError("A tree's nodes point outside it.")
        return trees

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        if x.shape[1] != self.n_features_in_:
            raise ValueError("The rows do not fit the forest.")
        total = np.zeros((len(x), self.class_count))
        for tree in self.checked_trees:
            _add_votes(x, tree, total)
        return total / total.sum(axis=1, keepdims=True)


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
