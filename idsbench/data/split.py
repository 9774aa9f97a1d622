"""The protocols: which rows train, validate, calibrate and test."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from idsbench.bounds import Share
from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import also_in, renumbered, row_ids, without_duplicates
from idsbench.errors import UserError, listed
from idsbench.rows import draw_per_class, stratified_cap, stratified_share

SMALLEST_CLASS = 3  # A row each to train, validate and test.


@dataclass(frozen=True, kw_only=True)
class Protocol:
    name: Literal["strict", "holdout", "paper", "kfold", "unseen_attack"] = "strict"
    test_size: Share = 0.2
    validation_size: Share = 0.15
    calibration_size: Share = 0.15
    folds: Annotated[int, Field(ge=2, le=100)] = 5
    paper_deduplicates: bool = False
    paper_balances_first: bool = False

    @property
    def uses_test_file(self) -> bool:
        return self.name == "strict"

    @property
    def leaks(self) -> bool:
        return self.name == "paper"


@dataclass(frozen=True)
class Fold:
    """Sorted positions in the dataset."""

    name: str
    train: np.ndarray
    validation: np.ndarray
    calibration: np.ndarray
    test: np.ndarray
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
    dataset: Dataset, protocol: Protocol, rows: np.ndarray, units: np.ndarray, rng: np.random.Generator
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
    splits = {}
    for family in families:
        member = np.asarray(dataset.families == family)
        rest, withheld = known[~member[known]], rows[member[rows]]
        splits[family] = (rest, np.union1d(test[y[test] == 0], withheld[~also_in(withheld, rest, units)]))
    return splits


def split_rows(dataset: Dataset, protocol: Protocol, seed: int, calibrate: bool = False) -> Split:
    rng, y = np.random.default_rng(seed), dataset.y
    ids = row_ids(dataset.columns.values())
    units = np.arange(len(y)) if protocol.leaks else ids if dataset.groups is None else dataset.groups
    if not ids[: dataset.training_rows].any():
        raise UserError("Every feature is constant, so there is nothing to learn from.")
    labelled = distinct = np.flatnonzero(y[: dataset.training_rows] >= 0)
    deduplicate = protocol.paper_deduplicates or not protocol.leaks
    if deduplicate:
        # Groups may share rows. Each keeps its copy until it is known which side the group is on.
        grouped = dataset.groups is not None and not protocol.leaks
        distinct = without_duplicates(labelled, row_ids([ids, units]) if grouped else ids, y)
    rows = _capped(dataset, distinct, rng)
    _check_classes(dataset, rows)

    folds, across_groups = [], 0
    for name, (known, test) in _outer_splits(dataset, protocol, rows, units, rng).items():
        if deduplicate and dataset.groups is not None:
            before = len(known) + len(test)
            known = without_duplicates(known, ids, y)
            test = test if len(dataset) > dataset.training_rows else without_duplicates(test, ids, y)
            across_groups = across_groups or before - len(known) - len(test)
        train, validation = hold_out(known, units, y, protocol.validation_size, rng)
        calibration = train[:0]
        if calibrate:
            train, calibration = hold_out(train, units, y, protocol.calibration_size, rng)
        if not (len(validation) and len(test) and (y[train] == 0).any() and y[train].any()):
            what = "distinct rows" if dataset.groups is None else "groups"
            raise UserError(
                f"Too few {what} to train on benign rows and attacks, and still validate and test."
            )
        folds.append(Fold(name, train, validation, calibration, test, int(also_in(test, known, ids).sum())))
    dropped = {
        "ignored": int((y < 0).sum()),
        "duplicate": len(labelled) - len(distinct) + across_groups,
        "over_cap": len(distinct) - len(rows),
    }
    return Split(folds, dropped)
