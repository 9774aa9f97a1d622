"""LSH-SMOTE beside imbalanced-learn's SMOTE."""

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.neighbors import NearestNeighbors

from benchmarks.look_alikes import cicids
from benchmarks.material import pooled
from benchmarks.measuring import ratio, tenths, timed
from idsbench.preprocessing.lsh_smote import LSHSmote
from idsbench.reporting.tables import Cell, Number, Table, count


def against_smote() -> Table:
    rows: list[list[Cell]] = []
    for task in ("binary", "multiclass"):
        data = pooled("dataset=cicids2017", f"dataset.path={cicids(400_000)}", f"dataset.task={task}")
        ours = LSHSmote(rows_per_class=None)
        ours.fit_resample(data.x[:9000], np.arange(9000) % 3 > 0)
        theirs, own = (
            timed(sampler.fit_resample, data.x, data.y)[0] for sampler in (SMOTE(random_state=0), ours)
        )
        x = np.unique(data.x[data.y == 1 + np.bincount(data.y)[1:].argmax()], axis=0)
        some = np.random.default_rng(0).choice(len(x), 2000, replace=False)
        fifth = (
            NearestNeighbors(n_neighbors=6).fit(x.astype(float)).kneighbors(x[some].astype(float))[0][:, -1:]
        )
        found = np.linalg.norm(x[ours.nearest(x, np.random.default_rng(0))[some]] - x[some, None], axis=2)
        rows.append(
            [
                task,
                count(len(data)),
                tenths(theirs),
                tenths(own),
                ratio(theirs / own),
                Number(np.mean(found <= 1.0001 * fifth)),
            ]
        )
    return Table(
        "balancing",
        "Balancing the look-alike",
        ["Task", "Rows", "SMOTE, s", "LSH-SMOTE, s", "Ratio", "True neighbours found"],
        rows,
    )
