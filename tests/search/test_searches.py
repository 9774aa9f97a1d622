from dataclasses import dataclass, replace

import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from scipy.optimize import minimize as solve
from sklearn.model_selection import cross_val_score
from support import blobs, settings

from idsbench.data import demo
from idsbench.models.forests import RandomForest
from idsbench.models.knn import KNN
from idsbench.models.recurrent import GRU
from idsbench.optimizers.hho import HHO
from idsbench.optimizers.random_search import RandomSearch
from idsbench.pipeline import stages
from idsbench.preprocessing.lsh_smote import LSHSmote
from idsbench.search.knn_scorer import knn_costs
from idsbench.search.loop import minimize
from idsbench.search.selection import SubsetSearch, decode_subset
from idsbench.search.trials import WORST_COST, trial
from idsbench.search.tuning import Dimension, Tuner
from idsbench.support.rows import Rows


def test_the_loop_scores_each_candidate_once_within_its_budget():
    scored = []

    def score(batch):
        scored.extend(batch)
        return [abs(number - 3) for number in batch]

    minimum = minimize(HHO(), 1, lambda x: int(9 * x[0]), score, evaluations=50, seed=0, name="", given=[20])
    assert scored[0] == 20 and len(scored) == len(set(scored)) == minimum.distinct
    assert len(minimum.convergence) == 50 and minimum.best == 3


def test_empty_and_over_large_subsets_are_repaired():
    assert decode_subset(np.array([0.1, 0.4, 0.2])).tolist() == [False, True, False]
    assert decode_subset(np.array([0.9, 0.6, 0.7, 0.1]), 2).tolist() == [True, False, True, False]


def test_the_subset_returned_is_the_one_that_was_scored():
    rng = np.random.default_rng(0)
    x = rng.random((900, 10), np.float32)
    fit, score = Rows(x, (x[:, 0] + x[:, 7] > 1).astype(int)).split(0.3, 0)
    owners = np.array([0, 1, 2, 3, 4, 5, 6, 7, 7, 7])
    mask, summary = SubsetSearch(
        optimizer=HHO(), evaluations=60, max_features=3, keep_classes=False, ranked_start=False
    ).select(fit, score, owners, owners < 0)
    assert len(mask) == 8 and mask.sum() <= 3
    assert summary["best_cost"] == pytest.approx(
        0.99 * knn_costs(fit, score, [mask[owners]], objective="macro_f1")[0] + 0.01 * mask.mean()
    )


@pytest.mark.parametrize(
    "overrides",
    [["selector=hho_efdm"], ["selector=eda"], ["selector=mutual_info", "selector.max_features=6"]],
)
def test_selection_finds_the_informative_columns(overrides):
    def selected(scaling):
        chosen = settings(
            *overrides,
            "selector.objective=error",
            "selector.keep_classes=false",
            "selector.ranked_start=false",
            f"preprocessing={scaling}",
            "budget=standard",
            "model=knn",
        )
        return {demo.REDUNDANT.get(name, name) for name in stages.run(chosen).result["features"]["selected"]}

    # Ranks hide the rare class's column, and make noise cost more.
    assert set(demo.INFORMATIVE) - {"bytes_out"} <= selected("quantile") <= set(demo.INFORMATIVE)
    assert set(demo.INFORMATIVE) <= selected("stretched")


def test_the_model_scorer_uses_the_runs_classifier():
    train, validation = blobs().split(0.3, 0)
    model = RandomForest(trees=3, depth=1)
    selector = SubsetSearch(
        scorer="model", model=model, evaluations=5, size_weight=0, objective="error", keep_classes=False
    )
    mask, summary = selector.select(train, validation, np.arange(6), np.zeros(6, bool))
    assert 1 - summary["best_cost"] == pytest.approx(
        model.fit(train.x[:, mask], train.y, validation.inputs(mask)).score(
            validation.x[:, mask], validation.y
        )
    )


def test_dimensions():
    assert Dimension(low=1e-4, high=1e-2, log=True).value(0.5) == 1e-3
    assert [Dimension(low=2, high=8, integer=True).value(at) for at in (0, 0.5, 1)] == [2, 5, 8]
    assert [Dimension(choices=["a", "b"]).value(at) for at in (0, 0.49, 0.5, 1)] == ["a", "a", "b", "b"]


def test_a_diverged_candidate_costs_the_worst_and_the_defaults_win():
    train, validation = blobs().split(0.3, 0)
    model = GRU(epochs=3, batch_size=32)
    assert trial(model, {"learning_rate": 1e38}, train, validation, None, {}) == WORST_COST
    tuner = Tuner(
        optimizer=RandomSearch(), space={"learning_rate": Dimension(low=1e37, high=1e38)}, evaluations=3
    )
    assert tuner.tune(model, train, validation)["best_params"] == {"learning_rate": model.learning_rate}


def test_tuned_vote_weights_match_the_convex_solver_and_refit_nothing(monkeypatch):
    chosen = settings(
        "model=voting",
        "tuner=dto_woa",
        "tuner.evaluations=400",
        "model.epochs=8",
        "tuner.visits=null",
        "tuner.objective=brier",
    )
    rng = np.random.default_rng(0)
    x = rng.random((1500, 4), np.float32)
    train, validation = Rows(x, (x[:, 0] * x[:, 1] + rng.normal(0, 0.08, len(x)) > 0.2).astype(int)).split(
        0.3, 0
    )
    found = np.array(
        [
            member.fit(train.x, train.y, validation).predict_proba(validation.x)
            for member in chosen.model.members()
        ]
    )

    def brier(weights):
        return np.square(np.tensordot(weights, found, 1) - np.eye(2)[validation.y]).sum(axis=1).mean()

    best = solve(
        brier, np.ones(3) / 3, bounds=[(0, 1)] * 3, constraints={"type": "eq", "fun": lambda w: w.sum() - 1}
    ).fun
    fits, learn = [], KNN.learn
    monkeypatch.setattr(KNN, "learn", lambda *arguments: fits.append(learn(*arguments)))
    weights = {name: axis for name, axis in chosen.tuner.space.items() if name.endswith("_weight")}
    summary = replace(chosen.tuner, space=weights).tune(chosen.model, train, validation)
    assert 0.999 * best <= summary["best_cost"] <= 1.01 * best and len(fits) == 1


def test_the_parts_work_in_an_imbalanced_learn_pipeline():
    @dataclass(frozen=True, kw_only=True)
    class Own(RandomSearch):
        pass

    rows = blobs()
    steps = make_pipeline(
        SubsetSearch(optimizer=Own(), evaluations=10), LSHSmote(), GRU(epochs=10, batch_size=32)
    )
    assert (
        cross_val_score(steps, rows.x, np.array(["a", "b", "c"])[rows.y], cv=2, error_score="raise").min()
        > 0.9
    )
