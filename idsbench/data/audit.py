"""The defects of a dataset that inflate or distort results."""

from collections import defaultdict

import numpy as np
import pandas as pd
import xxhash

from idsbench.data import demo
from idsbench.data.dataset import Dataset, features_of
from idsbench.data.description import Description
from idsbench.data.duplicates import also_in, first_of_a_kind, positions_of, without_duplicates
from idsbench.data.features import check_named_columns, left_out_columns
from idsbench.data.labelling import RuleMatches, labelled, unused_rules
from idsbench.data.labels import UNLABELLED
from idsbench.data.leaks import lookup_guesses
from idsbench.data.locate import Files
from idsbench.data.reading import read_described
from idsbench.readers.cells import Column, filled
from idsbench.readers.columns import Columns
from idsbench.readers.names import is_named
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import stratified_cap

SAMPLE_ROWS, LEAK_ROWS = 200_000, 2_000_000


def _values(column: Column) -> np.ndarray:
    return column.codes if isinstance(column, pd.Categorical) else column


def _counts(dataset: Dataset, rows: np.ndarray) -> dict[str, int]:
    counts = np.bincount(dataset.y[rows], minlength=len(dataset.classes))
    return dict(zip(dataset.classes, counts.tolist(), strict=True))


def _column_facts(columns: Columns) -> dict:
    constant, alike, infinite, gaps = [], defaultdict(list), {}, {}
    for name, column in columns.items():
        values, gaps[name] = _values(column), int((~filled(column)).sum())
        infinite[name] = int(np.isinf(values).sum())
        if gaps[name] == len(values) or (values == values[0]).all():
            constant.append(name)
        else:
            words = tuple(column.categories) if isinstance(column, pd.Categorical) else ()
            alike[xxhash.xxh3_128_digest(np.add(values, 0.0, dtype=float)), words].append(name)
    return {
        "features": len(columns),
        "feature_names": list(columns),
        "constant_columns": constant,
        "identical_columns": [names for names in alike.values() if len(names) > 1],
        "infinities": {name: count for name, count in infinite.items() if count},
        "gaps": {name: count for name, count in gaps.items() if count},
    }


def audit_without_labels(description: Description, files: Files, cause: str) -> dict:
    """What can be said of rows that no run could train on."""
    table, where = read_described(description, files), files.names[0]
    rules: list[RuleMatches] = []
    if description.rules:
        table, _, _, rules = labelled(description, table, files.names, where)
    check_named_columns(description, table, where)
    left_out = left_out_columns(description, table, None)
    columns = features_of(table, left_out)
    return {
        "name": description.name,
        "synthetic": is_named(demo.MARK, table.names),
        "notes": [
            *files.notes,
            *table.notes,
            *unused_rules(rules),
            f"These rows can be scored, but not trained on. {cause}",
        ],
        "files": files.facts(table.file_rows, description.releases),
        "extractor": table.extractor,
        "rules": rules,
        "rows": sum(table.file_rows),
        "left_out": left_out,
        **_column_facts(columns),
        "words_among_numbers": {name: count for name, count in table.bad_cells.items() if name in columns},
    }


def audit(dataset: Dataset, overlaps: list[dict], seed: int) -> dict:
    y, columns = dataset.y, dataset.columns
    labelled = positions_of(y >= 0)
    training, test = labelled[labelled < dataset.training_rows], labelled[labelled >= dataset.training_rows]
    ids = dataset.row_ids(columns)
    distinct = without_duplicates(training, ids, y)
    contested = distinct[~first_of_a_kind(distinct, ids, np.zeros_like(y))]
    sample = np.random.default_rng(seed).permutation(training)[:SAMPLE_ROWS].copy()
    accuracies = parallel_map(
        lambda column: float(np.mean(lookup_guesses(column, y[sample]) == y[sample][1::2])),
        columns.take(sample).values(),
    )
    judged = training[stratified_cap(y[training], LEAK_ROWS, seed)]
    leaks = dataset.leaks(columns.take(judged), judged)
    return {
        "name": dataset.description.name,
        "synthetic": dataset.synthetic,
        "notes": dataset.notes,
        "files": dataset.files,
        "extractor": dataset.extractor,
        "rules": dataset.rules,
        "rows": len(dataset),
        "groups": None if dataset.groups is None else int(dataset.groups.max()) + 1,
        "classes": {"training": _counts(dataset, training), "test": _counts(dataset, test)},
        "unlabelled": int((y == UNLABELLED).sum()),
        "duplicates": len(training) - len(distinct),
        "equal_rows_with_different_labels": int(also_in(training, contested, ids).sum()),
        "overlap": overlaps,
        "only_in_test": sorted(set(dataset.kinds[test].unique()) - set(dataset.kinds[training].unique())),
        "left_out": dataset.left_out | dict.fromkeys(leaks.disguised, "gives the label away"),
        "suspicious_columns": leaks.suspicious,
        **_column_facts(columns),
        "words_among_numbers": dataset.bad_cells,
        "majority_accuracy": float(np.bincount(y[training]).max() / len(training)),
        "single_column_accuracy": dict(
            sorted(zip(columns, accuracies, strict=True), key=lambda pair: -pair[1])[:5]
        ),
    }
