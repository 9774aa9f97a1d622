"""Score LightGBM's trees, read from its text format, on many rows at once.

Each input becomes a small integer: its place among the thresholds that the trees have for it. A block of rows
then passes a tree's nodes, parents first, and each row that is at the node moves on. That loop has no branch,
so the processor moves dozens of rows with one instruction.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from idsbench.kernels.compiling import compiled

BLOCK = 512


class _Tables(NamedTuple):
    edges: np.ndarray  # (input, place): its sorted thresholds, padded with infinity to a power of two.
    edge_counts: np.ndarray  # Each input's power of two; 0 if no tree reads it.
    starts: np.ndarray  # Each tree's first inner node, and the end.
    inputs: np.ndarray
    # (inner node, 4): its number, its threshold's place, and its children. Leaves follow the inner nodes.
    moves: np.ndarray
    values: np.ndarray  # (tree, node)


@compiled()
def _places(x: np.ndarray, edges: np.ndarray, count: int, out: np.ndarray) -> None:
    for row in range(len(x)):
        place, step = np.uint64(0), np.uint64(count >> 1)
        while step:
            place += step * np.uint64(edges[place + step - np.uint64(1)] < x[row])
            step >>= np.uint64(1)
        out[row] = place


@compiled()
def _add_leaves(x: np.ndarray, tables: _Tables, sums: np.ndarray) -> None:
    edges, edge_counts, starts, inputs, moves, values = tables
    places, at = np.zeros((x.shape[1], BLOCK), moves.dtype), np.zeros(BLOCK, moves.dtype)
    for first in range(0, len(x), BLOCK):
        block = x[first : first + BLOCK]
        for column in range(x.shape[1]):
            if edge_counts[column]:
                _places(block[:, column], edges[column], edge_counts[column], places[column])
        for tree in range(len(values)):
            at[:] = 0
            for node in range(starts[tree], starts[tree + 1]):
                source = np.uint64(inputs[node])
                number, cut, left, right = moves[node, 0], moves[node, 1], moves[node, 2], moves[node, 3]
                for row in range(BLOCK):
                    child = left if places[source, row] <= cut else right
                    at[row] = child if at[row] == number else at[row]
            total, leaves = sums[tree % len(sums), first : first + BLOCK], values[tree]
            for row in range(len(total)):
                total[row] += leaves[at[row]]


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
    def _tables(self) -> _Tables:
        """The loop checks no bounds, so every index is checked here: the text may come from a file."""
        owners, starts, most = self.owners, np.r_[0, self.sizes.cumsum()], 2 * int(self.sizes.max()) + 1
        numbers, sizes = np.arange(len(owners)) - starts[owners], self.sizes[owners, None]
        children = np.where(self.children < 0, sizes + ~self.children, self.children)
        if not (
            self.per_round > 0
            and self.inputs.shape == self.thresholds.shape == owners.shape
            and ((numbers[:, None] < children) & (children <= 2 * sizes)).all()
            and ((self.inputs >= 0) & (self.inputs < self.width)).all()
        ):
            raise ValueError("A tree's nodes point outside it.")
        cuts, distinct = np.zeros(len(owners), int), {}
        for column in np.unique(self.inputs):
            own = self.inputs == column
            distinct[column], cuts[own] = np.unique(self.thresholds[own], return_inverse=True)
        longest = max(map(len, distinct.values()), default=0)
        edges, counts = np.full((self.width, 2 ** longest.bit_length()), np.inf), np.zeros(self.width, int)
        for column, own in distinct.items():
            edges[column, : len(own)], counts[column] = own, 2 ** len(own).bit_length()
        values, leaf_numbers = np.zeros((len(self.sizes), most)), np.arange(most) - self.sizes[:, None]
        values[(leaf_numbers >= 0) & (leaf_numbers <= self.sizes[:, None])] = self.leaves
        moves = np.column_stack([numbers, cuts, children]).astype(np.min_scalar_type(max(most, longest)))
        return _Tables(edges, counts, starts, self.inputs, moves, values)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        if x.shape[1] != self.width:
            raise ValueError("The rows do not fit the trees.")
        sums = np.zeros((self.per_round, len(x)))
        _add_leaves(np.ascontiguousarray(x, np.float32), self._tables, sums)
        return expit(np.r_[-sums, sums]).T if self.per_round == 1 else softmax(sums, axis=0).T
