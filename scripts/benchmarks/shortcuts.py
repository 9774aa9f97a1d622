"""Do searches on a sample of the rows, with short trials, choose as well as full ones?"""

from dataclasses import replace

import numpy as np

from benchmarks.material import settings, split_of
from benchmarks.measuring import tenths, timed
from idsbench.evaluation.statistics import mean_and_margin, wilcoxon
from idsbench.parallel import parallel_map
from idsbench.reporting.tables import Cell, Number, Table
from idsbench.rows import Rows
from idsbench.search.knn_scorer import knn_errors

SEEDS, CANDIDATES = 10, 8
Found = list[tuple[float, float]]  # Cost on unseen rows and seconds: with the shortcut, then without.


def _selection(seed: int, train: Rows, validation: Rows, unseen: Rows) -> Found:
    selector, width = settings("selector=hho_efdm", f"seed={seed}").selector, train.x.shape[1]
    found = []
    for each in (selector, replace(selector, rows=None)):
        took, (mask, _) = timed(each.select, train, validation, np.arange(width), np.zeros(width, bool))
        found.append((0.99 * knn_errors(train, unseen, [mask])[0] + 0.01 * mask.mean(), took))
    return found


def _tuning(seed: int, train: Rows, validation: Rows, unseen: Rows) -> Found:
    """Random search offers both the same candidates, so only the judging differs."""
    chosen = settings("model=gru", "tuner=random_search", f"tuner.evaluations={CANDIDATES}", f"seed={seed}")
    tuners = (chosen.tuner, replace(chosen.tuner, rows=None, visits=None))
    times, summaries = zip(*(timed(t.tune, chosen.model, train, validation) for t in tuners), strict=True)

    def error(summary: dict) -> float:
        model = replace(chosen.model, **summary["best_params"]).fit(train.x, train.y, validation)
        return float(np.mean(model.predict(unseen.x) != unseen.y))

    return list(zip(parallel_map(error, summaries), times, strict=True))


def against_full_searches() -> Table:
    rows: list[list[Cell]] = []
    for name, search in {"Subset cost": _selection, "Tuned GRU's error": _tuning}.items():
        found = []
        for seed in range(SEEDS):
            parts = split_of("dataset=nsl_kdd", f"seed={seed}", "protocol=holdout")
            found.append(search(seed, parts["train"], parts["validation"], parts["test"]))
        costs, times = np.transpose(found, (2, 1, 0))
        mean, margin = mean_and_margin(costs[0] - costs[1])
        rows.append(
            [
                name,
                *(Number(cost, "{:.4f}") for cost in costs.mean(axis=1)),
                Number(mean, "{:+.4f}", margin),
                Number(wilcoxon(costs[0] - costs[1]), "{:.3f}"),
                *map(tenths, times.mean(axis=1)),
            ]
        )
    columns = ["On unseen rows", "Default", "Full", "Difference", "p", "Default, s", "Full, s"]
    return Table("shortcuts", f"Means of {SEEDS} seeds", columns, rows)
