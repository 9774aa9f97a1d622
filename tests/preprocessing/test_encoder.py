import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, QuantileTransformer, StandardScaler

from idsbench.preprocessing.encoder import fit_encoder
from idsbench.preprocessing.scaling import fit_scale
from idsbench.preprocessing.settings import Preprocessing

ORACLES = {
    "quantile": QuantileTransformer(n_quantiles=300),
    "minmax": MinMaxScaler(),
    "zscore": StandardScaler(),
    "none": FunctionTransformer(),
}


@pytest.mark.parametrize("scaling", ORACLES)
def test_scaling_equals_scikit_learn(scaling):
    train, new = np.random.default_rng(0).lognormal(0, [[2], [3]], (2, 300))
    expected = ORACLES[scaling].fit(train[:, None]).transform(new[:, None])[:, 0]
    np.testing.assert_allclose(fit_scale(train, scaling).apply(new), expected, rtol=1e-6, atol=1e-6)


def test_gaps_and_infinities_take_training_values():
    scale = fit_scale(np.array([1, 2, 9, np.inf, np.nan]), "none")
    assert scale.apply(np.array([-np.inf, np.nan, np.inf])).tolist() == [1, 2, 9]


@pytest.mark.parametrize("scaling", [*ORACLES, "stretched"])
@pytest.mark.parametrize("train", [[0, 1, 2**64, 1e39, 1e300], [5, 5], [np.nan], [1e300, 1e300], [0, 1e-320]])
def test_extreme_columns_stay_finite_and_ordered(scaling, train):
    scaled = fit_scale(np.array(train, float), scaling).apply(np.array([-1e308, 0, 1, 2**64, 1e39, 1e300]))
    assert np.isfinite(np.square(scaled) * 1000).all() and (np.diff(scaled) >= 0).all()


def test_counters_too_close_for_float32_stay_apart():
    values = 2.0**40 + np.arange(5)
    assert fit_scale(values, "minmax").apply(values).tolist() == [0, 0.25, 0.5, 0.75, 1]


def test_categories_are_ranked_by_attack_share_and_unseen_ones_join_the_rare():
    words = ["ssh"] * 20 + ["dns"] * 20 + ["rare"] * 2 + ["unseen"]
    columns, attack = {"service": pd.Categorical(words)}, np.arange(42) < 20
    encoder = fit_encoder(columns, np.arange(42), attack, Preprocessing(name="none"))
    assert encoder.transform(columns, np.array([20, 40, 42, 0]))[:, 0].tolist() == [0, 1, 1, 2]


def test_a_many_valued_column_has_a_bounded_one_hot_encoding():
    columns = {
        "uri": pd.Categorical([f"/page/{row % 500}" for row in range(5000)]),
        "size": np.arange(5000.0),
    }
    encoder = fit_encoder(
        columns, np.arange(5000), np.arange(5000) % 3 == 0, Preprocessing(encoding="one_hot")
    )
    assert encoder.owners.tolist() == [0] * 33 + [1]
    assert (encoder.transform(columns, np.arange(5000))[:, :33].sum(axis=1) == 1).all()


@pytest.mark.parametrize("seed", range(5))
def test_the_stretched_scale_rises_everywhere_and_steps_where_classes_part(seed):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(5, 2, 3000) * (rng.random(3000) < 0.7) - 100 * seed
    border = np.quantile(values, 0.6)
    encoder = fit_encoder({"a": values}, np.arange(3000), (values > border) * 1, Preprocessing())
    beyond = values.max() * 10.0 ** np.arange(1, 8)
    probes = np.r_[-beyond[::-1], np.unique(values)[::50], values.max(), beyond]
    scaled = encoder.transform({"a": probes}, np.arange(len(probes)))[:, 0]
    assert (np.diff(scaled) > 0).all() and scaled[[7, -8]] == pytest.approx([0, 1], abs=1e-6)
    assert scaled[probes > border].min() - scaled[probes <= border].max() > 0.7
