"""Traffic that is written otherwise than the training data was."""

import numpy as np
import pandas as pd
import pytest
from support import cli, run, traffic

from idsbench import load_detector
from idsbench.support.errors import TrafficWarning

NEW = traffic(250, seed=1)
NUMBERS = {"tcp": 6, "udp": 17}


def trained(folder, frame, *overrides):
    frame.to_csv(folder / "a.csv", index=False)
    run(folder / "run", "dataset=file", f"dataset.path={folder}/a.csv", "model=lightgbm", *overrides)
    return folder / "run"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("new"), traffic(1500).assign(unused=np.nan))


def summary(folder, frame):
    frame.assign(unused=np.nan).to_csv("new.csv", index=False)
    return cli("predict", folder, "new.csv", "--out", "out.csv")


@pytest.mark.parametrize("words", [(0, 1), ("False", "TRUE"), ("Normal", "Malicious"), ("BENIGN", "worm")])
def test_other_words_for_the_labels_give_the_same_metrics(folder, words):
    renamed = NEW.assign(label=np.where(NEW["label"] == "benign", *words))
    assert summary(folder, renamed) == summary(folder, NEW) and "Accuracy" in summary(folder, NEW)


def test_codes_are_scored_as_binary_by_a_multiclass_detector(tmp_path):
    frame = traffic(1500)
    frame["label"] = frame["label"].mask(frame["label"] == "attack", np.resize(["dos", "scan"], 1500))
    folder = trained(tmp_path, frame, "dataset.task=multiclass")
    printed = summary(folder, NEW.assign(label=(NEW["label"] == "attack") * 1))
    right = (pd.read_csv("out.csv")["predicted"] == "benign") == (NEW["label"] == "benign")
    assert f"{right.mean():.2%}" in next(line for line in printed.splitlines() if line.startswith("Accuracy"))


@pytest.mark.parametrize(
    "labels", [["No Label"], ["NeedManualLabel"], ["ok", "bad"], [0, 1, 2], ["benign", 0]]
)
def test_unclear_labels_give_no_metrics_and_the_reason(folder, labels):
    printed = summary(folder, NEW.assign(label=np.resize(labels, len(NEW))))
    assert "No metrics: " in printed and "Accuracy" not in printed


def test_unlabelled_rows_are_scored_but_count_in_no_metric(folder):
    printed = summary(folder, NEW.assign(label=NEW["label"].mask(NEW.index < 50, "unknown")))
    assert "250 rows," in printed and "labels of 200 rows" in printed and "50 rows are unlabelled" in printed


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("numbered", [False, True])
def test_protocols_score_alike_by_name_and_by_number(tmp_path, numbered):
    frame = traffic(1500)
    detector = load_detector(
        trained(tmp_path, frame.assign(proto=frame["proto"].map(NUMBERS)) if numbered else frame)
    )
    by_name = detector.predict(NEW)
    pd.testing.assert_frame_equal(detector.predict(NEW.assign(proto=NEW["proto"].map(NUMBERS))), by_name)
    assert not detector.predict(NEW.assign(proto="tcp")).equals(by_name)
    (NEW if numbered else NEW.assign(proto=NEW["proto"].map(NUMBERS))).to_csv("b.csv", index=False)
    run("tested", "dataset=file", "dataset.path=a.csv", "dataset.test_path=b.csv", "model=lightgbm")
    expected = load_detector("tested").predict(NEW)
    pd.testing.assert_frame_equal(pd.read_parquet("tested/predictions.parquet")[list(expected)], expected)


@pytest.mark.parametrize("rows", [1, 250])
@pytest.mark.parametrize(
    ("change", "message"),
    [({"bytes": np.nan}, "no row has a value in 'bytes',"), ({"proto": "quic"}, "{} in proto ..quic")],
)
def test_empty_columns_and_unseen_categories_are_reported_at_any_size(folder, rows, change, message):
    frame = NEW[:rows].assign(**change, unused=np.nan)
    with pytest.warns(TrafficWarning, match=message.format(rows)):
        load_detector(folder).predict(frame)
    assert message.format(rows).replace("..", "('") in summary(folder, frame)


def test_scores_join_back_to_a_data_frame(folder):
    frame = NEW.assign(unused=np.nan).set_axis([f"flow {n}" for n in NEW.index])
    holed = frame.copy()
    holed.iloc[3] = np.nan
    whole, scores = (load_detector(folder).predict(rows) for rows in (frame, holed))
    assert scores.index.equals(frame.index) and scores["row"].tolist() == list(range(250))
    pd.testing.assert_frame_equal(scores.drop("flow 3"), whole.drop("flow 3"))
