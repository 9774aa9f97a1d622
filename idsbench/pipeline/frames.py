"""A protocol's folds as data frames, for models that run outside idsbench."""

from dataclasses import dataclass

import pandas as pd

from idsbench.pipeline.inputs import normalize, stressed
from idsbench.pipeline.local_rows import split_with_local_rows
from idsbench.pipeline.settings import Settings
from idsbench.support.parallel import thread_limit

Part = tuple[pd.DataFrame, pd.Series]


@dataclass(frozen=True)
class FoldFrames:
    """One fold. Each part is a pair `(X, y)`, indexed by the row's position in its source.

    Attributes:
        name: Empty under a protocol with one fold.
        calibration: Empty unless the overrides set a false-alarm budget or novelty.
        flows: For each part's name, how many flows each of its rows stands for.
    """

    name: str
    train: Part
    validation: Part
    calibration: Part
    test: Part
    flows: dict[str, pd.Series]


def fold_frames(settings: Settings) -> list[FoldFrames]:
    with thread_limit(settings.threads):
        dataset, found = settings.protocol.load(settings.dataset, settings.data), []
        classes = pd.Series(dataset.classes, dtype="str").array
        for fold in split_with_local_rows(dataset, settings).folds:
            inputs, parts, flows = normalize(stressed(dataset, fold, settings), fold, settings), {}, {}
            for name, rows in inputs.all_parts().items():
                index = pd.Index(dataset.source_rows(inputs.positions[name]), dtype=int, name="row")
                labels = pd.Series(classes.take(rows.y), index, name="label")
                parts[name] = (pd.DataFrame(rows.x, index, inputs.names), labels)
                flows[name] = pd.Series(inputs.flows[name], index, name="flows")
            found.append(FoldFrames(fold.name, flows=flows, **parts))
    return found
