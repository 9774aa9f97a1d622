"""From a dataset to folds: merge equal rows, cap them, and let the protocol split the rest."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import also_in, ids_with_past, row_ids, without_duplicates
from idsbench.data.labels import IGNORED, UNLABELLED
from idsbench.data.leaks import hints_at_label
from idsbench.data.repeats import SMALLEST_CLASS, frequent_rows
from idsbench.protocols.pool import Pool
from idsbench.support.errors import UserError, listed
from idsbench.support.rows import draw_per_class, stratified_cap

if TYPE_CHECKING:
    from idsbench.protocols.base import Protocol

PARTS = ("train", "validation", "calibration", "test")


@dataclass(frozen=True)
class Fold:
    """Sorted positions in the dataset."""

    name: str
    train: np.ndarray
    validation: np.ndarray
    calibration: np.ndarray
    test: np.ndarray
    flows: np.ndarray  # For each row of the dataset, how many flows it stands for.
    frequent: np.ndarray  # The training rows that were too frequent to be split,
    frequent_shares: np.ndarray  # and the share that each has of its class's flows.
    test_repeats: np.ndarray  # A mask of the test rows that equal an earlier one.
    test_rows_in_training: int
    pool: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # A target's rows that may get labels,
    local: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # and those that have joined `train`.


@dataclass(frozen=True)
class Split:
    folds: list[Fold]
    dropped: dict[str, int]  # Rows in no fold, by reason.


def _capped(dataset: Dataset, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if per_class := dataset.description.rows_per_class:
        rows = rows[draw_per_class(dataset.y[rows], np.minimum(np.bincount(dataset.y[rows]), per_class), rng)]
    if cap := dataset.description.rows:
        rows = rows[stratified_cap(dataset.y[rows], cap, int(rng.integers(2**31)))]
    return rows


def _check_classes(dataset: Dataset, rows: np.ndarray) -> None:
    counts = np.bincount(dataset.y[rows], minlength=len(dataset.classes))
    if small := [
        name for name, count in zip(dataset.classes, counts, strict=True) if 0 < count < SMALLEST_CLASS
    ]:
        raise UserError(
            f"Too few distinct rows to split {listed(small)}: a class needs {SMALLEST_CLASS}. Add rows, "
            "merge the attacks with dataset.task=binary, or leave a label out with dataset.ignore."
        )


def _units(dataset: Dataset, protocol: "Protocol", ids: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """Rows with the same number stay on one side of a split."""
    if protocol.leaks:
        return np.arange(len(ids))
    if groups is not None:
        return groups
    # A column such as an attack's number may yet be left out, and then tells no rows apart.
    sure = [name for name in dataset.columns if not hints_at_label(name, [])]
    return dataset.row_ids(sure) if 0 < len(sure) < len(dataset.columns) else ids


def _check_parts(pool: Pool, protocol: "Protocol", parts: list[np.ndarray]) -> None:
    train, validation, _, test = parts
    rows = np.concatenate(parts)
    if np.bincount(rows).max() > 1 or pool.y[rows].min() < 0:
        raise UserError(
            f"protocol={protocol.name} must use each row at most once in a fold, and only pool.rows."
        )
    if not (len(validation) and len(test) and (pool.y[train] == 0).any() and pool.y[train].any()):
        what = "distinct rows" if pool.dataset.groups is None else "groups"
        raise UserError(f"Too few {what} to train on benign rows and attacks, and still validate and test.")


def _fold(
    name: str, pool: Pool, parts: list[np.ndarray], frequent: np.ndarray, ids: np.ndarray, flows: np.ndarray
) -> Fold:
    train, validation, calibration, test = parts
    y, start = pool.y, pool.dataset.training_rows
    class_flows = np.bincount(y[:start][y[:start] >= 0])
    return Fold(
        name=name,
        train=train,
        validation=validation,
        calibration=calibration,
        test=test,
        flows=flows,
        frequent=frequent,
        frequent_shares=flows[frequent] / class_flows[y[frequent]],
        test_repeats=~np.isin(test, without_duplicates(test, ids, y)),
        test_rows_in_training=int(also_in(test, np.concatenate(parts[:3]), ids).sum()),
    )


def split_rows(
    dataset: Dataset, protocol: "Protocol", seed: int, calibrate: bool = False, window: int | None = None
) -> Split:
    rng, y = np.random.default_rng(seed), dataset.y
    ids = dataset.row_ids(dataset.columns)
    if not ids[: dataset.training_rows].any():
        raise UserError("Every feature is constant, so there is nothing to learn from.")
    ids = ids_with_past(ids, dataset.series, window or 1)
    groups, dropped, is_usable = protocol.groups(dataset), {}, y >= 0
    units, flows = _units(dataset, protocol, ids, groups), np.ones(len(y), np.int32)
    grouped = groups is not None and not protocol.leaks
    for reason, mask in protocol.withheld(dataset, seed).items():
        dropped[reason], is_usable = int((is_usable & mask).sum()), is_usable & ~mask
    labelled = distinct = np.flatnonzero(is_usable[: dataset.training_rows])
    if not protocol.leaks:
        # Groups may share rows. Each keeps its copy until it is known which side the group is on.
        distinct = without_duplicates(labelled, row_ids([ids, units]) if grouped else ids, y, flows)
    elif not protocol.keeps_duplicates:
        distinct = without_duplicates(labelled, ids, y)
    is_frequent = np.zeros(len(distinct), bool)
    if not grouped:
        common = distinct[frequent_rows(flows[distinct], y[distinct], protocol.frequent_share)]
        is_frequent = also_in(distinct, common, units)
    pool = Pool(dataset, _capped(dataset, distinct[~is_frequent], rng), distinct[is_frequent], y, units, rng)
    _check_classes(dataset, np.r_[pool.rows, pool.frequent])

    folds, across_groups = [], 0
    for name, (known, test) in protocol.outer_splits(pool).items():
        frequent, own_flows = protocol.frequent_in(pool, name), flows
        train, *others = protocol.inner_split(pool, np.asarray(known, int), calibrate)
        parts = [np.sort(np.asarray(part, int)) for part in (np.r_[train, frequent], *others, test)]
        _check_parts(pool, protocol, parts)
        if grouped:
            before, own_flows = sum(map(len, parts)), flows.copy()
            merged = 3 if len(dataset) > dataset.training_rows else 4  # A test file is scored whole.
            parts[:merged] = [without_duplicates(part, ids, y, own_flows) for part in parts[:merged]]
            across_groups = across_groups or before - sum(map(len, parts))
        folds.append(_fold(str(name), pool, parts, frequent, ids, own_flows))
    dropped |= {
        "ignored": int((y == IGNORED).sum()),
        "unlabelled": int((y == UNLABELLED).sum()),
        "duplicate": len(labelled) - len(distinct) + across_groups,
        "over_cap": len(distinct) - len(pool.rows) - len(pool.frequent),
    }
    return Split(folds, dropped)
