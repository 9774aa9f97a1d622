"""Score any forest on many rows at once.

Each input becomes a small integer: its place among the thresholds that the trees have for it. A block of rows
then passes a tree's nodes, parents first, and each row that is at the node moves on. That loop has no branch,
so the processor moves dozens of rows with one instruction. Only in a large tree does each row walk alone.
"""

from typing import NamedTuple

import numpy as np

from idsbench.kernels.compiling import compiled

BLOCK = 512
SWEPT_BYTES = 1000  # A tree's inner nodes times the size of a node's number. Beyond it, walking is faster.


class _Tables(NamedTuple):
    edges: np.ndarray  # Each input's sorted thresholds, padded with infinity to a power of two.
    edge_starts: np.ndarray
    starts: np.ndarray  # Each tree's first inner node, and the end.
    inputs: np.ndarray
    # (inner node, 4): its number, its threshold's place, and its children. Leaves follow the inner nodes.
    moves: np.ndarray
    values: np.ndarray  # (output, leaf)


@compiled()
def _places(x: np.ndarray, edges: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(x)):
        place, step = np.uint64(0), np.uint64(len(edges) >> 1)
        while step:
            place += step * np.uint64(edges[place + step - np.uint64(1)] < x[row])
            step >>= np.uint64(1)
        out[row] = place


@compiled(inline="always")
def _sweep(places: np.ndarray, inputs: np.ndarray, moves: np.ndarray, at: np.ndarray) -> None:
    at[:] = 0
    for node in range(len(inputs)):
        source = np.uint64(inputs[node])
        number, cut, left, right = moves[node, 0], moves[node, 1], moves[node, 2], moves[node, 3]
        for row in range(BLOCK):
            child = left if places[source, row] <= cut else right
            at[row] = child if at[row] == number else at[row]


@compiled(inline="always")
def _walk(places: np.ndarray, inputs: np.ndarray, moves: np.ndarray, at: np.ndarray) -> None:
    """A level at a time, so that the processor works on several rows while it waits for one."""
    at[:] = 0
    going, count = np.arange(BLOCK).astype(np.uint32), np.uint64(BLOCK)
    while count:
        left = np.uint64(0)
        for place in range(count):
            row = going[place]
            node = at[row]
            is_above = places[np.uint64(inputs[node]), row] > moves[node, 1]
            at[row] = child = moves[node, np.uint64(2) + np.uint64(is_above)]
            going[left] = row
            left += np.uint64(child < len(inputs))
        count = left


@compiled()
def _add_leaves(x: np.ndarray, tables: _Tables, sums: np.ndarray) -> None:
    edges, edge_starts, starts, inputs, moves, values = tables
    places, at = np.zeros((x.shape[1], BLOCK), moves.dtype), np.zeros(BLOCK, moves.dtype)
    for first in range(0, len(x), BLOCK):
        block = x[first : first + BLOCK]
        for column in range(x.shape[1]):
            if edge_starts[column + 1] > edge_starts[column] + 1:
                _places(
                    block[:, column], edges[edge_starts[column] : edge_starts[column + 1]], places[column]
                )
        for tree in range(len(starts) - 1):
            start, end = starts[tree], starts[tree + 1]
            if (end - start) * moves.itemsize <= SWEPT_BYTES:
                _sweep(places, inputs[start:end], moves[start:end], at)
            else:
                _walk(places, inputs[start:end], moves[start:end], at)
            for output in range(len(values)):
                total = sums[(tree * len(values) + output) % len(sums), first : first + BLOCK]
                # Its first leaf is number `end - start` in the tree, and `start + tree` among all.
                leaves, inner = values[output, start + tree :], np.uint64(end - start)
                for row in range(len(total)):
                    total[row] += leaves[np.uint64(at[row]) - inner]


class Trees:
    """Binary trees on finite inputs. The loop checks no bounds, so every index is checked here.

    Parameters:
        width: The number of inputs.
        sizes: Each tree's inner nodes, for which `inputs`, `thresholds` and `children` have an entry.
        thresholds: A value up to it goes to the first child.
        children: (node, 2): an inner node's number in its tree, or -1 - a leaf's.
        leaves: (leaf, output). With fewer outputs than there are sums, the trees take turns.
    """

    def __init__(
        self,
        width: int,
        sizes: np.ndarray,
        inputs: np.ndarray,
        thresholds: np.ndarray,
        children: np.ndarray,
        leaves: np.ndarray,
    ) -> None:
        owners, starts = np.repeat(np.arange(len(sizes)), sizes), np.r_[0, sizes.cumsum()]
        numbers, own_sizes = np.arange(len(owners)) - starts[owners], sizes[owners, None]
        children = np.where(children < 0, own_sizes + ~children, children)
        if not (
            inputs.shape == thresholds.shape == owners.shape
            and children.shape == (len(owners), 2)
            and len(leaves) == len(owners) + len(sizes)
            and ((numbers[:, None] < children) & (children <= 2 * own_sizes)).all()
            and ((inputs >= 0) & (inputs < width)).all()
        ):
            raise ValueError("A tree's nodes point outside it.")
        cuts, edges, order = np.zeros(len(owners), int), [], np.argsort(inputs)
        for own in np.split(order, np.searchsorted(inputs[order], np.arange(1, width))):
            distinct, cuts[own] = np.unique(thresholds[own], return_inverse=True)
            edges.append(np.r_[distinct, np.full(2 ** len(distinct).bit_length() - len(distinct), np.inf)])
        kind = np.min_scalar_type(max(2 * int(sizes.max()) + 1, int(cuts.max(initial=0)) + 1))
        self._tables = _Tables(
            np.concatenate(edges),
            np.cumsum([0, *map(len, edges)]),
            starts,
            inputs.astype(int),
            np.column_stack([numbers, cuts, children]).astype(kind),
            np.ascontiguousarray(leaves.T, float),
        )

    def sums(self, x: np.ndarray, count: int) -> np.ndarray:
        """Of the leaves that each row reaches, as (sum, row)."""
        if x.shape[1] != len(self._tables.edge_starts) - 1 or count < 1:
            raise ValueError("The rows do not fit the trees.")
        sums = np.zeros((count, len(x)))
        _add_leaves(np.ascontiguousarray(x, np.float32), self._tables, sums)
        return sums
