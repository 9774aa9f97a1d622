"""Do searches on a sample of the rows, with short trials, choose as well as full ones?"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.material import BY_ERROR, settings, split_of
from benchmarks.measuring import tenths, timed
from idsbench.evaluation.statistics import mean_and_margin, wilcoxon
from idsbench.models.base import Classifier
from idsbench.reporting.tables import Cell, Number, Table
from idsbench.search.knn_scorer import knn_costs
from idsbench.search.selection import Selector
from idsbench.support.rows import Rows

SEEDS, CANDIDATES = 10, 8
Found = list[tuple[float, float]]  # Cost on unseen rows and seconds: with the shortcut, then without.


def _error(model: Classifier, train: Rows, validation: Rows, unseen: Rows) -> float:
    return float(np.mean(replace(model).fit(train.x, train.y, validation).predict(unseen.x) != unseen.y))


def _subset_costs(
    selectors: list[Selector], error: Callable[[np.ndarray], float], train: Rows, validation: Rows
) -> Found:
    width, found = train.x.shape[1], []
    for selector in selectors:
        took, (mask, _) = timed(selector.select, train, validation, np.arange(width), np.zeros(width, bool))
        found.append((0.99 * error(mask) + 0.01 * mask.mean(), took))
    return found


def _selection(seed: int, train: Rows, validation: Rows, unseen: Rows) -> Found:
    selector = settings(*BY_ERROR, "selector=hho_efdm", f"seed={seed}").selector
    both = [selector, replace(selector, rows=None)]
    return _subset_costs(both, lambda mask: knn_costs(train, unseen, [mask])[0], train, validation)


def _selection_by_model(seed: int, *parts: Rows) -> Found:
    """Here and in tuning, random search offers both the same candidates, so only the judging differs."""
    overrides = ["selector=random_search", "selector.scorer=model", f"selector.evaluations={CANDIDATES}"]
    chosen = settings(*BY_ERROR, "model=gru", *overrides, f"seed={seed}")

    def error(mask: np.ndarray) -> float:
        return _error(chosen.model, *(rows.inputs(mask) for rows in parts))

    both = [chosen.selector, replace(chosen.selector, rows=None, visits=None)]
    return _subset_costs(both, error, *parts[:2])


def _tuning(seed: int, *parts: Rows) -> Found:
    chosen = settings(
        *BY_ERROR, "model=gru", "tuner=random_search", f"tuner.evaluations={CANDIDATES}", f"seed={seed}"
    )
    found = []
    for each in (chosen.tuner, replace(chosen.tuner, rows=None, visits=None)):
        took, summary = timed(each.tune, chosen.model, *parts[:2])
        found.append((_error(replace(chosen.model, **summary["best_params"]), *parts), took))
    return found


SEARCHES = {
    "Subset cost": _selection,
    "Subset cost, by a GRU": _selection_by_model,
    "Tuned GRU's error": _tuning,
}


def against_full_searches() -> Table:
    rows: list[list[Cell]] = []
    for name, search in SEARCHES.items():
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
