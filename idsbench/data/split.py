"""The protocols: which rows train, validate, calibrate and test."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from idsbench.bounds import Probability, Share
from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import also_in, ids_with_past, renumbered, row_ids, without_duplicates
from idsbench.data.labels import IGNORED, UNLABELLED
from idsbench.data.leaks import hints_at_label
from idsbench.data.repeats import SMALLEST_CLASS, class_shares, frequent_rows
from idsbench.errors import UserError, listed
from idsbench.rows import draw_per_class, stratified_cap, stratified_share


@dataclass(frozen=True, kw_only=True)
class Protocol:
    name: Literal["strict", "holdout", "paper", "kfold", "unseen_attack"] = "strict"
    test_size: Share = 0.2
    validation_size: Share = 0.15
    calibration_size: Share = 0.15
    frequent_share: Probability = 0.01
    folds: Annotated[int, Field(ge=2, le=100)] = 5
    paper_deduplicates: bool = False
    paper_balances_first: bool = False

    @property
    def uses_test_file(self) -> bool:
        return self.name == "strict"

    @property
    def leaks(self) -> bool:
        return self.name == "paper"

    @property
    def keeps_duplicates(self) -> bool:
        return self.leaks and not self.paper_deduplicates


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


@dataclass(frozen=True)
class Split:
    folds: list[Fold]
    dropped: dict[str, int]  # Rows in no fold, by reason.


def _strata(units: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's unit, renumbered from 0, and each unit's rarest class."""
    unit_of_row = renumbered(units)
    strata = np.empty(unit_of_row.max(initial=-1) + 1, dtype=int)
    for label in np.argsort(-np.bincount(y), kind="stable"):
        strata[unit_of_row[y == label]] = label
    return unit_of_row, strata


def hold_out(
    rows: np.ndarray, units: np.ndarray, y: np.ndarray, share: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The remaining rows and a stratified share. Rows of one unit stay together."""
    unit_of_row, strata = _strata(units[rows], y[rows])
    held = stratified_share(strata, share, rng)[unit_of_row]
    return rows[~held], rows[held]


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


def _outer_splits(
    dataset: Dataset,
    protocol: Protocol,
    rows: np.ndarray,
    frequent: np.ndarray,
    units: np.ndarray,
    rng: np.random.Generator,
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each fold's rows to learn from and rows to test on."""
    y = dataset.y
    if len(dataset) > dataset.training_rows:
        return {"": (rows, dataset.training_rows + np.flatnonzero(y[dataset.training_rows :] >= 0))}
    if protocol.name == "kfold":
        unit_of_row, strata = _strata(units[rows], y[rows])
        dealt = np.lexsort((rng.random(len(strata)), strata)).argsort()[unit_of_row] % protocol.folds
        return {str(fold + 1): (rows[dealt != fold], rows[dealt == fold]) for fold in range(protocol.folds)}
    known, test = hold_out(rows, units, y, protocol.test_size, rng)
    if protocol.name != "unseen_attack":
        return {"": (known, test)}
    families = sorted(dataset.families[rows[y[rows] > 0]].unique())
    if len(families) < 2:
        raise UserError(
            f"protocol=unseen_attack needs two attack families or more, not only {listed(families)}."
        )
    # The benign test rows are dealt out, so that each counts once in the pooled figures.
    splits, benign = {}, test[y[test] == 0]
    for number, family in enumerate(families):
        member = np.asarray(dataset.families == family)
        rest, withheld = known[~member[known]], np.union1d(rows, frequent)
        withheld = withheld[member[withheld]]
        unlike_known = ~also_in(withheld, np.r_[rest, frequent[~member[frequent]]], units)
        splits[family] = (rest, np.union1d(benign[number :: len(families)], withheld[unlike_known]))
    return splits


def _units(dataset: Dataset, protocol: Protocol, ids: np.ndarray) -> np.ndarray:
    """Rows with the same number stay on one side of a split."""
    if protocol.leaks:
        return np.arange(len(ids))
    if dataset.groups is not None:
        return dataset.groups
    # A column such as an attack's number may yet be left out, and then tells no rows apart.
    sure = [name for name in dataset.columns if not hints_at_label(name, [])]
    return dataset.row_ids(sure) if 0 < len(sure) < len(dataset.columns) else ids


def split_rows(
    dataset: Dataset, protocol: Protocol, seed: int, calibrate: bool = False, window: int | None = None
) -> Split:
    """With a `window`, a model also sees a row's past, so rows are equal only if their pasts are."""
    rng, y = np.random.default_rng(seed), dataset.y
    ids = dataset.row_ids(dataset.columns)
    if not ids[: dataset.training_rows].any():
        raise UserError("Every feature is constant, so there is nothing to learn from.")
    ids = ids_with_past(ids, dataset.series, window or 1)
    units, flows = _units(dataset, protocol, ids), np.ones(len(y), np.int32)
    grouped = dataset.groups is not None and not protocol.leaks
    labelled = distinct = np.flatnonzero(y[: dataset.training_rows] >= 0)
    if not protocol.leaks:
        # Groups may share rows. Each keeps its copy until it is known which side the group is on.
        distinct = without_duplicates(labelled, row_ids([ids, units]) if grouped else ids, y, flows)
    elif protocol.paper_deduplicates:
        distinct = without_duplicates(labelled, ids, y)
    is_frequent = np.zeros(len(distinct), bool)
    if not grouped:
        common = distinct[frequent_rows(flows[distinct], y[distinct], protocol.frequent_share)]
        is_frequent = also_in(distinct, common, units)
    frequent, shares = distinct[is_frequent], class_shares(flows[distinct], y[distinct])[is_frequent]
    rows = _capped(dataset, distinct[~is_frequent], rng)
    _check_classes(dataset, np.r_[rows, frequent])

    folds, across_groups = [], 0
    for name, (known, test) in _outer_splits(dataset, protocol, rows, frequent, units, rng).items():
        train, validation = hold_out(known, units, y, protocol.validation_size, rng)
        calibration = train[:0]
        if calibrate:
            train, calibration = hold_out(train, units, y, protocol.calibration_size, rng)
        stays = np.asarray(dataset.families[frequent] != name) | (protocol.name != "unseen_attack")
        parts = [np.sort(np.r_[train, frequent[stays]]), validation, calibration, test]
        own_flows = flows
        if grouped:
            before, own_flows = sum(map(len, parts)), flows.copy()
            merged = 3 if len(dataset) > dataset.training_rows else 4
            parts[:merged] = [without_duplicates(part, ids, y, own_flows) for part in parts[:merged]]
            across_groups = across_groups or before - sum(map(len, parts))
        train, validation, calibration, test = parts
        if not (len(validation) and len(test) and (y[train] == 0).any() and y[train].any()):
            what = "distinct rows" if dataset.groups is None else "groups"
            raise UserError(
                f"Too few {what} to train on benign rows and attacks, and still validate and test."
            )
        repeats = ~np.isin(test, without_duplicates(test, ids, y))
        overlap = int(also_in(test, np.concatenate(parts[:3]), ids).sum())
        folds.append(
            Fold(
                name,
                train,
                validation,
                calibration,
                test,
                own_flows,
                frequent[stays],
                shares[stays],
                repeats,
                overlap,
            )
        )
    dropped = {
        "ignored": int((y == IGNORED).sum()),
        "unlabelled": int((y == UNLABELLED).sum()),
        "duplicate": len(labelled) - len(distinct) + across_groups,
        "over_cap": len(distinct) - len(rows) - len(frequent),
    }
    return Split(folds, dropped)
