"""The defects of a dataset that inflate or distort results."""

from collections import defaultdict

import numpy as np
import pandas as pd
import xxhash

from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import also_in, row_ids, without_duplicates
from idsbench.data.labels import UNLABELLED
from idsbench.data.leaks import lookup_guesses
from idsbench.readers.cells import Column, filled
from idsbench.support.parallel import parallel_map

SAMPLE_ROWS = 200_000


def _values(column: Column) -> np.ndarray:
    return column.codes if isinstance(column, pd.Categorical) else column


def _counts(dataset: Dataset, rows: np.ndarray) -> dict[str, int]:
    counts = np.bincount(dataset.y[rows], minlength=len(dataset.classes))
    return dict(zip(dataset.classes, counts.tolist(), strict=True))


def audit(dataset: Dataset, overlaps: list[dict], seed: int) -> dict:
    y, columns = dataset.y, dataset.columns
    labelled = np.flatnonzero(y >= 0)
    training, test = labelled[labelled < dataset.training_rows], labelled[labelled >= dataset.training_rows]
    ids = row_ids(columns.values())
    distinct = without_duplicates(training, ids, y)
    contested = distinct[pd.Index(ids[distinct]).duplicated()]
    constant = [name for name, column in columns.items() if len(pd.unique(_values(column))) == 1]
    alike = defaultdict(list)
    for name, column in columns.items():
        if name not in constant:
            words = tuple(column.categories) if isinstance(column, pd.Categorical) else ()
            alike[xxhash.xxh3_128_digest(_values(column).astype(float) + 0.0), words].append(name)
    sample = np.random.default_rng(seed).permutation(training)[:SAMPLE_ROWS]
    accuracies = parallel_map(
        lambda column: float(np.mean(lookup_guesses(column[sample], y[sample]) == y[sample][1::2])),
        columns.values(),
    )
    infinite = {name: int(np.isinf(_values(column)).sum()) for name, column in columns.items()}
    gaps = {name: int((~filled(column)).sum()) for name, column in columns.items()}
    leaks = dataset.leaks(columns, training)
    return {
        "name": dataset.description.name,
        "synthetic": dataset.synthetic,
        "notes": dataset.notes,
        "files": dataset.files,
        "rows": len(dataset),
        "features": len(columns),
        "groups": None if dataset.groups is None else len(np.unique(dataset.groups)),
        "classes": {"training": _counts(dataset, training), "test": _counts(dataset, test)},
        "unlabelled": int((y == UNLABELLED).sum()),
        "duplicates": len(training) - len(distinct),
        "equal_rows_with_different_labels": int(also_in(training, contested, ids).sum()),
        "overlap": overlaps,
        "only_in_test": sorted(set(dataset.kinds[test].unique()) - set(dataset.kinds[training].unique())),
        "left_out": dataset.left_out | dict.fromkeys(leaks.disguised, "gives the label away"),
        "suspicious_columns": leaks.suspicious,
        "constant_columns": constant,
        "identical_columns": [names for names in alike.values() if len(names) > 1],
        "infinities": {name: count for name, count in infinite.items() if count},
        "gaps": {name: count for name, count in gaps.items() if count},
        "words_among_numbers": dataset.bad_cells,
        "majority_accuracy": float(np.bincount(y[training]).max() / len(training)),
        "single_column_accuracy": dict(
            sorted(zip(columns, accuracies, strict=True), key=lambda pair: -pair[1])[:5]
        ),
    }
