"""Two datasets as one, on the columns that they share: the source's rows, and then the target's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from idsbench.data.dataset import Dataset, Target
from idsbench.data.labels import one_spelling
from idsbench.readers.cells import Column, joined_text
from idsbench.readers.columns import Columns, Selection
from idsbench.readers.extractors import different_extractors
from idsbench.readers.names import column_key
from idsbench.support.errors import UserError
from idsbench.support.fingerprints import fingerprint

FEWEST_SHARED = 3  # Fewer are a coincidence of names, such as `duration` and `protocol`.


def _is_same(source: Dataset, target: Dataset) -> bool:
    ours, theirs = ([(file["sha256"], file["rows"]) for file in each.files] for each in (source, target))
    if ours != theirs and set(ours) & set(theirs):
        raise UserError(
            "Some files are in both the source and the target. Give each its own, or both the same."
        )
    return ours == theirs and len(source) == len(target)


def _shared(source: Dataset, target: Dataset) -> dict[str, str]:
    """The target's name for each of the source's features that it has."""
    theirs = {column_key(name): name for name in target.columns}
    shared = {name: theirs[column_key(name)] for name in source.columns if column_key(name) in theirs}
    if len(shared) < min(FEWEST_SHARED, len(source.columns)):
        raise UserError(
            f"{source.description.name} and {target.description.name} share {len(shared)} features, too few "
            "to transfer. Try dataset.features=basic, or match their columns with dataset.rename."
        )
    return shared


def _joined(source: Columns, target: Columns, shared: dict[str, str]) -> Columns:
    def fetch(piece: int, rows: Selection, names: Sequence[str]) -> dict[str, Column]:
        if piece < len(source.sizes):
            return source.fetch(piece, rows, names)
        found = target.fetch(piece - len(source.sizes), rows, [shared[name] for name in names])
        return {name: found[shared[name]] for name in names}

    mixed = source.mixed | {ours for ours, theirs in shared.items() if theirs in target.mixed}
    joined = Columns(list(shared), source.sizes + target.sizes, fetch, mixed, frozenset())
    return joined.typed_on(slice(source.edges[-1]))


def with_target(source: Dataset, target: Dataset) -> Dataset:
    """Both are binary. The source alone decides each column's name and type."""
    columns = _joined(source.columns, target.columns, _shared(source, target))
    kinds = one_spelling(joined_text([source.kinds, target.kinds]), len(source), "The source and the target")
    extractors = sorted({source.extractor, target.extractor} - {""})
    return replace(
        source,
        columns=columns,
        y=np.r_[source.y, target.y],
        kinds=kinds,
        families=pd.api.types.union_categoricals([source.families, target.families]),
        groups=None if source.groups is None else np.pad(source.groups, (0, len(target))),
        series=np.r_[source.series, target.series.astype(np.int32) + int(source.series.max()) + 1],
        synthetic=source.synthetic or target.synthetic,
        identity=fingerprint([source.identity, target.identity]),
        files=source.files + [file | {"role": "target"} for file in target.files],
        left_out=source.left_out
        | {name: "not in the target" for name in source.columns if name not in columns},
        bad_cells=columns.bad_cells(),
        notes=list(dict.fromkeys(source.notes + target.notes))
        + [different_extractors(*extractors)] * (len(extractors) > 1),
        target=Target(target.description.name, _is_same(source, target), target.groups),
    )
