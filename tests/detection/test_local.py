"""Calibration on another network's benign traffic."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import cli, flows, refusal, run

import idsbench

pytestmark = pytest.mark.filterwarnings("ignore::idsbench.TrafficWarning")


def elsewhere(rows, day):
    """Here benign flows are as fast as some of the training data's floods."""
    frame = flows(rows, day)
    return frame.assign(packet_rate=frame["packet_rate"] * 6, jitter=frame["jitter"] * 30)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("local") / "run", "model=lightgbm", "dataset.rows=3000")
    return folder


def rates(detector, frame):
    alarms = detector.predict(frame)["predicted"] != "benign"
    return alarms[frame["label"] == "benign"].mean(), alarms[frame["label"] != "benign"].mean()


@pytest.mark.parametrize("share", [0, 0.5])
def test_the_budget_holds_on_average_per_flow(folder, share):
    detector, later = idsbench.load_detector(folder), elsewhere(6000, day=99)
    found = [
        rates(idsbench.calibrate(detector, elsewhere(2000, day), 0.05, novelty_share=share).detector, later)
        for day in range(1, 11)
    ]
    false_alarms, detected = np.mean(found, axis=0)
    assert 0.035 < false_alarms < 0.05 and detected > 0.75 and rates(detector, later)[0] > 0.1


def test_a_heartbeat_counts_as_often_as_it_occurs(folder):
    local = elsewhere(2000, day=1)
    heartbeat = local[local["label"] == "dos"].iloc[[0] * 300].assign(label="benign")
    found = idsbench.calibrate(
        idsbench.load_detector(folder), pd.concat([local, heartbeat]).sample(frac=1, random_state=0), 0.05
    )
    assert rates(found.detector, heartbeat)[0] == 0


def test_attacks_change_nothing_whatever_their_column_is_called(folder):
    local = elsewhere(2000, day=1)
    variants = {
        "labelled": local,
        "benign": local[local["label"] == "benign"].drop(columns="label"),
        "renamed": local.assign(Class=(local["label"] != "benign") * 1).drop(columns="label"),
    }
    for name, frame in variants.items():
        frame.to_csv(f"{name}.csv", index=False)
        printed = cli("calibrate", folder, f"{name}.csv", "--false-alarm-budget", "0.02", "--out", name)
    assert "900 are labelled as attacks" in printed and "needs 198 benign rows" in printed
    assert len({Path(name, "detector/manifest.json").read_text() for name in variants}) == 1
    assert json.loads(Path("benign/calibration.json").read_text())["rows"]["thresholds"] == 550
    elsewhere(2000, day=2).to_csv("next.csv", index=False)
    assert "idsbench calibrate" in cli("predict", folder, "next.csv", "--out", "a.csv")
    variants["benign"].to_csv("quiet.csv", index=False)
    assert "DRIFT" not in cli("predict", "benign", "quiet.csv", "--out", "a.csv")
    cli("predict", folder, "quiet.csv", "--out", "a.csv")
    before = (pd.read_csv("a.csv")["predicted"] != "benign").mean()
    assert before > 0.02 and f"Before calibration, {before:.2%}" in printed


def test_too_few_rows_unclear_labels_and_a_used_folder_are_refused(folder):
    elsewhere(300, day=1).to_csv("a.csv", index=False)
    elsewhere(300, day=1).assign(label=["x", "y"] * 150).to_csv("unclear.csv", index=False)

    def words(name, budget, out="out"):
        return "calibrate", folder, name, "--false-alarm-budget", budget, "--out", out

    assert "takes 398 benign rows, and there are 16" in refusal(*words("a.csv", 0.01))
    assert "not clear" in refusal(*words("unclear.csv", 0.1)) and "not valid" in refusal(*words("a.csv", 5))
    assert (
        "not from `calibrate`" in refusal(*words("a.csv", 0.1, folder), "--force")
        and not Path("out").exists()
    )
    cli(*words("a.csv", 0.1))
    assert "--force" in refusal(*words("a.csv", 0.1))
