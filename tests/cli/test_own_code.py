"""After an edit to a user's code, nothing is reused or pooled that the old code made."""

import json
from pathlib import Path

import pandas as pd
import pytest
from support import QUICK, cli, process, result_of, write

OPTIMIZER = """
from idsbench.optimizers.base import Optimizer

class Fixed(Optimizer):
    def steps(self, search):
        from helper import COUNT
        while True:
            yield search.uniform() * 0 + [[float(at < COUNT) for at in range(search.dimensions)]]
"""
MODEL = """
from idsbench.models.knn import KNN

class Mine(KNN):
    def learn(self, train, validation):
        super().learn(train.sample({}, 0), validation)
"""
SELECTOR = """
import numpy as np
from idsbench.search.selection import Selector

class Terse(Selector):
    def choose(self, fit, score, owners, categorical):
        summary = [{}, {"convergence": np.arange(3.0), "evaluations": None, "mine": np.int8(2)}][self.seed]
        return np.arange(owners.max() + 1) < 5, summary
"""


@pytest.mark.slow
def test_an_edit_runs_its_own_jobs_again_and_makes_another_method():
    write({"fixed.py": OPTIMIZER, "helper.py": "COUNT = 3", "mine.py": MODEL.format(20)})
    write({"selector/fixed.yaml": "_target_: fixed.Fixed", "model/mine.yaml": "_target_: mine.Mine"})
    sweep = ["run", "-m", "--config-dir", "own", "selector=fixed,none", "model=mine,knn", *QUICK]
    sweep += ["dataset.rows=500", "selector.ranked_start=false", "selector.keep_classes=false"]
    sweep.append("hydra.sweep.dir=sweep")
    assert "4 finished" in process(*sweep)
    write({"helper.py": "COUNT = 3 + 3"})
    assert "2 finished, 2 already finished" in process(*sweep)
    sizes = [len(result_of(run)["features"]["selected"]) for run in Path("sweep").glob("*fixed-knn*")]
    assert sorted(sizes) == [3, 6]
    write({"mine.py": MODEL.format(300)})
    assert "2 finished, 2 already finished" in process(*sweep)
    cli("report", "sweep", "--out", "report")
    board = pd.read_csv("report/leaderboard.csv")
    assert len(board) == board["Method"].nunique() == 8
    assert board["Method"].str.startswith("mine [model.code=").sum() == 2


def test_a_selector_may_report_little_or_nothing():
    write({"terse.py": SELECTOR, "selector/terse.yaml": "_target_: terse.Terse"})
    sweep = ["-m", "--config-dir", "own", "selector=terse", "model=knn", "seed=0,1", "dataset.rows=500"]
    assert "2 finished" in cli("run", *sweep, "hydra.sweep.dir=sweep")
    found = json.loads(next(Path("sweep").glob("*seed1*/result.json")).read_text())["search"]["select"]
    assert (found["evaluations"], found["convergence"], found["mine"]) == (0, [0, 1, 2], 2)
