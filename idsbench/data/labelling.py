"""Each row's label: from rules, from a column, or from its file's path."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from idsbench.data.description import Description
from idsbench.data.labels import label_column, may_be_label
from idsbench.data.rules import RULE, rules_of
from idsbench.readers.cells import as_text, text_of
from idsbench.readers.table import FlowTable
from idsbench.support.errors import UserError


class RuleMatches(TypedDict):
    label: str
    flows: int  # For which it is the first rule that matches.


class Labelled(NamedTuple):
    table: FlowTable
    column: str | None  # The one that holds the labels, if any does.
    labels: pd.Categorical
    rules: list[RuleMatches]


def in_path(pattern: str, name: str) -> str:
    """The parts of a file's path that the pattern's groups capture."""
    if not (found := re.search(pattern, name)):
        raise UserError(f"{name} is not laid out as the dataset is: its path should match {pattern!r}.")
    return "/".join(filter(None, found.groups()))


def labelled(description: Description, table: FlowTable, paths: list[str], where: str) -> Labelled:
    """Rules come first. The path comes next, unless the files have the column that `label` names."""
    if RULE in table.columns:
        columns = table.columns.only(name for name in table.columns if name != RULE)
        names = [rule.label for rule in rules_of(description)]
        numbers = np.asarray(table.columns[RULE]).astype(np.int32)
        counts = np.bincount(numbers, minlength=len(names)).tolist()
        matches = [RuleMatches(label=name, flows=count) for name, count in zip(names, counts, strict=False)]
        labels = text_of(numbers, [*names, *description.benign[:1], "benign"])
        return Labelled(replace(table, columns=columns), None, labels, matches)
    has_column = description.label and any(may_be_label(description, name) for name in table.columns)
    if description.label_in_path and paths and not has_column:
        file_of_row = np.repeat(np.arange(len(paths), dtype=np.int32), table.file_rows)
        labels = text_of(file_of_row, [in_path(description.label_in_path, path) for path in paths])
        return Labelled(table, None, labels, [])
    column = label_column(description, table.names, where)
    return Labelled(table, column, as_text(table.columns[column]), [])


def unused_rules(rules: list[RuleMatches]) -> list[str]:
    return [
        f"Rule {number} ({rule['label']}) labels no flow. Its `src` is the side that began a flow, and a "
        "time without a zone is UTC."
        for number, rule in enumerate(rules, 1)
        if not rule["flows"]
    ]
