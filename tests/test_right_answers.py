"""Floods, heartbeats and rare attacks: what a run reports is what its detector does."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as oracle
from support import cli, run, traffic

from idsbench import load_detector

OWN = ["dataset=file", "dataset.path=a.csv", "model=lightgbm"]
pytestmark = pytest.mark.filterwarnings("error::idsbench.TrafficWarning")


def saved(frame, repeated=None, times=0):
    """With one row many times over, in a shuffled file."""
    frame = pd.concat([frame, *[repeated] * times]).sample(frac=1, random_state=0).reset_index(drop=True)
    frame.to_csv("a.csv", index=False)
    return frame


def alarm_rates(frame):
    return (load_detector("run").predict(frame)["predicted"] != "benign").groupby(frame["label"]).mean()


def typical(frame, label):
    return frame[frame["label"] == label].sort_values("bytes").iloc[[len(frame) // 8]].assign(duration=1.25)


@pytest.mark.parametrize("model", ["lightgbm", "mlp", "knn"])
def test_a_flood_that_looks_benign_is_learnt(model):
    frame = traffic(2000)
    frame = saved(frame, typical(frame, "benign").assign(label="attack"), 2000)
    printed = cli("run", *OWN, f"model={model}", "figures=false", "model.epochs=15", "hydra.run.dir=run")
    assert "keeps 2,000 flows from the test" in printed and "MISJUDGED" not in printed
    assert alarm_rates(frame)["attack"] > 0.97


def test_a_detector_that_is_wrong_about_a_frequent_row_says_so_first():
    frame = traffic(2000)
    row = typical(frame, "benign")
    saved(pd.concat([frame, *[row.assign(label="attack")] * 50]), row, 900)
    printed = cli("run", *OWN, "figures=false")
    assert printed.index("wrong about 50 of the 950 flows") < printed.index("Test metrics")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("novelty", ["false", "true"])
def test_a_heartbeat_that_looks_hostile_stays_within_the_budget(seed, novelty):
    frame = traffic(4000)
    frame = saved(frame, typical(frame, "attack").assign(label="benign"), 2000)
    run("run", *OWN, "false_alarm_budget=0.02", f"novelty={novelty}", f"seed={seed}")
    assert alarm_rates(frame)["benign"] < 0.02


def test_a_day_without_the_flood_is_no_drift():
    frame = traffic(2000)
    saved(frame, typical(frame, "benign").assign(label="attack"), 5000)
    run("run", *OWN)
    assert alarm_rates(traffic(2000, seed=1))["attack"] > 0.8


@pytest.mark.parametrize(("model", "end"), [("lightgbm", "max"), ("ensemble", "max"), ("lightgbm", "min")])
def test_an_obvious_attack_at_one_in_ten_thousand_is_detected(model, end):
    frame = traffic(100_000, attacks=0)
    frame.loc[::10_000, "label"] = "attack"
    frame.loc[::10_000, "bytes"] = frame["bytes"].agg(end) * np.linspace(1000, 5000, 10) ** (
        1 if end == "max" else -1
    )
    saved(frame)
    result = run("run", *OWN, f"model={model}", "budget=standard", "model.epochs=4", "model.units=16")
    assert result["confusion"]["entire"] == [[99_990, 0], [0, 10]]


def test_novelty_sees_beyond_the_training_range():
    frame = saved(traffic(4000))
    run("run", *OWN, "novelty=true")
    benign = frame[frame["label"] == "benign"][:200]
    for column in ("bytes", "duration"):
        assert alarm_rates(benign.assign(**{column: 1e12}))["benign"] == 1


@pytest.mark.parametrize("seed", range(12))
def test_predict_gives_what_the_run_reported(seed):
    """Over repeats, imbalance and tails, for the whole file and for the flows of the test rows."""
    rng = np.random.default_rng(seed)
    frame = traffic(1500, attacks=rng.choice([0.02, 0.3, 0.7]), seed=seed)
    frame["bytes"] *= np.where(rng.random(len(frame)) < 0.01, 10.0 ** rng.integers(3, 20), 1)
    counts = rng.zipf(rng.choice([1.6, 2.5]), len(frame)).clip(max=1500)
    frame = saved(
        frame.loc[frame.index.repeat(counts)].assign(site=lambda rows: rng.integers(12, size=len(rows)))
    )
    options = [
        ["dataset.drop=site"],
        ["dataset.drop=site", "false_alarm_budget=0.1", "novelty=true", "selector=hho_efdm"],
        ["dataset.group=site"],
        ["dataset.group=site", "preprocessing.window=3"],
    ][seed % 4]
    result = run("run", *OWN, f"model={['lightgbm', 'knn', 'mlp'][seed % 3]}", f"seed={seed}", *options)
    with pytest.MonkeyPatch.context() as patch:  # A window's run leaves out the first rows of each site.
        patch.setattr("warnings.warn", lambda *_, **__: None)
        predicted = load_detector("run").predict(frame)["predicted"]

    def matrix(rows):
        return oracle.confusion_matrix(frame["label"][rows], predicted[rows], labels=["benign", "attack"])

    tested = pd.read_parquet("run/predictions.parquet")
    features = pd.MultiIndex.from_frame(frame.drop(columns="site"))
    if seed % 4 < 2:
        flows = features.isin(features[tested["row"]])
    else:
        flows = frame["site"].isin(frame["site"][tested["row"]])
    assert matrix(tested["row"]).tolist() == result["confusion"]["test"]
    assert matrix(flows).tolist() == result["per_flow"]["confusion"]["test"]
    assert tested["flows"].sum() == flows.sum() == result["repeats"]["test_flows"]
    assert result["per_flow"]["metrics"]["test"]["macro_f1"] == pytest.approx(
        oracle.f1_score(frame["label"][flows], predicted[flows], average="macro")
    )
    if seed % 4 < 3:
        assert matrix(frame.index).tolist() == result["per_flow"]["confusion"]["entire"]


def test_the_terminal_leads_with_a_missed_class_and_shows_both_units():
    frame = traffic(1500)
    frame.loc[frame.index[frame["label"] == "benign"][:40], "label"] = "ghost"
    saved(pd.concat([frame, frame[::2]]))
    printed = cli("run", *OWN, "dataset.task=multiclass", "figures=false", "hydra.run.dir=run")
    lines = [line for line in printed.splitlines() if ": done in " not in line]
    assert lines[0].startswith("MOSTLY MISSED: ghost (") and "Recall per flow" in printed
    assert "Per distinct row" in printed and "Per flow" in printed
    assert "one-vs-rest" not in printed and "All rows" not in printed


def test_a_test_file_is_scored_per_flow_with_distinct_rows_beside():
    saved(traffic(1000))
    test = traffic(200, seed=1)
    pd.concat([test, *[typical(test, "benign").assign(label="attack")] * 100]).to_csv("b.csv", index=False)
    result = run("run", *OWN, "dataset.test_path=b.csv")
    assert result["repeats"]["test_unit"] == "flow" and result["repeats"]["distinct_test_rows"] == 201
    assert (
        result["metrics"]["test"]["detection_rate"] < 0.5 < 0.8 < result["per_distinct_row"]["detection_rate"]
    )
