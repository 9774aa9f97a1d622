"""Each kind of part plugs in from a folder outside the package."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from imblearn.combine import SMOTETomek
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import SelectKBest, f_classif
from support import QUICK, ROUNDING, cli, flows, process, refusal, result_of, run, write

import idsbench

CODE = """
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from torch import nn

from idsbench.models.base import Classifier
from idsbench.optimizers.base import Optimizer
from idsbench.preprocessing.balancing import Balancer
from idsbench.protocols.base import Protocol
from idsbench.search.selection import Selector


@dataclass(kw_only=True)
class Means(Classifier):
    sharpness: float = 10.0

    def learn(self, train, validation):
        self.means = {c: train.x[train.y == c].mean(axis=0) for c in range(self.class_count)}
        self.tree_ = DecisionTreeClassifier(random_state=self.seed).fit(train.x, train.y)

    def probabilities(self, x):
        distances = np.column_stack([np.square(x - mean).sum(axis=1) for mean in self.means.values()])
        return (softmax(-self.sharpness * distances, axis=1) + self.tree_.predict_proba(x)) / 2


class Nearest(ClassifierMixin, BaseEstimator):
    def __init__(self, power=2, patience=3):
        self.power, self.patience = power, patience

    def fit(self, X, y):
        self.means_ = np.array([X[y == c].mean(axis=0) for c in np.unique(y)])
        return self

    def predict(self, X):
        return (abs(X[:, None] - self.means_) ** self.power).sum(axis=2).argmin(axis=1)


class Closure(Nearest):
    def fit(self, X, y):
        self.hook_ = lambda: open("ran", "w")
        return super().fit(X, y)


class Net(nn.Module):
    def __init__(self, width, kinds, hidden=16, dropout=0.1):
        super().__init__()
        self.first = nn.Sequential(nn.Linear(width, hidden), nn.BatchNorm1d(hidden), nn.Dropout(dropout))
        self.last, self.unused = nn.Linear(hidden, kinds), nn.Linear(1, 1)

    def forward(self, x):
        return self.last(torch.relu(self.first(x)))


class Climb(Optimizer):
    def steps(self, search):
        yield search.uniform()
        while True:
            yield search.best + search.per_coordinate() - 0.5


class FirstFive(Selector):
    def choose(self, fit, score, owners, categorical):
        return np.arange(owners.max() + 1) < 5, {}


class Twice(Balancer):
    def resample(self, rows, categorical):
        origins = np.tile(np.arange(len(rows)), 2)
        return rows.take(origins), origins


@dataclass(frozen=True, kw_only=True)
class Last(Protocol):
    rows: int = 100

    def outer_splits(self, pool):
        return {"": (pool.rows[: -self.rows], pool.rows[-abs(self.rows) :])}


class Careless(Protocol):
    def outer_splits(self, pool):
        return {"": (pool.rows, pool.rows[:50])}
"""
MODELS = {
    "means": "_target_: parts.Means\nspace: {sharpness: {low: 1, high: 30}}",
    "nearest": "_target_: parts.Nearest\nspace: {power: {choices: [1, 2]}}",
    "net": "_target_: parts.Net\nhidden: 24\nlearning_rate: 0.03\n"
    "space: {hidden: {choices: [8, 32]}, batch_size: {choices: [113, 256]}}",
    "extra": "_target_: sklearn.ensemble.ExtraTreesClassifier\nn_estimators: 10\n"
    "space: {max_depth: {choices: [8, null]}}",
    "xgb": "_target_: xgboost.XGBClassifier\nn_estimators: 10\n"
    "space: {max_depth: {low: 3, high: 6, integer: true}}",
    "bagged": "_target_: sklearn.ensemble.BaggingClassifier\nestimator: {_target_: sklearn.svm.LinearSVC}\n"
    "space: {estimator__C: {low: 0.5, high: 9}}",
}
FILES = {
    "parts.py": CODE,
    **{f"model/{name}.yaml": text for name, text in MODELS.items()},
    "model/closure.yaml": "_target_: parts.Closure",
    "selector/climb.yaml": "_target_: parts.Climb",
    "tuner/climb.yaml": "_target_: parts.Climb",
    "selector/five.yaml": "_target_: parts.FirstFive",
    "selector/best.yaml": "_target_: sklearn.feature_selection.SelectKBest\nk: 4\n"
    "score_func: {_target_: sklearn.feature_selection.f_classif, _partial_: true}",
    "balancer/twice.yaml": "_target_: parts.Twice",
    "balancer/tomek.yaml": "_target_: imblearn.combine.SMOTETomek",
    "protocol/last.yaml": "_target_: parts.Last\nrows: _default_",
    "protocol/careless.yaml": "_target_: parts.Careless",
    "protocol/seventy.yaml": "test_size: 0.3",
    "dataset/lab.yaml": "path: a.csv\ntask: multiclass\nlabel: label\ndrop: [hops]",
}
OWN = ["--config-dir", "own", "dataset=lab"]


@pytest.fixture(autouse=True)
def _folder():
    write(FILES)
    flows(1000).to_csv("a.csv", index=False)


def splits(*overrides):
    return idsbench.load_splits("dataset=lab", "preprocessing=stretched", *overrides, config_dir="own")[0]


@pytest.mark.parametrize("name", MODELS)
def test_a_model_is_seeded_tuned_saved_and_scores_subsets(name):
    if name == "xgb":
        pytest.importorskip("xgboost")
    searches = ["tuner=climb", "selector=climb", "selector.scorer=model", "selector.evaluations=6"]
    first, again = (run(to, *OWN, f"model={name}", *searches, f"threads={n}") for n, to in enumerate("ab", 1))
    assert first["metrics"] == again["metrics"] and first["metrics"]["test"]["accuracy"] > 0.7
    assert first["search"]["tune"]["best_params"] and first["unsaved_because"] is None
    cli("predict", "a", "a.csv", "--config-dir", "own", "--out", "scores.csv", "--alerts", "alerts.json")
    saved, scores = pd.read_parquet("a/predictions.parquet"), pd.read_csv("scores.csv")
    found = scores.iloc[saved["row"]].reset_index(drop=True)
    pd.testing.assert_frame_equal(found, saved[list(found)], check_dtype=False, **ROUNDING)
    if name not in ("extra", "bagged"):
        assert "needs code from outside idsbench" in refusal("predict", "a", "a.csv")


@pytest.mark.slow
def test_a_sweep_of_own_parts_runs_in_other_processes_and_scores_in_a_fresh_one():
    sweep = [
        "-m",
        *OWN,
        *QUICK,
        "model=means,extra",
        "protocol=last",
        "selector=best",
        "hydra/launcher=joblib",
    ]
    assert "2 finished" in process("run", *sweep, "hydra.sweep.dir=sweep")
    folder = next(Path("sweep").glob("*means*"))
    assert "1,000 rows" in process("predict", folder, "a.csv", "--config-dir", "own", "--out", "out.csv")


def test_scikit_learns_parts_do_what_they_do_alone():
    result = run(
        "run", *OWN, "model=extra", "selector=best", "balancer=tomek", "selector.rows=null", "seed=3"
    )
    fold = splits("seed=3")
    names = SelectKBest(f_classif, k=4).fit(*fold.train).get_feature_names_out().tolist()
    codes = fold.train[1].map(result["dataset"]["classes"].index).to_numpy()
    x, y = SMOTETomek(random_state=3).fit_resample(fold.train[0][names].to_numpy(), codes)
    expected = (
        ExtraTreesClassifier(10, random_state=3).fit(x, y).predict_proba(fold.test[0][names].to_numpy())
    )
    assert result["features"]["selected"] == names
    np.testing.assert_allclose(pd.read_parquet("run/predictions.parquet").filter(regex="^p_"), expected)


def test_a_selector_a_balancer_a_protocol_and_a_dataset():
    result = run(
        "run", *OWN, "selector=five", "balancer=twice", "protocol=last", "protocol.rows=50", "model=knn"
    )
    assert len(result["features"]["selected"]) == 5 and result["features"]["left_out"]["hops"]
    assert result["training"]["rows"] == 2 * result["dataset"]["rows"]["train"]
    assert pd.read_parquet("run/predictions.parquet")["row"].tolist() == list(range(950, 1000))
    assert result["protocol"] == "last" and result["code"].keys() == {
        "idsbench",
        "protocol",
        "selector",
        "balancer",
    }
    assert len(splits("protocol=seventy").test[1]) == pytest.approx(300, abs=3)
    assert "(last)" in cli("data", "audit", *OWN, "protocol=last")


def test_common_keys_leave_an_estimators_own_defaults_alone():
    assert run("run", *OWN, "model=nearest")["config"]["model"]["patience"] == 3


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("model=extra model.max_depth=3", "write +model.max_depth=VALUE"),
        ("model=extra +model.max_dept=3", "Did you mean max_depth?"),
        ("model=extra model.n_estimators=0", "'n_estimators' parameter"),
        ("model=extra tuner=mvo +model.space.depth.choices=[1]", "no key model.space.depth"),
        ("model=net +model.kinds=1", "a score for each of the 6 classes"),
        ("model=extra model._target_=collections.Counter", "must be a subclass"),
        ("protocol=careless", "each row at most once"),
    ],
)
def test_mistakes_get_one_line(overrides, cause):
    assert cause in refusal("run", *OWN, *QUICK, *overrides.split())


def test_a_model_that_cannot_be_saved_says_why_and_keeps_its_figures():
    printed = cli("run", *OWN, *QUICK, "model=closure", "hydra.run.dir=run")
    assert "NO DETECTOR IS SAVED, because" in printed and "lambda" in result_of("run")["unsaved_because"]
    assert not Path("run/detector").exists() and "could not be saved" in refusal("predict", "run", "a.csv")


def test_neither_a_saved_config_nor_a_detector_chooses_what_is_built():
    run("run", *OWN, "model=bagged")
    config = Path("run/config.yaml")
    config.write_text(
        config.read_text().replace("sklearn.svm.LinearSVC", "pathlib.Path.touch\n    self: ran")
    )
    assert "which no file in --config-dir" in refusal("run", "--config-dir", "own", "--config-path", "run")
    run("mine", *OWN, "model=nearest")
    shutil.rmtree("own/model")
    Path("own/parts.py").write_text("open('ran', 'w')")
    assert "'parts.Nearest'" in refusal("predict", "mine", "a.csv", "--config-dir", "own")
    assert (
        not Path("ran").exists()
        and json.loads(Path("mine/detector/manifest.json").read_text())["format"] == 2
    )
