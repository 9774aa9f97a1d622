"""How fast detectors score, and how a run fares beside a busy process."""

import subprocess
import sys
import warnings
from pathlib import Path

import lightgbm
import numpy as np

from benchmarks.measuring import idsbench, ratio, tenths, timed
from idsbench import load_splits, run
from idsbench.data.fetch import default_folder
from idsbench.reporting.tables import Cell, Table, count, seconds

UNSW = (
    "dataset=unsw_nb15",
    "dataset.task=multiclass",
    "dataset.rows=40000",
    "figures=false",
    "importance=false",
)


def _median_seconds(*call: object) -> float:
    return float(np.median([timed(*call)[0] for _ in range(3)]))


def scoring() -> Table:
    """Ten-class UNSW-NB15. The rows in memory are distinct and encoded."""
    rows: list[list[Cell]] = []
    traffic = Path("thirty.csv")
    idsbench("data", "flows", default_folder("unsw_nb15"), "dataset=unsw_nb15", "--out", "all.csv", "--force")
    traffic.write_text("".join(Path("all.csv").read_text().splitlines(keepends=True)[:31]))
    for method in ("model=lightgbm", "experiment=recommended"):
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            found = run(*UNSW, method)
        x = load_splits(*UNSW, "preprocessing=stretched", method)[0].train[0].to_numpy(np.float32).copy("C")
        model, theirs = found.detector.model, None
        ours = _median_seconds(model.predict_proba, x)
        if hasattr(model, "text_"):
            booster = lightgbm.Booster(model_str=model.text_)
            theirs = _median_seconds(booster.predict, x)
            assert np.array_equal(booster.predict(x).argmax(axis=1), model.predict(x))
        whole = np.median([idsbench("predict", found.folder, traffic).seconds for _ in range(3)])
        rows.append([method, count(len(x) / ours), ratio(theirs and theirs / ours), seconds(whole)])
    columns = ["Detector", "Rows a second", "Against LightGBM's predict", "The command on 30 rows, s"]
    return Table("scoring", "Scoring", columns, rows)


def sharing() -> Table:
    words = ("run", "dataset=ton_iot", "dataset.task=multiclass", "model=lightgbm", "figures=false")
    alone = min(idsbench(*words).seconds for _ in range(2))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as neighbour:
        beside = idsbench(*words).seconds
        neighbour.kill()
    columns = ["Alone, s", "Beside a busy process, s", "Ratio"]
    return Table(
        "sharing", "LightGBM on ToN-IoT", columns, [[tenths(alone), tenths(beside), ratio(beside / alone)]]
    )
