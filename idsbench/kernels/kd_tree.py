"""Build the search structure: a k-d tree for each class, flattened to two levels of 32-wide boxes."""

from typing import NamedTuple

import numpy as np

from idsbench.kernels.compiling import compiled
from idsbench.kernels.hashing import collapse
from idsbench.kernels.lanes import LANES

# A subtree of this many rows usually has just under LANES leaves.
GROUP_ROWS = 20 * LANES


class Tree(NamedTuple):
    """Rows lie in leaves, and leaves in groups of one class. Boxes are (block, coordinate, lane)."""

    points: np.ndarray  # A block per leaf.
    rows: np.ndarray  # (leaf, lane): the row's position in the input.
    weights: np.ndarray  # (leaf, lane): how many equal rows it stands for.
    leaf_low: np.ndarray  # A block per group.
    leaf_high: np.ndarray
    first_leaf: np.ndarray  # For each group.
    labels: np.ndarray  # For each group.
    group_low: np.ndarray
    group_high: np.ndarray


@compiled()
def _divide(x: np.ndarray, order: np.ndarray, start: int, stop: int, moments: np.ndarray) -> int:
    """Partition `order[start:stop]` at the mean of the widest coordinate, judged on a sample."""
    sums, squares, origin = moments[0], moments[1], x[order[start]]
    for j in range(len(sums)):
        sums[j] = squares[j] = 0
    samples = 0
    for position in range(start, stop, max(1, (stop - start) // 24)):
        row = x[order[position]]
        samples += 1
        for j in range(len(sums)):
            offset = row[j] - origin[j]
            sums[j] += offset
            squares[j] += offset * offset
    axis, widest = 0, -1.0
    for j in range(len(sums)):
        spread = squares[j] - sums[j] * sums[j] / samples
        if spread > widest:
            axis, widest = j, spread
    cut = origin[axis] + sums[axis] / samples
    middle = start
    for position in range(start, stop):
        index = order[position]
        order[position] = order[middle]
        order[middle] = index
        middle += x[index, axis] < cut
    return middle if start < middle < stop else (start + stop) // 2


@compiled()
def _leaves(x: np.ndarray, order: np.ndarray, class_ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Reorder `order` into leaves. Returns where each leaf starts, and each group's first leaf."""
    starts, first_leaf = np.empty(len(x) + 1, np.int64), np.empty(len(x) + 1, np.int64)
    moments = np.empty((2, x.shape[1]), np.float32)
    leaves = groups = group_start = begin = 0
    for end in class_ends:
        stack, fresh = [(begin, end)], True
        while stack and begin < end:
            start, stop = stack.pop()
            if stop - start <= GROUP_ROWS < stop - group_start:
                fresh = True
            if stop - start > LANES:
                middle = _divide(x, order, start, stop, moments)
                stack.append((middle, stop))
                stack.append((start, middle))
                continue
            if fresh or leaves - first_leaf[groups - 1] == LANES:
                first_leaf[groups], group_start, fresh = leaves, start, False
                groups += 1
            starts[leaves] = start
            leaves += 1
        begin = end
    starts[leaves], first_leaf[groups] = len(x), leaves
    return starts[: leaves + 1], first_leaf[: groups + 1]


@compiled()
def _fill(
    x: np.ndarray, weights: np.ndarray, firsts: np.ndarray, order: np.ndarray, starts: np.ndarray, tree: Tree
) -> None:
    width = x.shape[1]
    low, high = np.empty(width, np.float32), np.empty(width, np.float32)
    for group in range(len(tree.labels)):
        block, lane = divmod(group, LANES)
        for slot, leaf in enumerate(range(tree.first_leaf[group], tree.first_leaf[group + 1])):
            for j in range(width):
                low[j], high[j] = np.inf, -np.inf
            for place in range(starts[leaf + 1] - starts[leaf]):
                row = order[starts[leaf] + place]
                tree.rows[leaf, place], tree.weights[leaf, place] = firsts[row], weights[row]
                for j in range(width):
                    value = tree.points[leaf, j, place] = x[row, j]
                    low[j], high[j] = min(low[j], value), max(high[j], value)
            for j in range(width):
                tree.leaf_low[group, j, slot], tree.leaf_high[group, j, slot] = low[j], high[j]
                if slot == 0 or low[j] < tree.group_low[block, j, lane]:
                    tree.group_low[block, j, lane] = low[j]
                if slot == 0 or high[j] > tree.group_high[block, j, lane]:
                    tree.group_high[block, j, lane] = high[j]


def build_tree(x: np.ndarray, y: np.ndarray | None = None, columns: np.ndarray | None = None) -> Tree:
    """Index finite rows, labelled or not, on some of their columns. Equal rows collapse into counts."""
    if not len(x) or (y is not None and y.shape != (len(x),)):
        raise ValueError("A tree needs rows, and one label for each.")
    x, labels, weights, firsts = collapse(
        np.ascontiguousarray(x, dtype=np.float32),
        np.zeros(len(x), np.int64) if y is None else y.astype(np.int64, copy=False),
        np.arange(x.shape[1]) if columns is None else columns,
    )
    order = np.argsort(labels.astype(np.int16), kind="stable").astype(np.uint32)
    starts, first_leaf = _leaves(x, order, np.cumsum(np.bincount(labels)))
    leaves, groups = len(starts) - 1, len(first_leaf) - 1

    def boxes(count: int) -> np.ndarray:
        return np.full((count, x.shape[1], LANES), np.nan, np.float32)

    rows, counts = np.empty((2, leaves, LANES), np.int32)
    top = -(-groups // LANES)
    group_labels = labels[order[starts[first_leaf[:-1]]]].astype(np.int64)
    tree = Tree(
        boxes(leaves),
        rows,
        counts,
        boxes(groups),
        boxes(groups),
        first_leaf,
        group_labels,
        boxes(top),
        boxes(top),
    )
    _fill(x, weights, firsts, order, starts, tree)
    return tree
