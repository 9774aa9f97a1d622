"""From a dataset to folds: merge equal rows, cap them, and let the protocol split the rest."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import (
    POSITION,
    also_in,
    first_of_a_kind,
    ids_with_past,
    positions_of,
    row_ids,
    without_duplicates,
)
from idsbench.data.labels import IGNORED, UNLABELLED
from idsbench.data.leaks import hints_at_label
from idsbench.data.repeats import SMALLEST_CLASS, frequent_rows
from idsbench.protocols.pool import Pool
from idsbench.support.errors import UserError, listed
from idsbench.support.rows import draw_per_class, stratified_cap

if TYPE_CHECKING:
    from idsbench.protocols.base import Protocol

PARTS = ("train", "validation", "calibration", "test")
# Shares of `protocol.sample_rows`: what each label keeps at least, and the most to validate or calibrate on.
RARE_SHARE, HELD_OUT_SHARE = 0.01, 0.25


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
    # If `train` is a sample, how many rows one of each class stands for.
    stands_for: np.ndarray = field(default_factory=lambda: np.zeros(0))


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
        return np.arange(len(ids), dtype=POSITION)
    if groups is not None:
        return groups
    # A column such as an attack's number may yet be left out, and then tells no rows apart.
    sure = [name for name in dataset.columns if not hints_at_label(name, [])]
    return dataset.row_ids(sure) if 0 < len(sure) < len(dataset.columns) else ids


def _check_parts(pool: Pool, protocol: "Protocol", parts: list[np.ndarray]) -> None:
    train, validation, _, test = parts
    used = np.zeros(len(pool.y), bool)
    for part in parts:
        used[part] = True
    if used.sum() < sum(map(len, parts)) or (used & (pool.y < 0)).any():
        raise UserError(
            f"protocol={protocol.name} must use each row at most once in a fold, and only pool.rows."
        )
    if not (len(validation) and len(test) and (pool.y[train] == 0).any() and pool.y[train].any()):
        what = "distinct rows" if pool.dataset.groups is None else "groups"
        raise UserError(f"Too few {what} to train on benign rows and attacks, and still validate and test.")


def _sampled(
    dataset: Dataset, parts: list[np.ndarray], frequent: np.ndarray, cap: int | None, seed: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """The parts, cut down label by label; and how many training rows one of each class then stands for."""
    whole, *held_out, test = parts
    if not cap or len(whole) <= cap:
        return parts, np.zeros(0)
    kinds = dataset.kinds.codes
    train = np.union1d(whole[stratified_cap(kinds[whole], cap, seed, round(RARE_SHARE * cap))], frequent)
    held_out = [rows[stratified_cap(kinds[rows], round(HELD_OUT_SHARE * cap), seed)] for rows in held_out]
    before, after = (np.bincount(dataset.y[rows], minlength=len(dataset.classes)) for rows in (whole, train))
    return [train, *held_out, test], before / after.clip(1)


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
        test_repeats=~first_of_a_kind(test, ids, y),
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
    labelled = distinct = positions_of(is_usable[: dataset.training_rows])
    if not protocol.leaks:
        # Groups may share rows. Each keeps its copy until it is known which side the group is on.
        distinct = without_duplicates(labelled, row_ids([ids, units]) if grouped else ids, y, flows)
    elif not protocol.keeps_duplicates:
        distinct = without_duplicates(labelled, ids, y)
    dropped |= {
        "ignored": int((y == IGNORED).sum()),
        "unlabelled": int((y == UNLABELLED).sum()),
        "duplicate": len(labelled) - len(distinct),
    }
    is_frequent = np.zeros(len(distinct), bool)
    if not grouped:
        common = distinct[frequent_rows(flows[distinct], y[distinct], protocol.frequent_share)]
        is_frequent = also_in(distinct, common, units)
    pool = Pool(dataset, _capped(dataset, distinct[~is_frequent], rng), distinct[is_frequent], y, units, rng)
    dropped["over_cap"] = len(distinct) - len(pool.rows) - len(pool.frequent)
    del labelled, distinct, is_frequent, is_usable  # On many rows, each is large.
    _check_classes(dataset, np.r_[pool.rows, pool.frequent])

    folds: list[Fold] = []
    for name, (known, test) in protocol.outer_splits(pool).items():
        frequent, own_flows = protocol.frequent_in(pool, name), flows
        train, *others = protocol.inner_split(pool, np.asarray(known, POSITION), calibrate)
        parts = [np.sort(np.asarray(part, POSITION)) for part in (np.r_[train, frequent], *others, test)]
        _check_parts(pool, protocol, parts)
        before = sum(map(len, parts))
        if grouped:
            own_flows = flows.copy()
            merged = 3 if len(dataset) > dataset.training_rows else 4  # A test file is scored whole.
            parts[:merged] = [without_duplicates(part, ids, y, own_flows) for part in parts[:merged]]
        distinct_rows = sum(map(len, parts))
        parts, stands_for = _sampled(dataset, parts, frequent, protocol.sample_rows, seed)
        if not folds:
            dropped["duplicate"] += before - distinct_rows
            dropped |= {"not_sampled": distinct_rows - sum(map(len, parts))} if len(stands_for) else {}
        folds.append(replace(_fold(str(name), pool, parts, frequent, ids, own_flows), stands_for=stands_for))
    return Split(folds, dropped)
