"""Load a described dataset: features, classes, groups, and what was left out."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from idsbench.data import demo
from idsbench.data.blocks import Reading
from idsbench.data.cache import cached_table
from idsbench.data.cells import Column, as_text
from idsbench.data.description import DECIMAL_MARKS, Description
from idsbench.data.identifiers import identifier_content, is_label_like, role_of
from idsbench.data.labels import benign_labels, class_of, family_of, label_column, may_be_label, one_spelling
from idsbench.data.limits import check_limit
from idsbench.data.locate import Files, locate
from idsbench.data.names import is_named
from idsbench.data.table import Table, read_table
from idsbench.errors import UserError, listed
from idsbench.fingerprints import fingerprint


@dataclass(frozen=True)
class Dataset:
    """Rows of the training files, then rows of the test files."""

    description: Description  # With the label column and the benign labels settled.
    columns: dict[str, Column]  # The features.
    y: np.ndarray  # Positions in `classes`; -1 for rows that the description ignores.
    classes: list[str]  # Benign first.
    kinds: pd.Categorical  # Each row's label as written: its attack type.
    families: pd.Categorical
    groups: np.ndarray | None
    series: np.ndarray  # Rows of one group in one file, which follow each other in time.
    training_rows: int
    synthetic: bool
    identity: str
    files: list[dict]
    left_out: dict[str, str]  # Why each of the other columns is no feature.
    bad_cells: dict[str, int]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.y)


def _excluded_by_name(description: Description, name: str) -> str | None:
    if is_named(name, description.drop):
        return "dataset.drop"
    if is_named(name, description.keep):
        return None
    if is_named(name, description.group):
        return "group"
    if is_named(name, description.leaks):
        return "gives the label away"
    if name == demo.MARK:
        return "marks synthetic rows"
    if role_of(name) or is_named(name, description.identifiers):
        return "identifier"
    return "derived from the label" if is_label_like(name) else None


def _read(description: Description, files: Files) -> Table:
    if description.simulated_flows:
        return demo.demo_table(description.simulated_flows)

    def is_text(name: str) -> bool:
        return may_be_label(description, name) or is_named(name, description.group)

    def is_needed(name: str) -> bool:
        return is_text(name) or not _excluded_by_name(description, name)

    reading = Reading(is_text, is_needed, description.columns, DECIMAL_MARKS[description.decimal])
    settings = [
        getattr(description, key)
        for key in ("columns", "decimal", "label", "group", "drop", "keep", "identifiers", "leaks")
    ]
    formats = [source.suffix for source in files.training + files.test]
    key = fingerprint([files.identity(), formats, settings])
    return cached_table(key, lambda: read_table(files.training, files.test, reading))


def in_path(pattern: str, name: str) -> str:
    """The parts of a file's path that the pattern's groups capture."""
    if not (found := re.search(pattern, name)):
        raise UserError(f"{name} is not laid out as the dataset is: its path should match {pattern!r}.")
    return "/".join(found.groups())


def attack_kinds(
    description: Description, labels: pd.Categorical, file_of_row: np.ndarray, names: list[str]
) -> pd.Categorical:
    """Where a file's path names its attack, that name replaces the labels of its attack rows."""
    if not description.attack_in_path:
        return labels
    attacks = [in_path(description.attack_in_path, name) for name in names]
    codes, kinds = pd.factorize(np.array([*labels.categories, *attacks], dtype=object))
    unnamed = labels.categories.isin(description.unnamed_attacks)[labels.codes]
    return pd.Categorical.from_codes(
        codes[np.where(unnamed, len(labels.categories) + file_of_row, labels.codes)], kinds
    )


def _groups(
    description: Description, table: Table, file_of_row: np.ndarray, names: list[str]
) -> np.ndarray | None:
    keys = [
        as_text(column).codes for name, column in table.columns.items() if is_named(name, description.group)
    ]
    if description.group_in_path:
        keys.append(
            pd.factorize(np.array([in_path(description.group_in_path, name) for name in names]))[0][
                file_of_row
            ]
        )
    return pd.MultiIndex.from_arrays(keys).factorize()[0] if keys else None


def _left_out(description: Description, table: Table, label: str) -> dict[str, str]:
    reasons = {
        name: _excluded_by_name(description, name)
        for name in [*table.unread, *table.columns]
        if name != label
    }
    for name, column in table.columns.items():
        if name != label and not reasons[name] and not is_named(name, description.keep):
            content = identifier_content(column[: table.file_rows[0]])
            reasons[name] = content and f"identifier: {content}"
    return {name: reason for name, reason in reasons.items() if reason}


def _recognised(description: Description, names: list[str], table: Table) -> list[str]:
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


def load_dataset(description: Description, with_test: bool = True) -> Dataset:
    files = locate(description, with_test)
    identity, table = data_identity(description, files), _read(description, files)
    sources = files.training + files.test
    names = [source.name for source in sources]
    where, every_column = (names or [description.name])[0], [*table.unread, *table.columns]
    for key in ("drop", "keep", "group"):
        if unknown := [name for name in getattr(description, key) if not is_named(name, every_column)]:
            raise UserError(
                f"dataset.{key} names {listed(unknown)}, but {where} has {listed(every_column, 100)}."
            )
    label = label_column(description, list(table.columns), where)
    left_out = _left_out(description, table, label)
    columns = {
        name: column for name, column in table.columns.items() if name != label and name not in left_out
    }
    if not columns:
        raise UserError(f"{where} has no features: only the label and {listed(left_out)}. See dataset.keep.")

    training_rows = sum(table.file_rows[: len(files.training) or 1])
    file_of_row = np.repeat(np.arange(len(table.file_rows), dtype=np.int32), table.file_rows)
    written = as_text(table.columns[label])
    check_limit(f"The label column {label!r} of {where}", "classes", len(written.categories) // 4)
    kinds = attack_kinds(description, one_spelling(written, training_rows), file_of_row, names)
    kinds = kinds.remove_unused_categories()
    check_limit(f"The label column {label!r} of {where}", "classes", len(kinds.categories))
    trained = list(
        kinds.categories[np.bincount(kinds.codes[:training_rows], minlength=len(kinds.categories)) > 0]
    )
    description = replace(
        description, label=description.label or [label], benign=benign_labels(description, trained)
    )
    family = {kind: family_of(description, kind) for kind in kinds.categories}
    named = {kind: class_of(description, name) for kind, name in family.items() if name is not None}
    # Classes that only the test files have come last, so that they renumber nothing.
    known = {named[kind] for kind in trained if kind in named}
    classes = sorted(
        set(named.values()), key=lambda c: (c != description.benign[0], c not in known, c.casefold())
    )
    if len(known) < 2:
        raise UserError(
            f"{where} has one class only, {listed(known)}. Training needs benign rows and attacks."
        )

    groups = _groups(description, table, file_of_row, names)
    return Dataset(
        description=description,
        columns=columns,
        y=np.array([classes.index(named[kind]) if kind in named else -1 for kind in kinds.categories])[
            kinds.codes
        ],
        classes=classes,
        kinds=kinds,
        families=pd.Categorical(list(family.values()))[kinds.codes],
        groups=groups,
        series=file_of_row
        if groups is None
        else pd.factorize(groups * len(table.file_rows) + file_of_row)[0],
        training_rows=training_rows,
        synthetic=demo.MARK in every_column,
        identity=identity,
        files=[
            {
                "name": source.member or Path(source.name).name,
                "role": "training" if position < len(files.training) else "test",
                "rows": rows,
                "sha256": files.sha256[source.path],
                "release": description.releases.get(files.sha256[source.path]),
            }
            for position, (source, rows) in enumerate(zip(sources, table.file_rows, strict=False))
        ],
        left_out=left_out,
        bad_cells=table.bad_cells,
        notes=[*filter(None, [description.note]), *files.notes, *_recognised(description, names, table)],
    )
