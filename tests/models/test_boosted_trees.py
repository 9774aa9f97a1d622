import lightgbm
import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import idsbench
from idsbench.kernels.boosted_trees import BoostedTrees
from idsbench.models.forests import RandomForest
from idsbench.support.rows import Rows


def trained(classes, leaves, rows=3000):
    rng = np.random.default_rng(leaves)
    x = np.c_[rng.normal(size=(rows, 3)), rng.integers(-2, 3, rows), np.zeros(rows)].astype(np.float32)
    y = (x[:, 0] * x[:, 3] + rng.normal(size=rows) > np.arange(classes - 1)[:, None]).sum(axis=0)
    model = lightgbm.LGBMClassifier(
        n_estimators=6, num_leaves=leaves, min_child_samples=2, max_bin=1000, n_jobs=1, verbose=-1
    )
    return x, model.fit(x, y)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize(("classes", "leaves"), [(2, 2), (2, 31), (4, 31), (3, 128), (2, 600)])
def test_the_probabilities_equal_lightgbms(classes, leaves):
    x, model = trained(classes, leaves)
    trees = BoostedTrees.from_text(model.booster_.model_to_string())
    on_thresholds = x[: len(trees.inputs)].copy()
    count = len(on_thresholds)
    on_thresholds[range(count), trees.inputs[:count]] = trees.thresholds[:count]
    on_thresholds[abs(on_thresholds) < 1e-30] = 0  # LightGBM takes these for zero.
    for rows in (x, x[:1], 1e6 * x, on_thresholds):
        np.testing.assert_allclose(trees.probabilities(rows), model.predict_proba(rows), atol=1e-12)


def test_trees_without_a_split():
    model = lightgbm.train({"objective": "binary", "verbose": -1}, lightgbm.Dataset(np.eye(4), [0, 0, 0, 1]))
    found = BoostedTrees.from_text(model.model_to_string()).probabilities(np.eye(4))
    np.testing.assert_allclose(found[:, 1], 0.25)


@pytest.mark.parametrize(
    ("key", "value"), [("split_feature", 99), ("split_feature", -1), ("left_child", 0), ("right_child", -99)]
)
def test_nodes_that_point_outside_their_tree_are_refused(key, value):
    x, model = trained(2, 4, 200)
    head, _, rest = model.booster_.model_to_string().partition(f"\n{key}=")
    with pytest.raises(ValueError, match="outside"):
        BoostedTrees.from_text(f"{head}\n{key}={value} {rest.partition(' ')[2]}").probabilities(x)


@pytest.mark.parametrize("depth", [1, 6, 32])
def test_a_forest_equals_scikit_learns_trees_whether_swept_or_walked(depth):
    rng = np.random.default_rng(depth)
    x, y = rng.normal(size=(6000, 5)).astype(np.float32), rng.integers(3, size=6000)
    forest, new = RandomForest(trees=3, depth=depth).fit(x, y, Rows(x, y)), np.r_[x[:700], x[700:1500] * 1.1]
    expected = []
    for number in range(3):
        rows, weights = np.unique(forest.bootstrap(y, number), return_counts=True)
        tree = DecisionTreeClassifier(max_depth=depth, max_features="sqrt", random_state=number)
        expected.append(tree.fit(x[rows], y[rows], weights).predict_proba(new))
    assert (forest.sizes_.min() > 2000) == (depth == 32)
    np.testing.assert_allclose(forest.predict_proba(new), np.mean(expected, axis=0), atol=1e-6)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_gaps_and_infinities_are_scored_as_lightgbm_scores_what_fills_them():
    x, _ = trained(2, 8, 600)
    frame = pd.DataFrame(x[:, :3].astype(float), columns=["a", "b", "c"])
    frame["label"] = np.where(x[:, 0] * x[:, 1] > 0, "dos", "benign")
    frame.loc[::5, "a"], frame.loc[::7, "b"] = np.nan, np.inf
    found = idsbench.run("model=lightgbm", "preprocessing=none", "figures=false", data=frame).detector
    filled = frame[["a", "b", "c"]].to_numpy(copy=True)
    filled[::5, 0], filled[::7, 1] = (found.encoder.features[at].scale.fills[at + 1] for at in (0, 1))
    expected = lightgbm.Booster(model_str=found.model.text_).predict(filled.astype(np.float32))
    np.testing.assert_allclose(found.predict(frame)["p_attack"], expected, atol=1e-12)
