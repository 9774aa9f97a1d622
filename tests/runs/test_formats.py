"""What a released version stored stays readable. The fixtures were made from `demo`, and are never remade."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, blobs, cli, refusal, settings

from idsbench import load_detector
from idsbench.errors import UserError
from idsbench.runs import detector_files
from idsbench.runs.objects import flatten

FIXTURES = ROOT / "tests/runs/format_1"


@pytest.mark.parametrize("name", ["ensemble", "recommended"])
def test_format_1_detectors_score_as_they_did(name):
    found = load_detector(FIXTURES / name).predict(FIXTURES / "flows.csv")
    pd.testing.assert_frame_equal(found, pd.read_csv(FIXTURES / f"{name}.csv"), atol=1e-3)


def test_format_1_run_folders_are_reported_and_run_again():
    assert "hho_efdm + ensemble" in cli("report", FIXTURES, "--out", "report")
    assert "Run folder" in cli("run", "--config-path", FIXTURES / "ensemble")


def stored_names(name):
    rows = blobs(60)
    return sorted(flatten(settings(f"model={name}", "model.epochs=1").model.fit(rows.x, rows.y), {}))


def test_no_model_changes_what_it_stores_without_a_new_format():
    for name, names in json.loads((FIXTURES / "models.json").read_text()).items():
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
        path.write_text(json.dumps({"format": 2}))
    assert "newer idsbench" in refusal("predict", copy, FIXTURES / "flows.csv")
    assert "newer idsbench" in refusal("report", copy)


def test_a_manifest_can_name_no_other_class(copy):
    path = copy / "detector/manifest.json"
    manifest = json.loads(path.read_text())
    manifest["detector"]["model"] = {"class": "subprocess.Popen", "args": ["touch", "ran"]}
    manifest["sha256"] = detector_files._digest(manifest, (copy / "detector/arrays.safetensors").read_bytes())
    path.write_text(json.dumps(manifest))
    with pytest.raises(UserError, match="damaged"):
        load_detector(copy)
    assert not Path("ran").exists()
