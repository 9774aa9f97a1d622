"""Search a tree: class votes with ties, or the nearest rows."""

import numpy as np

from idsbench.kernels.compiling import compiled
from idsbench.kernels.kd_tree import Tree, build_tree
from idsbench.kernels.lanes import LANES, lowest_bit, within
from idsbench.support.parallel import blocks, parallel_map


@compiled()
def _closest(bits: int, distances: np.ndarray) -> int:
    lane = lowest_bit(bits)
    while bits:
        other = lowest_bit(bits)
        bits &= bits - 1
        lane = other if distances[other] < distances[lane] else lane
    return lane


@compiled()
def _find(
    tree: Tree,
    queries: np.ndarray,
    expected: np.ndarray,
    votes: np.ndarray,
    rows: np.ndarray,
    radii: np.ndarray,
) -> None:
    """Fill in each query's votes by class, its k nearest rows and their squared distances.

    With an `expected` class (else -1), only the winner of the vote is exact. One leaf of that class
    bounds the k-th distance. If no row of another class lies within that bound the vote is unanimous,
    and the search ends without finding the true neighbours. Most flows are settled this way.
    """
    points, weights, leaf_low, leaf_high = tree.points, tree.weights, tree.leaf_low, tree.leaf_high
    groups, last = len(tree.labels), rows.shape[1] - 1
    to_block, to_leaf, to_row = (
        np.empty(LANES, np.float32),
        np.empty(LANES, np.float32),
        np.empty(LANES, np.float32),
    )
    to_group = np.empty(len(tree.group_low) * LANES, np.float32)
    hit_distance, hit_label = np.empty(weights.size, np.float32), np.empty(weights.size, np.int32)
    hit_weight, point = np.empty(weights.size, np.int32), np.empty(queries.shape[1], np.float32)
    for query in range(len(queries)):
        for j in range(len(point)):
            point[j] = queries[query, j]
        for block in range(len(tree.group_low)):
            within(point, tree.group_low, tree.group_high, block, np.inf, to_block)
            for lane in range(LANES):
                to_group[block * LANES + lane] = to_block[lane]
        own, bound, hits, home, contested = expected[query], np.float32(np.inf), 0, -1, False
        # Stage 0 scans the nearest leaf of the expected class, 1 the other classes, 2 whatever is left.
        for stage in range(0 if own >= 0 else 2, 3):
            if stage == 2 and own >= 0 and not contested:
                break
            while True:
                group, nearest = -1, bound
                for other in range(groups):
                    if to_group[other] <= nearest and (
                        stage == 2 or (tree.labels[other] == own) == (stage == 0)
                    ):
                        group, nearest = other, to_group[other]
                if group < 0:
                    break
                label = tree.labels[group]
                leaves = within(point, leaf_low, leaf_high, group, bound, to_leaf)
                while leaves:
                    slot = _closest(leaves, to_leaf)
                    leaves ^= 1 << slot
                    leaf = tree.first_leaf[group] + slot
                    if to_leaf[slot] > bound:
                        break
                    found = 0 if leaf == home else within(point, points, None, leaf, bound, to_row)
                    while found:
                        lane = lowest_bit(found)
                        found &= found - 1
                        distance = to_row[lane]
                        if distance > bound:
                            continue
                        contested |= label != own
                        hit_distance[hits], hit_label[hits], hit_weight[hits] = (
                            distance,
                            label,
                            weights[leaf, lane],
                        )
                        hits += 1
                        for _ in range(weights[leaf, lane]):
                            if distance >= radii[query, last]:
                                break
                            place = last
                            while place and radii[query, place - 1] > distance:
                                radii[query, place], rows[query, place] = (
                                    radii[query, place - 1],
                                    rows[query, place - 1],
                                )
                                place -= 1
                            radii[query, place], rows[query, place] = distance, tree.rows[leaf, lane]
                        bound = radii[query, last]
                    if stage == 0:
                        home = leaf
                        break
                if stage == 0:
                    break
                to_group[group] = np.nan
        for hit in range(hits):
            if hit_distance[hit] <= bound:
                votes[query, hit_label[hit]] += hit_weight[hit]


def find_neighbours(
    tree: Tree, queries: np.ndarray, k: int, classes: int = 1, expected: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Votes by class, the k nearest rows (-1 where there are fewer) and their squared distances."""
    queries = np.ascontiguousarray(queries, dtype=np.float32)
    if queries.shape[1] != tree.points.shape[1] or classes <= tree.labels.max():
        raise ValueError("The queries do not fit the indexed rows.")
    own = np.full(len(queries), -1) if expected is None else expected
    votes = np.zeros((len(queries), classes), np.int64)
    rows, radii = np.full((len(queries), k), -1), np.full((len(queries), k), np.inf, np.float32)
    parallel_map(
        lambda part: _find(tree, queries[part], own[part], votes[part], rows[part], radii[part]),
        blocks(len(queries), 4096),
    )
    return votes, rows, radii


def nearest_rows(x: np.ndarray, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each query's k nearest rows and their squared distances. Of equal rows, the first stands for all."""
    return find_neighbours(build_tree(x), queries, k)[1:]
