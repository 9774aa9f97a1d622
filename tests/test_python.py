"""The functions that a notebook calls."""

import doctest
import importlib
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import ExtraTreesClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import QUICK, ROOT, flows, result_of, run, traffic, write
from torch import nn

import idsbench
from idsbench.models.recurrent import GRU

FRAME = traffic(800)
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "idsbench").rglob("*.py"))
    if ">>> " in path.read_text()
]


class Majority(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.label_ = np.bincount(y).argmax()
        return self

    def predict(self, X):
        return np.full(len(X), self.label_)


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings(module):
    found = doctest.testmod(importlib.import_module(module))
    assert found.attempted and not found.failed


def test_a_data_frame_gives_what_the_command_makes_of_its_file():
    frame = flows().assign(flag=True).astype({"service": "category"}).set_axis(np.arange(600)[::-1] * 2)
    frame.to_csv("a.csv", index=False)
    expected = run("command", "dataset=file", "dataset.path=a.csv", "model=lightgbm", "selector=eo")
    before = frame.copy()
    found = idsbench.run(*QUICK, "model=lightgbm", "selector=eo", data=frame)
    assert found.result == result_of(found.folder) and found.result["metrics"] == expected["metrics"]
    pd.testing.assert_frame_equal(found.predictions, pd.read_parquet("command/predictions.parquet"))
    pd.testing.assert_frame_equal(frame, before)
    scores = found.detector.predict(frame).iloc[found.predictions["row"]]
    assert scores["predicted"].tolist() == found.predictions["predicted"].tolist()


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        StackingClassifier([("trees", ExtraTreesClassifier(5))]),
        GridSearchCV(LogisticRegression(), {"C": [1, 9]}),
        GRU(units=8, epochs=8, batch_size=32),
        partial(nn.Linear, bias=True),
        nn.Sequential(nn.LazyLinear(8), nn.ReLU(), nn.Linear(8, 2)),
    ],
)
@pytest.mark.filterwarnings("ignore::idsbench.ResultWarning")
def test_any_model_runs_and_stays_unfitted(model):
    found = idsbench.run("figures=false", "seed=2", data=FRAME, model=model)
    assert found.result["metrics"]["test"]["accuracy"] > 0.85 and not hasattr(model, "classes_")
    assert found.detector.model.seed == 2 and bool(found.result["unsaved_because"]) == isinstance(
        model, nn.Module
    )
    if not isinstance(model, nn.Module):
        loaded = idsbench.load_detector(found.folder, trusted=[nn.Linear])
        pd.testing.assert_frame_equal(loaded.predict(FRAME), found.detector.predict(FRAME))


def test_a_notebooks_class_is_saved_and_loads_only_when_supplied():
    with pytest.warns(idsbench.ResultWarning, match="MOSTLY MISSED: attack"):
        found = idsbench.run(*QUICK, data=FRAME, model=Majority())
    with pytest.raises(idsbench.UserError, match="needs code from outside"):
        idsbench.load_detector(found.folder)
    assert set(idsbench.load_detector(found.folder, trusted=[Majority]).predict(FRAME)["predicted"]) == {
        "benign"
    }


def test_results_come_as_a_frame_that_tells_estimators_apart():
    space = ["tuner=random_search", "model.space.max_depth={low: 2, high: 9, integer: true}"]
    for trees, extra in {5: [], 9: ["model.name=nine", "model.criterion=entropy", *space]}.items():
        idsbench.run(
            *QUICK, *extra, f"hydra.run.dir=runs/{trees}", data=FRAME, model=ExtraTreesClassifier(trees)
        )
    with pytest.raises(idsbench.UserError):
        idsbench.run("hydra.run.dir=runs/failed", "model=knn", data=FRAME.assign(label="benign"))
    with pytest.warns(idsbench.ResultWarning, match="failed: .*one class only"):
        table = idsbench.load_results("runs")
    columns = ["model", "tuner", "seed", "model.n_estimators", "model.criterion"]
    assert table[columns].to_numpy().tolist() == [
        ["ExtraTreesClassifier", "none", 0, 5, "gini"],
        ["nine", "random_search", 0, 9, "entropy"],
    ]
    for row in table.itertuples():
        result = result_of(row.folder)
        assert (row.macro_f1, row.seconds) == (
            result["metrics"]["test"]["macro_f1"],
            result["seconds"]["total"],
        )


@pytest.mark.parametrize("protocol", ["holdout", "kfold"])
def test_splits_are_those_that_a_run_records(protocol):
    frame, overrides = pd.concat([FRAME, FRAME[:100]], ignore_index=True), [f"protocol={protocol}", "seed=4"]
    recorded = pd.read_parquet(
        idsbench.run(*QUICK, *overrides, "model=knn", data=frame).folder / "split.parquet"
    )
    folds = idsbench.load_splits(*overrides, data=frame)
    assert len(folds) == {"holdout": 1, "kfold": 5}[protocol]
    for fold in folds:
        own = recorded[recorded["fold"] == fold.name] if fold.name else recorded
        assert own["flows"].sum() == 900
        for part in ("train", "validation", "test"):
            x, y = getattr(fold, part)
            assert x.index.tolist() == y.index.tolist() == own["row"][own["part"] == part].tolist()
            assert y.tolist() == frame["label"][y.index].tolist()
            np.testing.assert_allclose(x[["bytes", "rate"]], frame.loc[x.index, ["bytes", "rate"]], rtol=1e-6)
    (fold,) = idsbench.load_splits("preprocessing=minmax", "preprocessing.encoding=one_hot", data=frame)
    assert fold.train[0]["bytes"].max() == 1 and list(fold.train[0])[:2] == ["proto=tcp", "proto=(other)"]


@pytest.mark.parametrize(
    ("words", "keywords", "cause"),
    [
        (["model=gru"], {"model": Majority()}, "given twice"),
        ([], {"model": Majority}, "an object with fit and predict"),
        (["model.depth=3"], {"model": Majority()}, "no key model.depth"),
        ([], {"data": "a.csv"}, "takes a pandas data frame"),
        (["dataset=demo"], {"data": FRAME}, "takes the place"),
        (["seed=0,1"], {}, "several values"),
        ([["seed=0"]], {}, "a string of its own"),
    ],
)
def test_mistakes_raise_with_the_cause(words, keywords, cause):
    with pytest.raises(idsbench.UserError, match=cause):
        idsbench.run(*words, **keywords)


def test_a_second_run_sees_an_edit_and_another_folders_module():
    text = "from idsbench.search.selection import MutualInformation\nclass Mine(MutualInformation):\n"
    text += "    def choose(self, fit, score, owners, categorical): return owners < {}, None"
    for folder, count in [("one", 2), ("one", 3), ("two", 1)]:
        write({"mine.py": text.format(count), "selector/mine.yaml": "_target_: mine.Mine"}, folder)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("warnings.warn", lambda *_, **__: None)
            found = idsbench.run(*QUICK, "model=knn", "selector=mine", data=FRAME, config_dir=folder)
        assert len(found.result["features"]["selected"]) == count


STATE = """
import gc, logging, os, random, sys, warnings
import hydra, matplotlib, numpy, optuna, pyarrow, threadpoolctl, torch, idsbench
from hydra.core.global_hydra import GlobalHydra

def state():
    return [
        os.getcwd(), dict(os.environ), list(sys.path), sys.dont_write_bytecode, gc.get_threshold(),
        random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist(),
        torch.get_num_threads(), torch.is_grad_enabled(), pyarrow.cpu_count(), optuna.logging.get_verbosity(),
        logging.root.handlers[:], dict(dict.items(matplotlib.rcParams)), hydra.version.getbase(),
        GlobalHydra.instance().hydra, {pool["num_threads"] for pool in threadpoolctl.threadpool_info()},
    ]

def calls():
    overrides = "budget=smoke dataset.rows=500 tuner=tpe model=mlp threads=1 balancer=smote"
    found = idsbench.run(*overrides.split(), config_dir="own")
    idsbench.load_splits(), idsbench.load_results(found.folder), idsbench.load_detector(found.folder)

import idsbench.config.assembling, idsbench.runs.job, lightgbm  # Libraries set a few things as they load.
warnings.simplefilter("ignore")
before = state()
calls()
assert [at for at, (one, other) in enumerate(zip(before, state())) if one != other] == []
with hydra.initialize(version_base="1.2"):
    before = state()
    calls()
    assert state() == before
"""


@pytest.mark.slow
def test_no_global_state_is_left_behind_or_needed():
    Path("own").mkdir()
    done = subprocess.run([sys.executable, "-c", STATE], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
