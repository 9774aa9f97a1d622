import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import COMMAND, ROUNDING, cli, flows, refusal, run

from idsbench import load_detector
from idsbench.data.demo import INFORMATIVE, REDUNDANT
from idsbench.readers import packing
from idsbench.support.catalogue import options

NEW = flows(500, day=1)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("predict")
    flows(2500).to_csv(folder / "train.csv", index=False)
    NEW.to_csv(folder / "test.csv", index=False)
    return folder


def own(home):
    return [
        "dataset=file",
        f"dataset.path={home}/train.csv",
        f"dataset.test_path={home}/test.csv",
        "dataset.task=multiclass",
    ]


@pytest.fixture(scope="module")
def detector(home):
    run(home / "run", *own(home), "model=lightgbm", "false_alarm_budget=0.05", "novelty=true")
    return home / "run"


def assert_equals_saved(found, folder):
    saved = pd.read_parquet(Path(folder) / "predictions.parquet")
    assert {"row", "predicted", "p_benign"} < set(found)
    pd.testing.assert_frame_equal(
        found.iloc[saved["row"]].reset_index(drop=True), saved[list(found)], **ROUNDING
    )


@pytest.mark.slow
def test_every_model_repeats_its_predictions_in_a_fresh_process(home):
    for position, name in enumerate(options("model")):
        extra = [
            ["selector=eda"],
            ["preprocessing.encoding=one_hot", "false_alarm_budget=0.1"],
            ["novelty=true"],
        ][position % 3]
        run(f"runs/{name}", *own(home), f"model={name}", "model.epochs=1", "model.max_rows=400", *extra)
    script = f"""
import pathlib
from idsbench.cli.main import _dispatch
for run in pathlib.Path("runs").iterdir():
    _dispatch(["predict", str(run), "{home}/test.csv", "--out", run.name + ".parquet"])
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)
    for name in options("model"):
        assert_equals_saved(pd.read_parquet(f"{name}.parquet"), f"runs/{name}")


def test_columns_are_matched_by_name_from_files_and_from_python(detector):
    shuffled = NEW.iloc[:, ::-1].rename(columns=str.upper).assign(extra="x")
    shuffled.to_csv("new.csv", index=False, sep=";", decimal=",")
    printed = cli("predict", detector, "new.csv", "--out", "out.csv")
    assert_equals_saved(pd.read_csv("out.csv"), detector)
    assert_equals_saved(load_detector(detector).predict(shuffled), detector)
    assert_equals_saved(load_detector(detector / "detector").predict("new.csv"), detector)
    accuracy = json.loads((detector / "result.json").read_text())["metrics"]["test"]["accuracy"]
    assert f"{accuracy:.2%}" in printed and "DRIFT" not in printed


def test_repeated_rows_get_their_originals_scores(detector):
    picks = np.random.default_rng(0).integers(100, size=900)
    once, often = (
        load_detector(detector).predict(frame).drop(columns="row") for frame in (NEW, NEW.iloc[picks])
    )
    pd.testing.assert_frame_equal(often, once.iloc[picks], **ROUNDING)


def test_refused_input_costs_no_file(detector):
    Path("out.csv").write_text(precious := "row,predicted,p_benign\n0,benign,1\n")
    NEW.drop(columns=["ttl", "service"]).to_csv("narrow.csv", index=False)
    NEW.assign(ttl="high").to_csv("worded.csv", index=False)
    assert "'service', 'ttl'" in refusal("predict", detector, "narrow.csv", "--out", "out.csv")
    assert "'ttl' should hold numbers" in refusal("predict", detector, "worded.csv", "--out", "out.csv")
    assert "is an input" in refusal("predict", detector, "out.csv", "--out", "out.csv")
    assert "holds no detector" in refusal("predict", ".", "narrow.csv")
    assert Path("out.csv").read_text() == precious


def test_only_an_earlier_output_is_replaced(detector, home):
    predict = ["predict", detector, home / "test.csv"]
    NEW.to_csv("mine.csv", index=False)
    NEW.to_parquet("mine.parquet")
    for name in ("mine.csv", "mine.parquet"):
        before = Path(name).read_bytes()
        assert "not a scores file" in refusal(*predict, "--out", name)
        assert "not a log of alerts" in refusal(*predict, "--alerts", name)
        assert Path(name).read_bytes() == before
        cli(*predict, "--out", name, "--force")
        cli(*predict, "--out", name)
    assert_equals_saved(pd.read_csv("mine.csv"), detector)
    assert "is an input" in refusal(*predict, "--out", detector / "predictions.parquet", "--force")
    Path("here").symlink_to(".")
    for alias in ("./new.csv", "here/new.csv", Path("new.csv").absolute()):
        assert "different places" in refusal(*predict, "--out", "new.csv", "--alerts", alias)


@pytest.mark.parametrize("option", ["--out", "--alerts"])
def test_a_file_on_standard_input_is_never_an_output(detector, option, monkeypatch):
    NEW.to_csv("f.csv", index=False)
    with Path("f.csv").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert "is an input" in refusal("predict", detector, "-", option, "f.csv", "--force")
    assert len(pd.read_csv("f.csv")) == len(NEW)


def test_drift_is_reported_but_a_quiet_day_is_none(detector):
    day = flows(3000, day=2)
    day.assign(jitter=day["jitter"] * 30).to_csv("moved.csv", index=False)
    day[day["label"] == "benign"].drop(columns="label").to_csv("quiet.csv", index=False)
    assert "DRIFT: 1 of 17" in cli("predict", detector, "moved.csv", "--out", "out.csv")
    printed = cli("predict", detector, "quiet.csv", "--out", "out.csv")
    assert "DRIFT" not in printed and "Accuracy" not in printed


@pytest.mark.parametrize("name", ["proto", "Protocol", "protocol_type"])
def test_alerts_quote_a_protocol_that_is_no_feature(name):
    flows().rename(columns={"protocol": name}).assign(**{name: 17}).to_csv("a.csv", index=False)
    run("run", "dataset=file", "dataset.path=a.csv", f"dataset.drop={name}", "model=knn")
    cli("predict", "run", "a.csv", "--alerts", "eve.json")
    assert {json.loads(line)["proto"] for line in Path("eve.json").read_text().splitlines()} == {"UDP"}


def test_alerts_follow_eve_and_name_the_telling_feature(detector, home):
    cli("predict", detector, home / "test.csv", "--alerts", "eve.json", "--out", "out.csv")
    alerts, predicted = (
        [json.loads(line) for line in Path("eve.json").read_text().splitlines()],
        pd.read_csv("out.csv"),
    )
    assert [int(alert["alert"]["metadata"]["row"][0]) for alert in alerts] == np.flatnonzero(
        predicted["predicted"] != "benign"
    ).tolist()
    telling = []
    for alert in alerts:
        facts = {key: values[0] for key, values in alert["alert"]["metadata"].items()}
        flow, top = NEW.iloc[int(facts["row"])], facts["feature"]
        assert (
            alert["event_type"] == "alert"
            and alert["timestamp"] == f"{flow['timestamp']:%Y-%m-%dT%H:%M:%S.%f}+0000"
        )
        assert [alert[key] for key in ("src_ip", "src_port", "dest_ip", "dest_port")] == flow.iloc[
            1:5
        ].tolist()
        assert (
            alert["proto"] == flow["protocol"].upper()
            and type(flow[top])(facts["feature_value"]) == flow[top]
        )
        if alert["alert"]["category"] == flow["label"]:
            telling.append(INFORMATIVE.get(REDUNDANT.get(top, top)) == flow["label"])
    assert len(telling) > 200 and np.mean(telling) > 0.9


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("1499277600", True),
        ("1499277600000", True),
        ("2017-07-05T20:00:00+02:00", True),
        ("5 Jul 2017 18:00", True),
        ("05/07/2017 18:00", False),
        ("20170705180000", True),
        ("42921.75", True),
        ("18:00:00", False),
        ("2017-07-05", False),
        ("soon", False),
    ],
)
def test_alert_times_are_read_only_where_they_are_unambiguous(detector, written, read):
    NEW[:20].assign(timestamp=written).to_csv("new.csv", index=False)
    cli("predict", detector, "new.csv", "--alerts", "eve.json")
    alert = json.loads(Path("eve.json").read_text().splitlines()[0])
    facts = alert["alert"]["metadata"]
    assert (alert["timestamp"] == "2017-07-05T18:00:00.000000+0000") == read == (facts["time_of"] == ["flow"])
    assert facts.get("flow_time") == (None if read else [repr(written)])


def test_standard_input_is_scored_as_it_arrives(detector):
    header, *lines = NEW.to_csv(index=False).splitlines(keepends=True)
    expected = pd.read_parquet(detector / "predictions.parquet")["predicted"]
    with subprocess.Popen(
        [*COMMAND, "predict", detector, "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        bufsize=1,
    ) as running:
        running.stdin.write(header)
        for row in range(4):
            running.stdin.write(lines[row])
            assert row or running.stdout.readline().startswith('"row"')
            assert running.stdout.readline().startswith(f'{row},"{expected[row]}"')
        running.stdin.close()
        assert running.wait() == 0


@pytest.mark.parametrize(
    "window", [["model=lightgbm"], ["model=gru", "preprocessing.window_as=sequence", "selector=eda"]]
)
def test_the_window_carries_across_chunks(window, monkeypatch):
    flows(1500).assign(site=np.random.default_rng(0).integers(12, size=1500)).to_csv("a.csv", index=False)
    run("run", "dataset=file", "dataset.path=a.csv", "dataset.group=site", "preprocessing.window=9", *window)
    monkeypatch.setattr(packing, "BLOCK_BYTES", 9000)
    assert_equals_saved(load_detector("run").predict("a.csv"), "run")


def test_a_blend_scores_without_pytorch():
    run("run", "model=blend", "dataset.rows=600", "model.epochs=1")
    NEW.to_csv("a.csv", index=False)
    code = "import sys, idsbench; idsbench.load_detector('run').predict('a.csv'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "idsbench.models.feedforward" in loaded and not {"torch", "lightgbm"} & set(loaded)
