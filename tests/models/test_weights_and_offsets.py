"""Class weights, decision offsets, and the votes that validation rows weigh."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import check_grad
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score, recall_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.class_weight import compute_sample_weight
from support import blobs, settings

import idsbench
from idsbench.models.blend import Blend
from idsbench.models.boosting import LightGBM
from idsbench.models.elm import ELM
from idsbench.models.estimator import Estimator
from idsbench.models.offsets import fit_offsets, smooth_cost
from idsbench.models.recurrent import GRU
from idsbench.support.rows import Rows


def overlapping(rows, seed):
    """A class of one row in twenty, which is seldom the likeliest."""
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.05).astype(int)
    return Rows(((rng.normal(size=(rows, 2)) + y[:, None] * [1.3, 0]) / 8 + 0.5).astype(np.float32), y)


@pytest.mark.parametrize(
    "name", ["lightgbm", "mlp", "gru", "elm", "kelm", "svm", "knn", "random_forest", "forest_pa", "voting"]
)
def test_class_weights_raise_a_rare_class_s_recall(name):
    train, test = overlapping(1500, 0), overlapping(3000, 1)
    shallow = ["model.depth=3"] if "forest" in name else []

    def recall(weight):
        model = settings(f"model={name}", f"model.class_weight={weight}", "model.epochs=15", *shallow).model
        return recall_score(test.y, model.fit(train.x, train.y).predict(test.x))

    assert recall("balanced") > recall("null") + 0.1


def test_weighted_fits_equal_scikit_learns():
    rows = overlapping(400, 0)
    weights = compute_sample_weight("balanced", rows.y)
    elm = ELM(units=20, class_weight="balanced").fit(rows.x, rows.y, rows)
    hidden = elm.activations(rows.x).numpy()
    expected = Ridge(1e-3, fit_intercept=False).fit(hidden, np.eye(2)[rows.y], weights).predict(hidden)
    np.testing.assert_allclose(elm.scores(rows.x), expected, atol=1e-4)
    wrapped = Estimator(estimator=LogisticRegression())
    for weight, by_row in {"balanced": weights, "sqrt": weights**0.5 / np.mean(weights**0.5)}.items():
        found = wrapped.with_parameters(class_weight=weight).fit(rows.x, rows.y, rows).predict_proba(rows.x)
        expected = LogisticRegression().fit(rows.x, rows.y, by_row).predict_proba(rows.x)
        np.testing.assert_allclose(found, expected, atol=1e-4)
    with pytest.raises(idsbench.UserError, match="cannot weigh rows"):
        idsbench.run("model.class_weight=sqrt", model=KNeighborsClassifier())


def test_the_smooth_cost_has_the_gradient_that_it_states():
    rng = np.random.default_rng(0)
    given = np.log(rng.dirichlet(np.ones(4), 200)), np.eye(4)[rng.integers(4, size=200)]
    cost, gradient = (lambda at: smooth_cost(at, *given)[0]), (lambda at: smooth_cost(at, *given)[1])
    assert check_grad(cost, gradient, rng.normal(size=4)) < 1e-6


def test_offsets_raise_macro_f1_on_new_rows_and_change_no_probability():
    train, validation, test = (overlapping(6000, seed) for seed in range(3))
    plain, shifted = (LightGBM(offsets=on).fit(train.x, train.y, validation) for on in (False, True))
    before, after = (f1_score(test.y, model.predict(test.x), average="macro") for model in (plain, shifted))
    assert after > before + 0.04
    assert np.array_equal(plain.predict_proba(test.x), shifted.predict_proba(test.x))


def test_offsets_are_not_fitted_to_one_lucky_row():
    probabilities = np.repeat([[0.99, 0.01], [0.01, 0.99], [0.6, 0.4]], [500, 5, 1], axis=0)
    assert not fit_offsets(probabilities, np.repeat([0, 1], [500, 6]), 0).any()


def test_a_hard_vote_keeps_its_own_decisions():
    train, validation = overlapping(1500, 0), overlapping(4000, 1)
    chosen = ["model=ensemble", "model.epochs=5", "model.units=8"]
    soft, hard = (settings(*chosen, f"model.rule={rule}").model for rule in ("soft", "majority"))
    assert len(soft.fit(train.x, train.y, validation).offsets_) == 2
    assert len(hard.fit(train.x, train.y, validation).offsets_) == 0


def test_the_blend_drops_members_that_earn_nothing():
    rows = blobs(600, 2)
    stepped = Rows(rows.x, (np.random.default_rng(0).random(600) < 0.5).astype(int))
    stepped.x[:, 0] = stepped.y
    blend = Blend(epochs=1).fit(stepped.x, stepped.y)
    assert [type(member) for member in blend.members_] == [LightGBM]
    assert list(blend.vote_weights().values()) == [1]


def test_a_recurrent_network_resolves_a_heavy_tail_under_min_max_scaling():
    values = np.random.default_rng(0).lognormal(0, 3, (4000, 3))
    x, y = (values / values.max(axis=0)).astype(np.float32), values[:, 1] > 1
    assert GRU(epochs=10).fit(x[:3000], y[:3000]).score(x[3000:], y[3000:]) > 0.95


def test_permutation_importance_agrees_with_scikit_learns():
    x = np.random.default_rng(0).random((12_000, 3)).round(4)
    frame = pd.DataFrame(x, columns=list("abc")).assign(
        label=np.where(3 * x[:, 0] + x[:, 1] > 2.4, "dos", "benign")
    )
    found = idsbench.run("model=lightgbm", "preprocessing=none", "figures=false", data=frame)
    (fold,) = idsbench.load_splits(data=frame)
    rows, labels = fold.validation
    oracle = permutation_importance(
        found.detector.model,
        rows.to_numpy(),
        (labels != "benign").astype(int),
        scoring="f1_macro",
        random_state=0,
    )
    assert [each["feature"] for each in found.result["importance"]] == list("abc")
    assert [each["macro_f1"] for each in found.result["importance"]] == pytest.approx(
        oracle.importances_mean, abs=0.03
    )
