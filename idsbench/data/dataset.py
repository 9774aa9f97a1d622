"""Load a described dataset: features, classes, groups, and what was left out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from idsbench.data import demo
from idsbench.data.description import DECIMAL_MARKS, Description
from idsbench.data.duplicates import row_ids
from idsbench.data.features import check_named_columns, excluded_by_name, left_out_columns
from idsbench.data.labels import assign_classes, benign_labels, label_column, may_be_label, one_spelling
from idsbench.data.leaks import ColumnLeaks, find_leaks
from idsbench.data.locate import Files, locate
from idsbench.readers.blocks import Reading
from idsbench.readers.cache import cached_table
from idsbench.readers.cells import Column, as_text, filled
from idsbench.readers.column_types import typed_on
from idsbench.readers.limits import check_limit
from idsbench.readers.names import is_named
from idsbench.readers.sources import FrameSource
from idsbench.readers.table import FlowTable, read_table
from idsbench.support.errors import UserError, listed
from idsbench.support.fingerprints import fingerprint


@dataclass(frozen=True)
class Dataset:
    """Rows of the training files, then rows of the test files."""

    description: Description  # With the label column and the benign labels settled.
    columns: dict[str, Column]  # The features.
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
    words: dict[str, pd.Categorical]  # For a numeric feature, the words that became gaps in it.
    notes: list[str]

    def __len__(self) -> int:
        return len(self.y)

    @property
    def bad_cells(self) -> dict[str, int]:
        return {name: int(filled(words).sum()) for name, words in self.words.items()}

    def source_rows(self, positions: np.ndarray) -> np.ndarray:
        """Positions among the rows of the training files, or of the test files."""
        return np.where(positions >= self.training_rows, positions - self.training_rows, positions)

    def labels_of(self, rows: np.ndarray) -> list[str]:
        return sorted(_present(self.kinds[rows]))

    def typed_on(self, rows: np.ndarray) -> dict[str, Column]:
        """The features, each numeric or text as the given rows alone would make it."""
        return {name: typed_on(rows, column, self.words.get(name)) for name, column in self.columns.items()}

    def row_ids(self, names: Iterable[str]) -> np.ndarray:
        """The same number for rows that are equal in these features, whichever type each is given."""
        names = list(names)
        words = [self.words[name] for name in names if name in self.words]
        return row_ids([*(self.columns[name] for name in names), *words])

    def leaks(self, columns: dict[str, Column], rows: np.ndarray) -> ColumnLeaks:
        """Of the given features and rows. One that `dataset.keep` names is at most suspicious."""
        return find_leaks(columns, rows, self.y[rows] > 0, self.labels_of(rows), self.description.keep)


def _present(labels: pd.Categorical) -> list[str]:
    return list(labels.categories[np.flatnonzero(np.bincount(labels.codes))])


def _read(description: Description, files: Files) -> FlowTable:
    if description.simulated_flows:
        return demo.demo_table(description.simulated_flows)

    def is_text(name: str) -> bool:
        return may_be_label(description, name) or is_named(name, description.group)

    def is_needed(name: str) -> bool:
        return is_text(name) or not excluded_by_name(description, name)

    reading = Reading(is_text, is_needed, description.columns, DECIMAL_MARKS[description.decimal])
    if isinstance(files.training[0], FrameSource):  # There is no parsing to save.
        return read_table(files.training, files.test, reading)
    settings = [
        getattr(description, key)
        for key in ("columns", "decimal", "label", "group", "drop", "keep", "identifiers", "leaks")
    ]
    formats = [source.suffix for source in files.training + files.test]
    key = fingerprint([files.identity(), formats, settings])
    return cached_table(key, lambda: read_table(files.training, files.test, reading))


def _in_path(pattern: str, name: str) -> str:
    """The parts of a file's path that the pattern's groups capture."""
    if not (found := re.search(pattern, name)):
        raise UserError(f"{name} is not laid out as the dataset is: its path should match {pattern!r}.")
    return "/".join(found.groups())


def _attack_kinds(
    description: Description, labels: pd.Categorical, file_of_row: np.ndarray, names: list[str]
) -> pd.Categorical:
    """Where a file's path names its attack, that name replaces the labels of its attack rows."""
    if not description.attack_in_path:
        return labels
    attacks = [_in_path(description.attack_in_path, name) for name in names]
    codes, kinds = pd.factorize(np.array([*labels.categories, *attacks], dtype=object))
    unnamed = labels.categories.isin(description.unnamed_attacks)[labels.codes]
    return pd.Categorical.from_codes(
        codes[np.where(unnamed, len(labels.categories) + file_of_row, labels.codes)], kinds
    )


def _groups(
    description: Description, table: FlowTable, file_of_row: np.ndarray, names: list[str]
) -> tuple[np.ndarray | None, np.ndarray]:
    """Each row's group, if there are groups, and its series."""
    named = [column for name, column in table.columns.items() if is_named(name, description.group)]
    keys = [as_text(column).codes for column in named]
    if description.group_in_path:
        of_file = np.array([_in_path(description.group_in_path, name) for name in names])
        keys.append(pd.factorize(of_file)[0][file_of_row])
    if not keys:
        return None, file_of_row
    groups = pd.MultiIndex.from_arrays(keys).factorize()[0]
    return groups, pd.factorize(groups * len(table.file_rows) + file_of_row)[0]


def _recognised(description: Description, names: list[str], table: FlowTable) -> list[str]:
    """Notes on files whose size shows them to be another part of the release than their name says."""
    return [
        f"{Path(name).name} has the {rows:,} rows of the publisher's {part} set."
        for name, rows in zip(names, table.file_rows, strict=False)
        for part, published in description.published_rows.items()
        if rows == published and part not in Path(name).name.lower()
    ]


def data_identity(description: Description, files: Files) -> str:
    """Equal for the same rows described alike, wherever the files lie."""
    return fingerprint([files.identity(), replace(description, path=None, test_path=None)])


def load_dataset(
    description: Description, with_test: bool = True, frame: pd.DataFrame | None = None
) -> Dataset:
    files = locate(description, with_test, frame)
    identity, table = data_identity(description, files), _read(description, files)
    names = [source.name for source in files.training + files.test]
    where = (names or [description.name])[0]
    check_named_columns(description, table, where)
    label = label_column(description, list(table.columns), where)
    left_out = left_out_columns(description, table, label)
    columns = {name: column for name, column in table.columns.items() if name not in left_out}
    written = as_text(columns.pop(label))
    if not columns:
        raise UserError(f"{where} has no features: only the label and {listed(left_out)}. See dataset.keep.")

    training_rows = sum(table.file_rows[: len(files.training) or 1])
    file_of_row = np.repeat(np.arange(len(table.file_rows), dtype=np.int32), table.file_rows)
    labels = one_spelling(written, training_rows, f"The label column {label!r} of {where}")
    kinds = _attack_kinds(description, labels, file_of_row, names).remove_unused_categories()
    check_limit(where, "classes", len(kinds.categories))
    trained = _present(kinds[:training_rows])
    benign = benign_labels(description, trained)
    description = replace(description, label=description.label or [label], benign=benign)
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
        words={name: words for name, words in table.words.items() if name in columns},
        notes=[*filter(None, [description.note]), *files.notes, *_recognised(description, names, table)],
    )
