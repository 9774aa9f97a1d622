"""Every optimiser that `conf/tuner` lists."""

import numpy as np
import pytest
from support import settings

from idsbench.support.catalogue import options

NAMES = [name for name in options("tuner") if name != "none"]


@pytest.fixture(params=NAMES)
def optimizer(request):
    return settings(f"tuner={request.param}").tuner.optimizer


def trace(optimizer, cost, lower, upper, budget, seed=0):
    search, asked = optimizer.start(np.array(lower), np.array(upper), budget, seed), []
    while not search.done:
        asked.append(search.ask())
        search.tell(cost(asked[-1]))
    return search, np.vstack(asked)


def bowl(x):
    return ((x - 1.5) ** 2).sum(axis=1)


@pytest.mark.parametrize("budget", [1, 7, 83])
def test_spends_exactly_its_budget_inside_the_bounds(optimizer, budget):
    lower, upper = [-5, 0, 1], [5, 0.1, 100]
    search, points = trace(optimizer, bowl, lower, upper, budget)
    assert points.shape == (budget, 3) and ((lower <= points) & (points <= upper)).all()
    assert search.best_cost == bowl(points).min() == bowl(search.best[None])[0]


def test_the_seed_alone_decides(optimizer):
    first, again, other = (trace(optimizer, bowl, [-5] * 3, [5] * 3, 40, seed)[1] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("level", [0.0, 1.0])
def test_survives_tied_costs(optimizer, level):
    search, points = trace(optimizer, lambda x: np.full(len(x), level), [0, 0], [1, 1], 60)
    assert np.isfinite(points).all() and np.array_equal(search.best, points[0])


def test_finds_the_minimum_in_one_dimension(optimizer):
    assert trace(optimizer, bowl, [-5], [5], 120)[0].best[0] == pytest.approx(1.5, abs=0.25)


def test_every_tuner_but_tpe_also_selects():
    assert set(NAMES) - set(options("selector")) == {"tpe"}
