import os
import re
import shutil
import subprocess
from html import escape
from pathlib import Path

import pandas as pd
import pytest
from matplotlib import mathtext
from support import cli, flows, refusal

NAMES = ["<b>x</b>", "=1+1", "a_b & 5%", "$x$", r"$\broken{$"]


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """The names are classes, and also the features that matter."""
    folder = tmp_path_factory.mktemp("text")
    classes = dict(zip(["dos", "scan", "botnet", "brute_force", "exfiltration"], NAMES, strict=True))
    columns = dict(
        zip(["packet_rate", "host_fanout", "duration", "service", "bytes_out"], NAMES, strict=True)
    )
    flows()[[*columns, "label"]].replace({"label": classes}).rename(columns=columns).to_csv(
        folder / "a.csv", index=False
    )
    overrides = [
        "dataset=file",
        f"dataset.path={folder}/a.csv",
        "dataset.task=multiclass",
        "model=knn",
        "budget=smoke",
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            mathtext.MathTextParser, "parse", None
        )  # Any text that is read as mathematics fails its job.
        cli(
            "run",
            "-m",
            *overrides,
            "selector=mutual_info",
            "selector.max_features=5",
            "seed=0,1",
            f"hydra.sweep.dir={folder}",
        )
    return folder


@pytest.mark.parametrize("page", ["*seed0*/report.html", "report/report.html"])
def test_in_a_browser(sweep, page):
    if not (browser := shutil.which("chromium")):
        pytest.skip("needs chromium")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --user-data-dir=profile"
    as_root = ["--no-sandbox"] * (os.geteuid() == 0)
    command = [browser, *flags.split(), *as_root, "--dump-dom", next(sweep.glob(page)).as_uri()]
    document = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert all(escape(name) in document for name in NAMES) and "<b>" not in document
    sources = re.findall(r' src="([^,]*),', document)
    assert len(sources) >= 4 and set(sources) == {"data:image/png;base64"}


def test_in_spreadsheets(sweep):
    run = next(sweep.glob("*seed0*"))
    cli("predict", run, sweep / "a.csv", "--out", "out.csv")
    safe = {"'=1+1" if name == "=1+1" else name for name in NAMES}
    assert safe < set(pd.read_csv(run / "per_class.csv")["class"])
    assert safe < set(pd.read_csv(run / "confusion_matrix.csv").columns)
    assert "'=1+1" in set(pd.read_csv("out.csv")["predicted"])
    assert set(NAMES) < set(pd.read_parquet(run / "predictions.parquet")["true"])


def test_in_latex_and_markdown(sweep):
    latex, markdown = ((sweep / "report" / name).read_text() for name in ("report.tex", "report.md"))
    for text in (r"\textless{}b\textgreater{}x", r"a\_b \& 5\%", r"\$x\$", r"\$\textbackslash{}broken\{\$"):
        assert text in latex
    assert r"\<b\>x\</b\>" in markdown and r"\$x\$" in markdown


def test_a_report_replaces_only_a_report(sweep):
    assert "not from a comparison" in refusal("report", sweep, "--out", next(sweep.glob("*seed0*")))
    for _ in range(2):
        cli("report", sweep, "--out", "out", "--metric", "auc")
    assert pd.read_csv("out/leaderboard.csv").columns[2] == "AUC" and Path("out/figures/box.png").exists()
