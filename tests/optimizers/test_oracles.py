"""Published figures and worked equations."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import binom
from support import settings

from idsbench.optimizers.chaos import logistic
from idsbench.optimizers.hho import SIGMA
from idsbench.optimizers.hho_efdm import HHOEFDM

SHIFT = 60 * np.sin(np.arange(1, 31))


def median_best(name, cost, bound=100, budget=15_000):
    optimizer, found = replace(settings(f"tuner={name}").tuner.optimizer, population=30), []
    for seed in range(5):
        search = optimizer.start(np.full(30, -bound), np.full(30, bound), budget, seed)
        while not search.done:
            search.tell(cost(search.ask()))
        found.append(search.best_cost)
    return np.median(found)


def sphere(x):
    return (x**2).sum(axis=1)


# HHO spends about 1.25 evaluations a hawk in each of the published 500 iterations.
@pytest.mark.parametrize(
    ("name", "budget", "limit"),
    [
        ("hho", 18_750, 1e-80),
        ("hho_efdm", 26_500, 1e-80),
        ("woa", 15_000, 1e-50),
        ("eo", 15_000, 1e-35),
        ("mvo", 15_000, 5),
    ],
)
def test_sphere(name, budget, limit):
    assert median_best(name, sphere, budget=budget) < limit


@pytest.mark.parametrize(("name", "limit"), [("hho", 0.1), ("woa", 29), ("eo", 27), ("mvo", 1500)])
def test_rosenbrock(name, limit):
    def rosenbrock(x):
        return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (x[:, :-1] - 1) ** 2).sum(axis=1)

    assert median_best(name, rosenbrock, 30) < limit


@pytest.mark.parametrize(
    "name",
    ["hho", "hho_efdm", "woa", "clswoa", "mvo", "eo", "choa", "dto", "dto_woa", "pso", "gwo", "ga", "eda"],
)
def test_beats_random_search_away_from_the_origin(name):
    found, control = (median_best(each, lambda x: sphere(x - SHIFT)) for each in (name, "random_search"))
    assert found < control / 4


def test_levy_constant():
    assert pytest.approx(0.6965745) == SIGMA


def test_fractional_mutation_follows_its_sums():
    optimizer, k = HHOEFDM(), np.arange(5)
    c = optimizer.coefficients()
    np.testing.assert_allclose(c, (-1.0) ** k * binom(0.4, k))
    np.testing.assert_allclose([c.sum(), k @ c], [0.3744, -0.9984])
    x, best, tau = 0.3, 0.8, 0.25
    left, right, w = (1 - x) * (1 - tau) / 5, x * (1 - tau) / 5, np.cos(np.pi * tau / 2)
    expected = [
        x + w * left**-0.4 * c @ (best - x - k * left),
        x + w * right**-0.4 * c @ (best - x + k * right),
    ]
    np.testing.assert_allclose(optimizer.mutants(np.array([[x]]), np.array([best]), tau).ravel(), expected)


def test_the_logistic_map_never_sticks():
    state = logistic(np.array([0.1, 0.0, 0.25, 0.5]), np.random.default_rng(0))
    assert state[0] == pytest.approx(0.36) and not np.isin(state, [0, 0.75, 1]).any()
