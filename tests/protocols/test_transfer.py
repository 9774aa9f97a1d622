from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sensors
from support import QUICK, cli, flows, refusal, result_of, run, settings

from idsbench.pipeline import stages
from idsbench.pipeline.local_rows import split_with_local_rows
from idsbench.runs.detector_files import detector_files

BOTH = [
    "dataset=file",
    "dataset.path=here.csv",
    "dataset.test_path=there.csv",
    "protocol=transfer",
    "model=lightgbm",
]


def other_network(rows=900):
    """Its flows last far longer, and it lacks a column."""
    frame = flows(rows, day=1).drop(columns="jitter").replace({"label": {"dos": "flood"}})
    return frame.assign(duration=frame["duration"] + 900)


@pytest.fixture(autouse=True)
def _files(_in_own_folder):
    flows(900).to_csv("here.csv", index=False)
    other_network().to_csv("there.csv", index=False)


def fold_of(*overrides):
    chosen = settings(*BOTH, *overrides)
    return split_with_local_rows(chosen.protocol.load(chosen.dataset), chosen).folds[0]


def fitted(target, *overrides):
    target.to_csv("there.csv", index=False)
    method = ["selector=hho_efdm", "false_alarm_budget=0.1", "novelty=true"]
    return detector_files(stages.run(settings(*BOTH, *method, *overrides)).detector)


def test_without_local_rows_nothing_of_the_target_reaches_the_detector():
    changed = other_network(700).assign(ttl="unknown", noise_a=np.arange(700), label=["benign", "worm"] * 350)
    assert fitted(other_network()) == fitted(changed)


@pytest.mark.parametrize("choice", ["random", "active"])
def test_with_local_rows_no_other_label_and_no_test_row_does(choice):
    local = ["protocol.local_rows=60", f"protocol.local_choice={choice}"]
    fold, target = fold_of(*local), other_network()
    before, unseen = fitted(target, *local), ~target.index.isin(fold.local - 900)
    target.loc[unseen, "label"] = np.where(target["label"][unseen] == "benign", "worm", "benign")
    target.loc[fold.test - 900, target.columns[7:-2]] *= -7
    assert fitted(target, *local) == before != fitted(target)
    assert len(set(fold.local)) == 60 and set(fold.local) <= set(fold.pool) - set(fold.test)


def test_the_test_rows_are_fixed_and_equal_rows_stay_on_one_side():
    pd.concat([other_network(450)] * 2).to_csv("there.csv", index=False)
    fold = fold_of()
    assert sorted([*fold.test, *fold.pool]) == list(range(900, 1350)) and set(fold.flows[fold.test]) == {2}
    assert np.array_equal(fold.test, fold_of("protocol.local_rows=100", "dataset.rows=300").test)
    assert not np.array_equal(fold.test, fold_of("seed=1").test)


def test_a_run_counts_every_row_and_compares_with_the_local_rows_alone():
    blind, helped = (run(f"run{n}", *BOTH, f"protocol.local_rows={n}") for n in (0, 200))
    assert (
        blind["features"]["left_out"]["jitter"] == "not in the target" and blind["split"] == helped["split"]
    )
    assert helped["metrics"]["test"]["macro_f1"] > blind["metrics"]["test"]["macro_f1"] + 0.2
    assert (
        blind["transfer"]["local_rows_alone"] is None and helped["transfer"]["local_rows_alone"]["auc"] > 0.7
    )
    read, *used = helped["dataset"]["rows"].values()
    assert read == sum(used) + sum(helped["dataset"]["dropped"].values()) == 1800
    split = pd.read_parquet("run200/split.parquet")
    assert (split["in_target"] & (split["part"] == "train")).sum() == 200
    cli("predict", "run200", "there.csv", "--out", "scores.csv")
    saved = pd.read_parquet("run200/predictions.parquet")
    assert pd.read_csv("scores.csv")["predicted"][saved["row"]].tolist() == saved["predicted"].tolist()


def test_a_sweep_gives_the_matrix_and_its_diagonal_does_not_leak():
    Path("mine/dataset").mkdir(parents=True)
    for name in ("here", "there"):
        Path(f"mine/dataset/{name}.yaml").write_text(f"path: {name}.csv")
    pairs = ["dataset=here,there", "protocol=transfer", "protocol.target=here,there", "model=lightgbm"]
    cli("run", "-m", "--config-dir", "mine", *pairs, *QUICK, "hydra.sweep.dir=sweep")
    matrix, folder = (
        pd.read_csv("sweep/report/transfer.csv", index_col=0),
        next(Path().glob("sweep/here-*-here-*")),
    )
    across = result_of(next(Path().glob("sweep/there-*-here-*")))
    assert matrix.loc["there", "here"] == pytest.approx(across["metrics"]["test"]["macro_f1"])
    assert (
        across["split"] == result_of(folder)["split"]
        and pd.read_parquet(folder / "split.parquet")["row"].is_unique
    )
    cli("run", "--config-path", folder, "hydra.run.dir=again")
    assert result_of("again")["metrics"] == result_of(folder)["metrics"]


def test_other_extractors_meet_on_the_basic_features():
    Path("conn.log").write_text(sensors.zeek_tsv(sensors.simulate(400), labelled=True))
    sensors.netflow(sensors.simulate(400, seed=1)).to_csv("netflow.csv", index=False)
    words = ["dataset=file", "dataset.path=conn.log", "protocol=transfer", "model=lightgbm"]
    assert "needs protocol.target" in refusal("run", *words)
    words += ["protocol.target=file", "target.path=netflow.csv"]
    assert "dataset.features=basic" in refusal("run", *words)
    assert run("run", *words, "dataset.features=basic")["metrics"]["test"]["accuracy"] > 0.95
    assert "the pool has" in refusal("run", *words, "dataset.features=basic", "protocol.local_rows=999")


def test_an_override_of_a_saved_target_keeps_its_other_keys():
    Path("conn.log").write_text(sensors.zeek_tsv(sensors.simulate(400), labelled=True))
    Path("other.log").write_text(sensors.zeek_tsv(sensors.simulate(400, seed=1), labelled=True))
    words = ["dataset=file", "dataset.path=conn.log", "protocol=transfer", "model=lightgbm"]
    first = run("first", *words, "protocol.target=file", "target.path=other.log")
    cli("run", "--config-path", "first", "target.drop=[duration]", "hydra.run.dir=again")
    again = result_of("again")
    assert again["config"]["target"] == first["config"]["target"] | {"drop": ["duration"]}
    assert again["features"]["left_out"]["duration"] == "not in the target"
