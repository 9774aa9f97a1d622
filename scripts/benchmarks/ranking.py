"""All optimisers at equal evaluations: on test functions moved off the origin, and on real subset search."""

from collections.abc import Callable

import numpy as np

from benchmarks.material import BY_ERROR, settings, split_of
from idsbench.evaluation.statistics import mean_and_margin
from idsbench.optimizers.base import Optimizer
from idsbench.reporting.tables import Cell, Number, Table
from idsbench.search.knn_scorer import knn_costs
from idsbench.support.catalogue import options

SEEDS, DIMENSIONS, EVALUATIONS = 5, 30, 6000
FUNCTIONS = {
    "Sphere": (100, lambda z: (z**2).sum(axis=1)),
    "Rastrigin": (5.12, lambda z: (z**2 + 10 - 10 * np.cos(2 * np.pi * z)).sum(axis=1)),
    "Rosenbrock": (
        30,
        lambda z: (100 * (z[:, 1:] + 1 - (z[:, :-1] + 1) ** 2) ** 2 + z[:, :-1] ** 2).sum(axis=1),
    ),
}


def _median_best(optimizer: Optimizer, bound: float, cost: Callable[[np.ndarray], np.ndarray]) -> Number:
    optimum, found = 0.6 * bound * np.sin(np.arange(1, DIMENSIONS + 1)), []
    for seed in range(SEEDS):
        search = optimizer.start(np.full(DIMENSIONS, -bound), np.full(DIMENSIONS, bound), EVALUATIONS, seed)
        while not search.done:
            search.tell(cost(search.ask() - optimum))
        found.append(search.best_cost)
    return Number(float(np.median(found)), "{:.3g}")


def optimizers() -> Table:
    splits = [split_of("dataset=nsl_kdd", "protocol=holdout", f"seed={seed}") for seed in range(SEEDS)]
    owners, rows = np.arange(41), []
    for name in options("selector"):
        costs, sizes = [], []
        for seed, parts in enumerate(splits):
            selector = settings(*BY_ERROR, f"selector={name}", f"seed={seed}").selector
            mask = (
                selector.select(parts["train"], parts["validation"], owners, owners < 0)[0]
                if selector
                else owners >= 0
            )
            (error,) = knn_costs(
                parts["train"].sample(20_000, seed), parts["test"].sample(20_000, seed), [mask]
            )
            costs.append(0.99 * error + 0.01 * mask.mean())
            sizes.append(mask.sum())
        mean, margin = mean_and_margin(costs)
        optimizer = getattr(selector, "optimizer", None)
        functions = [
            _median_best(optimizer, *function) if optimizer else Number(None)
            for function in FUNCTIONS.values()
        ]
        row: list[Cell] = [name, Number(mean, "{:.4f}", margin), Number(np.mean(sizes), "{:.1f}"), *functions]
        rows.append((mean, row))
    columns = ["Selector", "Subset cost, unseen rows", "Features", *FUNCTIONS]
    return Table(
        "optimizers",
        "Optimisers at equal evaluations",
        columns,
        [row for _, row in sorted(rows, key=lambda pair: pair[0])],
    )
