from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import flows, load_dataset, settings

from idsbench.pipeline import stages
from idsbench.protocols.split import split_rows
from idsbench.runs.detector_files import detector_files

EVERYTHING = [
    "selector=hho_efdm",
    "tuner=mvo",
    "balancer=lsh_smote",
    "false_alarm_budget=0.1",
    "novelty=true",
]
OWN = ["dataset=file", "dataset.path=train.csv", "dataset.task=multiclass"]


def fitted(*overrides):
    return detector_files(stages.run(settings(*overrides)).detector)


@pytest.mark.parametrize(
    "method",
    [
        ["model=ensemble", "model.epochs=2"],
        ["model=lightgbm", "preprocessing=zscore"],
        ["model=blend", "model.epochs=2", "preprocessing.encoding=one_hot"],
    ],
)
def test_the_test_file_changes_nothing_in_the_detector(method):
    flows(1500).to_csv("train.csv", index=False)
    test = flows(300, day=1)
    changed = test.assign(bytes_out=test["bytes_out"] * 1e6, service="gopher", ttl="unknown").iloc[:200]
    variants = {
        "test": test,
        "shuffled": test.assign(label=np.random.default_rng(0).permutation(test["label"])),
        "changed": changed.replace({"label": {"dos": "aaa_new"}}),
    }
    detectors = []
    for name, frame in variants.items():
        frame.to_csv(f"{name}.csv", index=False)
        detectors.append(fitted(*OWN, f"dataset.test_path={name}.csv", *EVERYTHING, *method))
    assert detectors[0] == detectors[1] == detectors[2]
    assert detectors[0] != fitted(*OWN, "dataset.test_path=test.csv", *EVERYTHING, *method, "seed=1")


@pytest.mark.parametrize(
    "method",
    [
        ["dataset.drop=site"],
        ["dataset.drop=site", "model=blend", "model.epochs=2"],
        ["dataset.group=site"],
        ["dataset.group=site", "preprocessing.window=4"],
        ["dataset.group=site", "preprocessing.window=4", "preprocessing.window_as=sequence", "model=gru"],
    ],
)
def test_held_out_rows_change_nothing_in_the_detector(method):
    frame = flows(1500).assign(site=np.random.default_rng(0).integers(20, size=1500))
    overrides = [*OWN, "protocol=holdout", "model=lightgbm", *EVERYTHING, *method]
    frame.to_csv("train.csv", index=False)
    first = stages.run(settings(*overrides))
    frame.loc[first.predictions["row"], frame.columns[7:-2]] *= -7
    frame.to_csv("train.csv", index=False)
    second = stages.run(settings(*overrides))
    assert detector_files(first.detector) == detector_files(second.detector)
    assert not first.predictions.equals(second.predictions)


@pytest.mark.parametrize("model", ["ensemble", "lightgbm", "voting"])
def test_one_seed_gives_the_same_predictions_on_any_number_of_threads(model):
    base = settings(
        f"model={model}", "selector=hho_efdm", "tuner=choa", "dataset.rows=2000", "model.epochs=2"
    )
    one, three = (stages.run(replace(base, threads=threads)).predictions for threads in (1, 3))
    pd.testing.assert_frame_equal(one, three, check_exact=True)


def test_balancing_never_touches_test_rows_except_as_the_dto_woa_paper_does():
    overrides = ["experiment=dto_woa", "dataset=demo", "dataset.rows=1500", "tuner=none", "model=knn"]
    honest = stages.run(settings(*overrides, "protocol=holdout"))
    assert honest.predictions["row"].min() >= 0 and honest.result["dataset"]["rows"]["test"] == 300
    paper = stages.run(settings(*overrides, "protocol=paper"))
    assert paper.predictions["true"].value_counts().nunique() == 1
    assert paper.result["leaks"]["synthetic_test_rows"] == (paper.predictions["row"] < 0).sum() > 0


def test_a_disguised_label_is_left_out_unless_kept():
    frame = flows()
    frame["kind"], frame["rule"] = frame["label"].str.upper(), (frame["label"] != "benign") * 7
    frame.to_csv("train.csv", index=False)
    features = stages.run(settings(*OWN, "model=knn")).result["features"]
    assert features["left_out"]["kind"] == features["left_out"]["rule"] == "gives the label away"
    assert not {"kind", "rule"} & set(features["available"])
    assert (
        "rule"
        in stages.run(settings(*OWN, "model=knn", "dataset.keep=[rule]")).result["features"]["available"]
    )


def test_a_class_that_only_the_test_file_has_counts_as_missed():
    frame = flows()
    frame[frame["label"] != "botnet"].to_csv("train.csv", index=False)
    flows(400, day=1).to_csv("test.csv", index=False)
    outcome = stages.run(settings(*OWN, "dataset.test_path=test.csv", "model=knn"))
    assert outcome.result["dataset"]["classes"][-1] == "botnet" and "botnet" not in outcome.detector.classes
    assert outcome.result["per_class"]["test"][-1]["recall"] == 0
    assert outcome.result["detection"]["attacks"]["unseen"]["rows"] == 30
    assert outcome.predictions["row"].tolist() == list(range(400))


def test_several_folds_evaluate_and_leave_no_detector():
    chosen = settings("protocol=unseen_attack", "model=knn", "dataset.rows=1000")
    outcome = stages.run(chosen)
    attacks = outcome.predictions[outcome.predictions["true"] == "attack"]
    assert (
        outcome.detector is None and (attacks["type"] == attacks["fold"]).all() and not attacks["seen"].any()
    )
    assert outcome.predictions["row"].is_unique and np.sum(outcome.result["confusion"]["entire"]) == 1000
    assert (
        len(outcome.result["folds"])
        == len(split_rows(load_dataset(chosen.dataset), chosen.protocol, 0).folds)
        == 5
    )


@pytest.mark.parametrize("in_training", [0, 110])
def test_held_out_rows_change_no_columns_type(in_training):
    """Words in a tenth of its cells make a column text. Only training rows may tip it."""
    frame, overrides = flows(1500).astype({"ttl": object}), [*OWN, "protocol=holdout", "model=lightgbm"]
    frame.to_csv("train.csv", index=False)
    chosen = settings(*overrides)
    (fold,) = split_rows(load_dataset(chosen.dataset), chosen.protocol, 0).folds
    frame.loc[fold.train[:in_training], "ttl"] = "expired"
    detectors = []
    for held_out in (1, "timeout"):
        frame.loc[fold.test, "ttl"] = held_out
        frame.to_csv("train.csv", index=False)
        detectors.append(stages.run(chosen).detector)
    (ttl,) = (feature for feature in detectors[0].encoder.features if feature.name == "ttl")
    assert bool(ttl.categories) == bool(in_training)
    assert detector_files(detectors[0]) == detector_files(detectors[1])
