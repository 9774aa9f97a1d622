"""LightGBM's training, on bins in which a few far-out values stand alone.

LightGBM's own bins hold equal numbers of rows. That lumps a rare attack with the largest benign values,
however far it lies beyond them, so each input's widest gaps and its tails get edges too.
"""

import json
from collections.abc import Iterator, Sequence
from tempfile import NamedTemporaryFile
from typing import Any

import lightgbm
import numpy as np

from idsbench.support.parallel import library_threads, parallel_map
from idsbench.support.rows import Rows

EVEN_BINS, GAPS = 228, 20  # LightGBM takes 255 bins, and sets some aside for zero.
# On less, further threads gain little, and beside a busy process their waiting for each other costs much.
SHARED_CELLS = 200_000


def _tail_ends(values: np.ndarray, y: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    """The gaps of `distinct` beyond which one class is alone, the extreme values aside; and the outermost."""
    inner = (distinct[0] < values) & (values < distinct[-1])
    lows, highs = np.full(y.max() + 1, np.inf, values.dtype), np.full(y.max() + 1, -np.inf, values.dtype)
    np.minimum.at(lows, y[inner], values[inner])
    np.maximum.at(highs, y[inner], values[inner])
    below, above = np.searchsorted(distinct, [np.sort(lows)[1], np.sort(highs)[-2]])
    return np.array([0, below - 1, above, len(distinct) - 2])


def bin_edges(values: np.ndarray, y: np.ndarray) -> list[float]:
    """Between neighbouring values: at even counts of rows, in the widest gaps, and at the tails."""
    distinct, counts = np.unique(values, return_counts=True)
    middles = (distinct[:-1].astype(float) + distinct[1:]) / 2
    if len(distinct) <= EVEN_BINS + GAPS:
        return middles.tolist()
    # A common value needs only one bin, however many rows have it.
    weights = counts.astype(float)
    for _ in range(4):
        weights = np.minimum(counts, weights.sum() / EVEN_BINS)
    even = np.searchsorted(weights.cumsum(), np.arange(1, EVEN_BINS) * weights.sum() / EVEN_BINS)
    widest = np.argsort(-np.diff(distinct), kind="stable")[:GAPS]
    chosen = np.r_[even, widest, _tail_ends(values, y, distinct)]
    return middles[np.unique(chosen.clip(max=len(middles) - 1))].tolist()


def boost(
    train: Rows,
    rounds: int,
    settings: dict[str, Any],
    *,
    weights: np.ndarray | None = None,
    validation: Rows | None = None,
    callbacks: Sequence[Any] = (),
) -> lightgbm.Booster:
    """`settings` are LightGBM's. A leaf may always be small enough to hold the rarest class alone."""
    counts = np.bincount(train.y)
    leaf_rows = min(settings["min_data_in_leaf"], max(1, len(train) // 20), max(3, int(counts.min()) - 1))
    edges = parallel_map(lambda values: bin_edges(values, train.y), train.x.T)
    with NamedTemporaryFile("w", suffix=".json") as file:  # LightGBM takes edges only from a file.
        json.dump([{"feature": at, "bin_upper_bound": own} for at, own in enumerate(edges)], file)
        file.flush()
        settings = (
            {"num_threads": library_threads() if train.x.size > SHARED_CELLS else 1}
            | settings
            | {
                "objective": "binary" if len(counts) == 2 else "multiclass",
                "num_class": 1 if len(counts) == 2 else len(counts),
                "forcedbins_filename": file.name,
                "min_data_in_leaf": leaf_rows,
                "min_sum_hessian_in_leaf": 1e-5,  # A class of one row in a million starts about there.
                "max_delta_step": 5.0,
                "deterministic": True,
                "force_col_wise": True,
                "feature_pre_filter": False,
                "verbosity": -1,
            }
        )
        data = lightgbm.Dataset(train.x, train.y, weight=weights)
        checked = [lightgbm.Dataset(validation.x, validation.y, reference=data)] if validation else []
        return lightgbm.train(settings, data, rounds, checked, ["validation"], callbacks=list(callbacks))


def splits_of(booster: lightgbm.Booster) -> Iterator[tuple[int, dict]]:
    """Each inner node, as LightGBM describes it, with the number of its tree."""
    nodes = [(tree["tree_index"], tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    for number, node in nodes:
        if "split_feature" in node:
            yield number, node
            nodes += [(number, node["left_child"]), (number, node["right_child"])]
