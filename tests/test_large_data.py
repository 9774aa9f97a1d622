"""A table in many pieces gives what it gives in one, and a sample is honest about itself."""

import errno
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_class_weight
from support import cli, flows, load_dataset

import idsbench
from idsbench.data.description import Description
from idsbench.data.duplicates import row_ids, without_duplicates
from idsbench.evaluation.metrics import all_metrics
from idsbench.models.boosting import LightGBM
from idsbench.models.estimator import Estimator
from idsbench.preprocessing.window import Pasts, Window
from idsbench.readers.store import Store
from idsbench.support.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore::idsbench.ResultWarning")
QUICK = ("model=lightgbm", "model.trees=10", "figures=false", "importance=false")
FILE = ("dataset=file", "dataset.path=a.csv")


def in_pieces(monkeypatch):
    monkeypatch.setenv("IDSBENCH_CACHE", "cache")
    monkeypatch.setattr("idsbench.readers.packing.BLOCK_BYTES", 30_000)
    monkeypatch.setattr("idsbench.pipeline.encoding.CHUNK_CELLS", 5000)


def untidy():
    """Some pieces have words or fractions in a column where others have none, and rows repeat far apart."""
    frame = flows(1500).astype({"ttl": object, "hops": float})
    frame.loc[[3, 900], "ttl"], frame.loc[1400, "hops"] = "broken", 0.1
    frame.loc[:400, "service"] = "80"
    frame.iloc[1200:1300, 5:] = frame.iloc[:100, 5:].to_numpy()
    frame["site"] = np.arange(1500) % 11
    frame.to_csv("a.csv", index=False)


@pytest.mark.parametrize(
    "more",
    [
        "novelty=true false_alarm_budget=0.1",
        "protocol=temporal",
        "dataset.group=site preprocessing.window=8",
        "protocol=paper protocol.paper_balances_first=true balancer=smote selector=mutual_info",
    ],
)
def test_a_run_is_the_same_in_many_pieces_as_in_one(more, monkeypatch):
    untidy()
    whole = idsbench.run(*FILE, *QUICK, *more.split())
    in_pieces(monkeypatch)
    assert len(load_dataset(Description(path="a.csv")).columns.sizes) > 5
    cut = idsbench.run(*FILE, *QUICK, *more.split())
    pd.testing.assert_frame_equal(cut.predictions, whole.predictions)
    assert all(cut.result[key] == whole.result[key] for key in ("dataset", "leaks", "features", "metrics"))
    assert cut.result["dataset"]["bad_cells"] == {"ttl": 3}


def test_an_export_and_an_audit_are_the_same_in_many_pieces(monkeypatch):
    untidy()
    whole = cli("data", "audit", *FILE), cli("data", "flows", "a.csv", "--out", "whole.parquet")
    in_pieces(monkeypatch)
    assert cli("data", "audit", *FILE).endswith(whole[0][whole[0].index("Classes of") :])
    cli("data", "flows", "a.csv", "--out", "cut.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("cut.parquet"), pd.read_parquet("whole.parquet"))


def test_any_rows_can_be_taken_from_the_pieces(monkeypatch):
    untidy()
    in_pieces(monkeypatch)
    columns, frame = (
        load_dataset(Description(path="a.csv")).columns,
        pd.read_csv("a.csv", dtype={"service": str}),
    )
    rng = np.random.default_rng(0)
    for rows in (rng.integers(1500, size=300), np.arange(0), slice(190, 1011), slice(0)):
        taken = columns.take(rows)
        assert list(taken["service"]) == list(frame["service"].to_numpy()[rows])
        np.testing.assert_array_equal(taken["ttl"], pd.to_numeric(frame["ttl"], "coerce").to_numpy()[rows])


def test_a_sample_keeps_rare_labels_whole_and_every_test_row_and_says_so():
    frame = flows(6000)
    frame = frame.drop(frame.index[frame["label"] == "exfiltration"][14:])
    words = (*QUICK, "dataset.task=multiclass")
    whole, sampled = (idsbench.run(*words, f"protocol.sample_rows={n}", data=frame) for n in ("null", 1000))
    assert sampled.predictions["row"].equals(whole.predictions["row"])
    data = sampled.result["dataset"]
    assert data["rows"]["train"] == 1000 and data["rows"]["validation"] == 250
    assert sum(data["rows"].values()) - data["rows"]["read"] + sum(data["dropped"].values()) == len(frame)
    before, after = (np.sum(each.result["confusion"]["train"], axis=1) for each in (whole, sampled))
    assert before.min() == after.min() <= 10
    np.testing.assert_allclose(sampled.detector.model.class_weight, before / after)
    assert "SAMPLED" in json.dumps(sampled.result["notes"]) and "SAMPLED" not in json.dumps(
        whole.result["notes"]
    )
    reloaded = idsbench.load_detector(sampled.folder).predict(frame.iloc[sampled.predictions["row"]])
    assert list(reloaded["predicted"]) == list(sampled.predictions["predicted"])


def test_weights_make_a_sample_count_as_all_rows_would():
    y, stands_for = np.repeat([0, 2, 3], [60, 30, 10]), np.array([10.0, 0, 2, 1])
    everything, codes = np.repeat([0, 1, 2], [600, 60, 10]), np.repeat([0, 1, 2], [60, 30, 10])
    for power, named in {0: None, 0.5: "sqrt", 1: "balanced"}.items():
        totals = compute_class_weight("balanced", classes=np.arange(3), y=everything) ** power * [600, 60, 10]
        found = LightGBM(class_weight=named).for_sample(y, stands_for).class_weights(codes) * [60, 30, 10]
        np.testing.assert_allclose(found / found.sum(), totals / totals.sum())
    tree = Estimator(estimator=DecisionTreeClassifier())
    assert tree.for_sample(y, stands_for).class_weight == [10, 2, 1]
    for other in (KNeighborsClassifier(), DecisionTreeClassifier(class_weight="balanced")):
        assert replace(tree, estimator=other).for_sample(y, stands_for).class_weight is None


def test_a_full_disk_leaves_no_broken_cache(monkeypatch):
    untidy()
    in_pieces(monkeypatch)
    add, room = Store.add, [3]

    def filling(store, rows, columns):
        room[0] -= 1
        if room[0] in (0, -100, -101):
            raise OSError(errno.ENOSPC, "No space left on device")
        return add(store, rows, columns)

    monkeypatch.setattr(Store, "add", filling)
    assert len(load_dataset(Description(path="a.csv")).columns["ttl"]) == 1500
    room[0] = -99
    with pytest.raises(UserError, match=r"No space left.*IDSBENCH_CACHE"):
        load_dataset(Description(path="a.csv"))
    assert not list(Path("cache/tables").iterdir())


@pytest.mark.parametrize("form", ["sequence", "statistics"])
def test_a_window_needs_only_the_pasts_of_its_rows(form):
    rng, window = np.random.default_rng(0), Window(8, form)
    x, series = rng.random((500, 2), np.float32), rng.integers(6, size=500)
    rows = np.sort(rng.choice(500, 20, replace=False))
    needed = Pasts(series, 8).with_pasts(rows)
    found = window.expand(x[needed], series[needed], np.searchsorted(needed, rows))
    assert len(needed) <= 160 and np.array_equal(found, window.expand(x, series, rows))


def test_merging_equal_rows_agrees_with_pandas():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(4, size=(400, 3)), columns=["a", "b", "y"]).assign(flows=np.int32(2))
    rows, counts = np.flatnonzero(rng.random(400) < 0.7), frame["flows"].to_numpy(copy=True)
    ids = row_ids(frame[["a", "b"]].to_numpy(np.float32).T)
    kept = without_duplicates(rows, ids, frame["y"].to_numpy(), counts)
    assert list(kept) == list(frame.iloc[rows].drop_duplicates().index)
    assert list(counts[kept]) == list(frame.iloc[rows].groupby(["a", "b", "y"], sort=False)["flows"].sum())


def test_metrics_by_flow_equal_scikit_learns_weighted_ones():
    rng = np.random.default_rng(0)
    true, scores, counts = rng.integers(2, size=200), rng.random(200).round(1), rng.integers(4, size=200)
    found = all_metrics(true, (scores > 0.5) * 1, np.c_[1 - scores, scores], counts)
    assert found["auc"] == pytest.approx(roc_auc_score(true, scores, sample_weight=counts))
    assert found["brier"] == pytest.approx(brier_score_loss(true, scores, sample_weight=counts))
