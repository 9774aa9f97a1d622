"""What a released version stored stays readable. The fixtures were made from `demo`, and are never remade."""

import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score
from support import ROOT, blobs, cli, refusal, result_of, run, settings

from idsbench import load_detector, load_results
from idsbench.evaluation.metrics import METRICS, Metric
from idsbench.reporting.comparison import compare
from idsbench.runs import detector_files
from idsbench.runs.folder import read_result
from idsbench.runs.objects import flatten
from idsbench.support.errors import UserError

FIXTURES, FORMAT_2 = ROOT / "tests/runs/format_1", ROOT / "tests/runs/format_2"


@pytest.mark.parametrize("name", ["ensemble", "recommended"])
def test_format_1_detectors_score_as_they_did(name):
    found = load_detector(FIXTURES / name).predict(FIXTURES / "flows.csv")
    pd.testing.assert_frame_equal(found, pd.read_csv(FIXTURES / f"{name}.csv"), atol=1e-3)


def test_format_1_run_folders_are_reported_and_run_again():
    assert "hho_efdm + ensemble" in cli("report", FIXTURES, "--out", "report")
    assert "Run folder" in cli("run", "--config-path", FIXTURES / "ensemble")


@pytest.mark.parametrize("name", json.loads((FIXTURES / "models.json").read_text()))
def test_every_models_format_1_detector_scores_as_it_did(name):
    zipfile.ZipFile(FIXTURES / "detectors.zip").extractall()
    found = load_detector(name).predict(FIXTURES / "flows.csv")
    pd.testing.assert_frame_equal(found, pd.read_csv(f"{name}/scores.csv"), atol=1e-3, check_dtype=False)


@pytest.mark.parametrize("name", ["kfold", "unseen", "paper", "eod"])
def test_format_1_runs_of_each_protocol_open_and_run_again(name):
    zipfile.ZipFile(FIXTURES / "runs.zip").extractall()
    cli("run", "--config-path", name, "hydra.run.dir=again")
    old, new = load_results(name, "again").to_dict("records")
    assert old["macro_f1"] == result_of(name)["metrics"]["test"]["macro_f1"] and old["version"] == "0.2.0"
    assert old["protocol"] == new["protocol"] and (old["split"] == new["split"]) == (name != "unseen")
    assert new["selector.objective"] == "error" and not new["selector.keep_classes"]
    assert new["tuner.objective"] == ("brier" if new["model"] == "voting" else "error")
    assert cli("report", name, "again").count("Leaderboard") == 1


@pytest.mark.parametrize("name", ["recommended", "ensemble", "window", "temporal", "transfer", "calibrated"])
def test_format_2_detectors_score_as_they_did(name):
    zipfile.ZipFile(FORMAT_2 / "runs.zip").extractall()
    found = load_detector(name).predict(FIXTURES / "flows.csv")
    pd.testing.assert_frame_equal(found, pd.read_csv(f"{name}/scores.csv"), atol=1e-3, check_dtype=False)


def test_runs_with_format_2_detectors_open_and_run_again():
    zipfile.ZipFile(FORMAT_2 / "runs.zip").extractall("saved")
    assert load_results("saved")["version"].tolist() == ["0.3.0"] * 5
    cli("run", "--config-path", "saved/transfer", "hydra.run.dir=again")
    assert result_of("again")["dataset"]["rows"] == result_of("saved/transfer")["dataset"]["rows"]


def test_a_metric_that_a_run_lacks_comes_from_its_saved_predictions(copy, monkeypatch):
    def kappa(probabilities, true, counts):
        return cohen_kappa_score(true, probabilities.argmax(axis=1))

    monkeypatch.setitem(METRICS, "kappa", Metric("Kappa", of_probabilities=kappa))
    saved = pd.read_parquet(copy / "predictions.parquet")
    expected = cohen_kappa_score("p_" + saved["true"], saved.filter(like="p_").idxmax(axis=1))
    cli("report", copy, "--metric", "kappa", "--out", "report")
    assert pd.read_csv("report/leaderboard.csv")["Kappa"].tolist() == pytest.approx([expected])
    assert "Kappa" in cli("run", "model=knn", "figures=false")


def stored_names(name):
    rows = blobs(60)
    return sorted(flatten(settings(f"model={name}", "model.epochs=1").model.fit(rows.x, rows.y), {}))


def test_no_model_changes_what_it_stores_without_a_new_format():
    for name, names in json.loads((FORMAT_2 / "models.json").read_text()).items():
        assert stored_names(name) == names


@pytest.fixture
def copy():
    return Path(shutil.copytree(FIXTURES / "ensemble", "run"))


@pytest.mark.parametrize("name", ["manifest.json", "arrays.safetensors"])
@pytest.mark.parametrize(
    "damage", [lambda content: content[:-9], lambda content: content.replace(b"1", b"0", 9), lambda _: b"[]"]
)
def test_a_damaged_detector_is_refused(copy, name, damage):
    path = copy / "detector" / name
    path.write_bytes(damage(path.read_bytes()))
    assert "is damaged" in refusal("predict", copy, FIXTURES / "flows.csv")


def test_newer_formats_are_refused(copy):
    for path in (copy / "detector/manifest.json", copy / "result.json"):
        path.write_text(json.dumps({"format": 99}))
    assert "newer idsbench" in refusal("predict", copy, FIXTURES / "flows.csv")
    assert "newer idsbench" in refusal("report", copy)


def test_a_manifest_can_name_no_other_class(copy):
    path = copy / "detector/manifest.json"
    manifest = json.loads(path.read_text())
    manifest["detector"]["model"] = {"class": "subprocess.Popen", "args": ["touch", "ran"]}
    manifest["sha256"] = detector_files._digest(manifest, (copy / "detector/arrays.safetensors").read_bytes())
    path.write_text(json.dumps(manifest))
    with pytest.raises(UserError, match="needs code from outside"):
        load_detector(copy)
    assert not Path("ran").exists()


def places(tree, path=()):
    """The path to each value, and to the first of each list."""
    yield path
    if isinstance(tree, dict | list):
        for key in list(tree) if isinstance(tree, dict) else range(len(tree[:1])):
            yield from places(tree[key], (*path, key))


@pytest.mark.parametrize("released", [True, False])
def test_no_damage_to_a_result_crashes_a_report(copy, released, monkeypatch):
    if not released:
        run(copy := Path("new"), "experiment=mm_wmvedl", "dataset=demo", "model=knn", "dataset.rows=300")
    whole, sound, refused = (copy / "result.json").read_text(), read_result(copy), 0
    monkeypatch.setattr("idsbench.reporting.comparison.rendered", lambda *_: [])
    for number, (*parents, key) in enumerate(list(places(json.loads(whole)))[1:]):
        holder = damaged = json.loads(whole)
        for parent in parents:
            holder = holder[parent]
        holder[key] = ["gone", None, "text", [], {}][number % 5]
        if holder[key] == "gone":
            del holder[key]
        (copy / "result.json").write_text(json.dumps(damaged))
        if isinstance(result := read_result(copy), str):
            refused += 1
        elif not parents or parents[0] != "config" or len(parents) < 3 or "published" in parents:
            assert compare([result, sound], "macro_f1").parts
    assert refused > 100


def test_a_damaged_result_is_named_and_left_out(copy):
    (copy / "result.json").write_text((copy / "result.json").read_text().replace('"test"', '"tset"'))
    assert "result.json is damaged" in refusal("report", copy)
    assert "result.json is damaged" in cli("report", copy, FIXTURES / "recommended")
    assert "finished run" in refusal("run", f"hydra.run.dir={copy}")
