"""LightGBM's trees, read from its text format."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, softmax

from idsbench.kernels.trees import Trees


@dataclass(frozen=True)
class BoostedTrees:
    """Trees on finite inputs. The arrays from `inputs` to `children` have an entry for each inner node."""

    width: int
    per_round: int  # One tree for two classes, and else one for each.
    sizes: np.ndarray  # The inner nodes of each tree.
    inputs: np.ndarray
    thresholds: np.ndarray  # A value up to it goes to the first child.
    gains: np.ndarray
    children: np.ndarray  # (node, 2): an inner node's number in its tree, or -1 - a leaf's.
    leaves: np.ndarray

    @classmethod
    def from_text(cls, text: str) -> "BoostedTrees":
        head, *trees = (
            dict(line.partition("=")[::2] for line in part.splitlines())
            for part in text.partition("\nend of trees")[0].split("\nTree=")
        )

        def joined(key: str, kind: type) -> np.ndarray:
            return np.array(" ".join(tree[key] for tree in trees).split(), kind)

        return cls(
            width=int(head["max_feature_idx"]) + 1,
            per_round=int(head["num_tree_per_iteration"]),
            sizes=joined("num_leaves", int) - 1,
            inputs=joined("split_feature", int),
            thresholds=joined("threshold", float),
            gains=joined("split_gain", float),
            children=np.column_stack([joined("left_child", int), joined("right_child", int)]),
            leaves=joined("leaf_value", float),
        )

    @property
    def rounds(self) -> int:
        return len(self.sizes) // self.per_round

    @property
    def owners(self) -> np.ndarray:
        """The tree of each inner node."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def _trees(self) -> Trees:
        return Trees(
            self.width, self.sizes, self.inputs, self.thresholds, self.children, self.leaves[:, None]
        )

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        sums = self._trees.sums(x, self.per_round)
        return expit(np.r_[-sums, sums]).T if self.per_round == 1 else softmax(sums, axis=0).T
