"""What selection, the networks and the recommended detector are worth, beside plain LightGBM and peers.

Defaults were chosen on seeds 0 to 4, without test rows. These tables use other seeds.
"""

import os
import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import idsbench
from benchmarks.material import settings
from benchmarks.measuring import isolated, ratio, tenths, timed
from idsbench.data.fetch import default_folder
from idsbench.pipeline.inputs import Inputs, normalize
from idsbench.reporting.tables import Cell, Number, Table, count
from idsbench.support.rows import joined

SEEDS = range(5, 10)
WRAPPER_SEEDS = SEEDS[:1]  # The peers take minutes for each.
COMMON = ("protocol=holdout", "dataset.task=multiclass", "dataset.rows=40000")
REAL = {
    "NSL-KDD": ("dataset=nsl_kdd",),
    "CICIDS2017 sample": ("dataset=cicids2017", f"dataset.path={default_folder('cicids2017_sample')}"),
    "ToN-IoT": ("dataset=ton_iot",),
    "UNSW-NB15": ("dataset=unsw_nb15",),
}
UNSEEN = {
    "CICIoT2023": ("dataset=ciciot2023",),
    "CIC-DDoS2019": ("dataset=cic_ddos2019",),
}  # These chose nothing.
DATA = {"demo (synthetic)": ("dataset=demo",), **REAL, **UNSEEN}
PLAIN = ("model=lightgbm",)


@cache
def _results(data: str, method: tuple[str, ...]) -> list[dict]:
    with warnings.catch_warnings(action="ignore", category=idsbench.ResultWarning):
        words = (*DATA[data], *COMMON, *method, "figures=false", "importance=false")
        return [idsbench.run(*words, f"seed={seed}").result for seed in SEEDS]


def _mean(data: str, method: tuple[str, ...], metric: str = "macro_f1") -> Number:
    return Number(float(np.mean([result["metrics"]["test"][metric] for result in _results(data, method)])))


def _shown(row: list[Cell]) -> list[Cell]:
    print(*row, sep=" | ", file=sys.stderr, flush=True)
    return row


def _inputs(data: str, seed: int, *overrides: str) -> Inputs:
    chosen = settings(*DATA[data], *COMMON, *PLAIN, f"seed={seed}", *overrides)
    dataset = chosen.protocol.load(chosen.dataset, None)
    return normalize(dataset, chosen.protocol.split(dataset, seed).folds[0], chosen)


def _peer(function: str, inputs: Inputs, seed: int) -> dict:
    """It gets training and validation rows together, and divides them as it likes."""
    known, test = joined(inputs.parts["train"], inputs.parts["validation"]), inputs.all_parts()["test"]
    np.savez("rows.npz", x=known.x, y=known.y, test=test.x, categorical=inputs.categorical)
    python = Path(os.environ["IDSBENCH_AUTOML"]) / "bin/python"
    return isolated(f"learning_peers.{function}", seed, python=python).value


def selection() -> Table:
    names, rows = ("none", "tree_gain", "hho_efdm", "random_search"), []
    for data in DATA:
        row: list[Cell] = [data]
        for name in names:
            method = (*PLAIN, f"selector={name}")
            size = np.mean([len(result["features"]["selected"]) for result in _results(data, method)])
            row.append(f"{_mean(data, method)} ({size:g})")
        rows.append(_shown(row))
    return Table("selection", "LightGBM's macro F1, and its features", ["Data", *names], rows)


def networks() -> Table:
    ensemble, shifted = ("selector=hho_efdm", "model=ensemble"), (*PLAIN, "model.offsets=true")
    rows = [
        _shown(
            [
                data,
                *(_mean(data, way) for way in (ensemble, PLAIN, shifted)),
                _mean(data, ensemble, "accuracy"),
            ]
        )
        for data in DATA
    ]
    columns = ["Data", "Ensemble", "LightGBM", "LightGBM with offsets", "Ensemble's accuracy"]
    return Table("networks", "Macro F1 of the ensemble on HHO-EFDM's features", columns, rows)


def serving() -> Table:
    """Both score the distinct rows that they learnt from, as a data frame with categories as text."""
    rows, seed = [], SEEDS[0]
    for data in REAL:
        words = (*DATA[data], *COMMON, "experiment=recommended", f"seed={seed}", "figures=false")
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            detector = idsbench.run(*words, "importance=false").detector
            inputs, chosen = _inputs(data, seed, "preprocessing=none"), settings(*words)
            known = np.r_[inputs.positions["train"], inputs.positions["validation"]]
            frame = pd.DataFrame(chosen.protocol.load(chosen.dataset).columns.take(known))
            ours = len(frame) / np.median([timed(detector.predict, frame)[0] for _ in range(3)])
        theirs = _peer("autogluon", inputs, seed)["rate"]
        rows.append(_shown([data, count(len(frame)), count(ours), count(theirs), ratio(ours / theirs)]))
    return Table(
        "serving", "Rows scored a second", ["Data", "Rows", "Recommended", "AutoGluon", "Ratio"], rows
    )


def recommended() -> Table:
    method, rows = ("experiment=recommended",), []
    for data in REAL | UNSEEN:
        ours = np.mean(
            [
                sum(each["seconds"][stage] for stage in ("normalize", "train"))
                for each in _results(data, method)
            ]
        )
        row: list[Cell] = [data, _mean(data, method), _mean(data, PLAIN)]
        peers = []
        for seed in SEEDS if data in REAL else ():
            inputs = _inputs(data, seed, "preprocessing=none")
            found = _peer("autogluon", inputs, seed)
            peers.append(
                [
                    f1_score(inputs.all_parts()["test"].y, found["decisions"], average="macro"),
                    found["seconds"],
                ]
            )
        score, theirs = np.mean(peers, axis=0) if peers else (None, None)
        rows.append(
            _shown([*row, Number(score), tenths(ours), tenths(theirs), ratio(theirs and theirs / ours)])
        )
    columns = ["Data", "Recommended", "LightGBM", "AutoGluon", "Ours, s", "AutoGluon, s", "Ratio"]
    return Table("recommended", "Macro F1, and the time to train", columns, rows)


def wrappers() -> Table:
    names, rows = ("hho_efdm", "rfecv", "boruta"), []
    for data in REAL:
        found = []
        for seed in WRAPPER_SEEDS:
            inputs, chosen = _inputs(data, seed), settings(*PLAIN, f"selector={names[0]}", f"seed={seed}")
            took, (mask, _) = timed(
                chosen.selector.select, *inputs.for_fitting(), inputs.owners, inputs.categorical
            )
            for each in [{"mask": mask, "seconds": took}, *(_peer(name, inputs, seed) for name in names[1:])]:
                subset = inputs.only(np.array(each["mask"]))
                (train, validation), test = subset.for_fitting(), subset.all_parts()["test"]
                decisions = chosen.model.fit(train.x, train.y, validation).predict(test.x)
                found.append(
                    [f1_score(test.y, decisions, average="macro"), sum(each["mask"]), each["seconds"]]
                )
        means = np.reshape(found, (-1, len(names), 3)).mean(axis=0)
        rows.append(_shown([data, *(f"{score:.2%} ({size:g}), {took:.1f} s" for score, size, took in means)]))
    return Table(
        "wrappers", "LightGBM's macro F1, the features, and the time to select", ["Data", *names], rows
    )
