"""Load a described dataset: features, classes, groups, and what was left out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from idsbench.data import demo
from idsbench.data.description import Description
from idsbench.data.duplicates import row_ids, stored_row_ids
from idsbench.data.features import check_named_columns, left_out_columns
from idsbench.data.labelling import RuleMatches, in_path, labelled, unused_rules
from idsbench.data.labels import assign_classes, benign_labels, one_spelling
from idsbench.data.leaks import ColumnLeaks, find_leaks
from idsbench.data.locate import Files
from idsbench.data.reading import read_described
from idsbench.data.rules import rules_of
from idsbench.data.times import Times, flow_times
from idsbench.readers.cells import Column, as_text, text_of, used_words
from idsbench.readers.columns import Columns
from idsbench.readers.letter_case import case_matters, in_lower_case
from idsbench.readers.names import is_named
from idsbench.readers.table import FlowTable
from idsbench.support.errors import UserError, listed
from idsbench.support.fingerprints import fingerprint

# The keys that the first release lacked, with the values at which they change nothing.
LATER_KEYS: dict[str, Any] = {"rename": {}, "features": "all", "label_in_path": None, "rules": [], "time": []}
CLOCK_KEYS = ("day_first", "day_starts")
CASE_ROWS = 2**20


class Target(NamedTuple):
    """Another network's dataset, whose rows stand in place of a test file's."""

    name: str
    is_source: bool
    groups: np.ndarray | None


@dataclass(frozen=True)
class Dataset:
    """Rows of the training files, then rows of the test files."""

    description: Description  # With the label column and the benign labels settled.
    columns: Columns  # The features. Only labels, groups and times are in memory.
    y: np.ndarray  # Positions in `classes`; IGNORED or UNLABELLED for rows that have none.
    classes: list[str]  # Benign first.
    kinds: pd.Categorical  # Each row's label as written: its attack type.
    families: pd.Categorical
    groups: np.ndarray | None
    series: np.ndarray  # Rows of one group in one file, which follow each other in time.
    training_rows: int
    synthetic: bool
    identity: str
    files: list[Any]
    left_out: dict[str, str]  # Why each of the other columns is no feature.
    bad_cells: dict[str, int]  # For a numeric feature, how many words became gaps in it.
    notes: list[str]
    extractor: str
    rules: list[RuleMatches]
    times: Times | None = None  # Read only for a protocol that asks.
    target: Target | None = None

    def __len__(self) -> int:
        return len(self.y)

    @property
    def has_test_file(self) -> bool:
        return len(self) > self.training_rows and not self.target

    def source_rows(self, positions: np.ndarray) -> np.ndarray:
        """Positions among the rows of the training files, or of the test files."""
        return np.where(positions >= self.training_rows, positions - self.training_rows, positions)

    def labels_of(self, rows: np.ndarray) -> list[str]:
        return sorted(_present(self.kinds[rows]))

    def row_ids(self, names: Iterable[str]) -> np.ndarray:
        """The same number for rows that are equal in these features, whichever type each is given."""
        return stored_row_ids(self.columns.only(names))

    def leaks(self, columns: dict[str, Column], rows: np.ndarray) -> ColumnLeaks:
        """Of features taken from the given rows. One that `dataset.keep` names is at most suspicious."""
        return find_leaks(columns, self.y[rows] > 0, self.labels_of(rows), self.description.keep)


def _present(labels: pd.Categorical) -> list[str]:
    return list(labels.categories[used_words(labels)])


def _attack_kinds(
    description: Description, labels: pd.Categorical, file_of_row: np.ndarray, names: list[str]
) -> pd.Categorical:
    """Where a file's path names its attack, that name replaces the labels of its attack rows."""
    if not description.attack_in_path:
        return labels
    attacks = [in_path(description.attack_in_path, name) for name in names]
    unnamed = labels.categories.isin(description.unnamed_attacks)[labels.codes]
    codes = np.where(unnamed, len(labels.categories) + file_of_row, labels.codes)
    return text_of(codes, [*labels.categories, *attacks])


def _groups(
    description: Description, table: FlowTable, file_of_row: np.ndarray, names: list[str]
) -> tuple[np.ndarray | None, np.ndarray]:
    """Each row's group, if there are groups, and its series."""
    keys = [as_text(table.columns[name]).codes for name in table.columns if is_named(name, description.group)]
    if description.group_in_path:
        of_file = np.array([in_path(description.group_in_path, name) for name in names])
        keys.append(pd.factorize(of_file)[0][file_of_row])
    if not keys:
        return None, file_of_row.astype(np.min_scalar_type(len(table.file_rows)))
    groups = row_ids(keys)
    return groups, row_ids([groups, file_of_row])


def _recognised(description: Description, names: list[str], table: FlowTable) -> list[str]:
    """Notes on files whose size shows them to be another part of the release than their name says."""
    return [
        f"{Path(name).name} has the {rows:,} rows of the publisher's {part} set."
        for name, rows in zip(names, table.file_rows, strict=False)
        for part, published in description.published_rows.items()
        if rows == published and part not in Path(name).name.lower()
    ]


def data_identity(description: Description, files: Files, with_time: bool = False) -> str:
    """Equal for the same rows described alike, wherever the files lie, and in every release."""
    keys = vars(description) | {"path": None, "test_path": None, "rules": rules_of(description)}
    if description.label_in_path:
        keys["label_in_path"] = [re.findall(description.label_in_path, name)[:1] for name in files.names]
    unused = {key for key, usual in LATER_KEYS.items() if keys[key] == usual}
    unused |= set() if with_time or keys["rules"] else set(CLOCK_KEYS)
    stated = {key: value for key, value in keys.items() if key not in unused}
    return fingerprint([files.identity(), [Description.__module__, Description.__name__, stated]])


def features_of(table: FlowTable, left_out: Iterable[str]) -> Columns:
    """Text is in lower case, unless the first file's first rows show that case matters in its column."""
    columns = table.columns.only(name for name in table.columns if name not in left_out)
    first_rows = slice(min(next(filter(None, table.file_rows)), CASE_ROWS))
    texts = columns.take(first_rows, [name for name in columns if name in columns.text])
    cased = {name for name, text in texts.items() if case_matters(name, as_text(text))}
    return columns.changed(lambda name, column: column if name in cased else in_lower_case(column))


def dataset_in(
    description: Description, files: Files, with_time: bool = False, judge_content: bool = True
) -> Dataset:
    identity, names = data_identity(description, files, with_time), files.names
    where = (names or [description.name])[0]
    table = read_described(description, files, with_time=with_time)
    table, label, written, rules = labelled(description, table, names, where)
    check_named_columns(description, table, where)
    left_out = left_out_columns(description, table, label, judge_content)
    columns = features_of(table, {*left_out, label or ""})
    if not columns:
        raise UserError(f"{where} has no features: only the label and {listed(left_out)}. See dataset.keep.")

    training_rows = sum(table.file_rows[: len(files.training) or 1])
    file_of_row = np.repeat(np.arange(len(table.file_rows), dtype=np.int32), table.file_rows)
    labels = one_spelling(
        written, training_rows, f"The label column {label!r} of {where}" if label else where
    )
    kinds = _attack_kinds(description, labels, file_of_row, names)
    used = used_words(kinds)
    kinds = kinds if used.all() else kinds.remove_categories(kinds.categories[~used])
    trained = _present(kinds[:training_rows])
    benign = benign_labels(description, trained)
    description = replace(description, label=description.label or ([label] if label else []), benign=benign)
    classes, y, families = assign_classes(description, kinds, trained, where)
    groups, series = _groups(description, table, file_of_row, names)
    return Dataset(
        description=description,
        columns=columns,
        y=y,
        classes=classes,
        kinds=kinds,
        families=families,
        groups=groups,
        series=series,
        training_rows=training_rows,
        synthetic=is_named(demo.MARK, table.names),
        identity=identity,
        files=files.facts(table.file_rows, description.releases),
        left_out=left_out,
        bad_cells={name: count for name, count in table.bad_cells.items() if name in columns},
        notes=[
            *filter(None, [description.note]),
            *files.notes,
            *table.notes,
            *_recognised(description, names, table),
            *unused_rules(rules),
        ],
        extractor=table.extractor,
        rules=rules,
        times=flow_times(description, table, where) if with_time else None,
    )
