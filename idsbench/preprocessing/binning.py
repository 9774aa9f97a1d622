"""LightGBM's training, on bins in which a few far-out values stand alone.

LightGBM's own bins hold equal numbers of rows. That lumps a rare attack with the largest benign values,
however far it lies beyond them, so each input's widest gaps and its tails get edges too.
"""

import json
from collections.abc import Sequence
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np

from idsbench.support.errors import UserError
from idsbench.support.openmp import brief_spinning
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


def training_library() -> Any:
    """LightGBM, which scoring does without."""
    try:
        with brief_spinning():
            import lightgbm
    except OSError as error:
        raise UserError(
            f"LightGBM needs the system's OpenMP library: libgomp1 on Debian, libgomp on Fedora. {error}"
        ) from error
    return lightgbm


def boost(
    train: Rows,
    rounds: int,
    settings: dict[str, Any],
    *,
    class_weights: np.ndarray | None = None,
    validation: Rows | None = None,
    callbacks: Sequence[Any] = (),
) -> str:
    """The trees in LightGBM's text format. A leaf may always be small enough for the rarest class alone."""
    lightgbm = training_library()

    def as_dataset(rows: Rows, reference: Any = None) -> Any:
        weights = None if class_weights is None else class_weights[rows.y]
        return lightgbm.Dataset(rows.x, rows.y, reference, weights)

    counts = np.bincount(train.y)
    leaf_rows = min(settings["min_data_in_leaf"], max(1, len(train) // 20), max(3, int(counts.min()) - 1))
    alone = settings.get("num_threads") == 1 or train.x.size <= SHARED_CELLS
    edges = parallel_map(lambda values: bin_edges(values, train.y), train.x.T)
    with NamedTemporaryFile("w", suffix=".json") as file:  # LightGBM takes edges only from a file.
        json.dump([{"feature": at, "bin_upper_bound": own} for at, own in enumerate(edges)], file)
        file.flush()
        settings = (
            {"num_threads": 1 if alone else library_threads()}
            | settings
            | {
                "objective": "binary" if len(counts) == 2 else "multiclass",
                "num_class": 1 if len(counts) == 2 else len(counts),
                "forcedbins_filename": file.name,
                "min_data_in_leaf": leaf_rows,
                "min_sum_hessian_in_leaf": 1e-5,  # A class of one row in a million starts about there.
                "max_delta_step": 5.0,
                "deterministic": True,
                # Sums by row are faster, but their order would depend on the number of threads.
                "force_row_wise" if alone else "force_col_wise": True,
                "feature_pre_filter": False,
                "verbosity": -1,
            }
        )
        data = as_dataset(train)
        checked = [as_dataset(validation, data)] if validation else []
        booster = lightgbm.train(settings, data, rounds, checked, ["validation"], callbacks=list(callbacks))
    # What follows the trees names the thread count, which is no part of the model.
    return booster.model_to_string().partition("\nfeature_importances:")[0]
