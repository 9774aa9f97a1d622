"""The product as a stranger gets it: the wheel, and the commands in the docs."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from itertools import zip_longest
from pathlib import Path

import pandas as pd
import pytest
import sensors
from support import COMPOSER, ROOT, real

from idsbench.config.composing import PARTS
from idsbench.evaluation.metrics import METRICS
from idsbench.support.catalogue import GROUPS, options

TUTORIALS = re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", (ROOT / "docs/tutorials.md").read_text(), re.M | re.S)
# Runs get the smallest budget; nothing else about a command changes.
SMOKE = 'idsbench() { if [ "$1" = run ]; then set -- "$@" budget=smoke; fi; command idsbench "$@"; }\n'


def shell(script, programs):
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-euc", SMOKE + script], env=os.environ | path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_wheel_built_from_a_git_url_runs_the_readmes_commands_outside_the_checkout():
    shutil.copytree(
        ROOT,
        "source",
        ignore=shutil.ignore_patterns(".*", "outputs", "tests", "build", "*.egg-info", "__pycache__"),
    )
    pip = [sys.executable, "-m", "pip", "--quiet"]
    commit = "git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm test"
    subprocess.run(commit, shell=True, cwd="source", check=True)
    subprocess.run([*pip, "wheel", "--no-deps", f"git+{Path('source').absolute().as_uri()}"], check=True)
    shutil.rmtree("source")
    venv.create("env")
    subprocess.run([*pip, "--python", "env", "install", "--no-deps", *Path().glob("*.whl")], check=True)
    # The dependencies are borrowed; the checkout is not on the path.
    (next(Path("env").glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    usage = re.search(r"## Use\n.*?```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    where = "python -c 'import idsbench.conf as c; print(c.__file__)'; idsbench --version\n"
    printed = shell(where + usage, Path("env/bin").absolute())
    assert (
        printed.startswith(str(Path("env").absolute())) and "Leaderboard" in printed and "alarms" in printed
    )
    assert list(Path("outputs").rglob("report.tex"))


def sensor_files():
    """The tutorials' inputs. Returns a `tail` that follows conn.log while its last rows are written."""
    monday, tuesday = sensors.simulate(1500), sensors.simulate(400, seed=1)
    Path("monday.pcap").write_bytes(sensors.pcap(monday))
    Path("tuesday.pcap").write_bytes(sensors.pcap(tuesday))
    Path("labelled").mkdir()
    Path("labelled/conn.log").write_text(sensors.zeek_tsv(monday, labelled=True))
    quiet = [flow for flow in sensors.simulate(3000, seed=2) if flow.label == "benign"]
    Path("quiet.log").write_text(sensors.zeek_tsv(quiet))
    lines = sensors.zeek_tsv(tuesday).splitlines(keepends=True)
    Path("conn.log").write_text("".join(lines[:100]))
    Path("rest").write_text("".join(lines[100:]))
    return 'tail() { (sleep 1; cat rest >> conn.log) & command tail --pid=$! "$@"; }\n'


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, id=title, marks=[] if "conn.log" in text else pytest.mark.slow)
        for title, text in TUTORIALS
    ],
)
def test_tutorial(text):
    if "dataset=nsl_kdd protocol=paper" in text or "study=benchmark" in text:
        real("nsl_kdd")
    script = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.S))
    if "monday.pcap" in text or "conn.log" in text:
        script = sensor_files() + script
    printed = shell(script, Path(sys.executable).parent)
    if "monday.pcap" in text or "conn.log" in text:
        alerts = pd.read_json("alerts.json", lines=True)
        hostile = sum(flow.label != "benign" for flow in sensors.simulate(400, seed=1))
        assert (
            hostile * 0.9 < (alerts["src_ip"].isin(sensors.ATTACKERS)).sum() and len(alerts) < hostile * 1.1
        )
    assert "Leaderboard" in printed or "alarms" in printed


def test_the_docs_name_every_key_metric_and_option():
    docs = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    names = set(METRICS)
    # Composing is slow, so each config takes the next option of every part.
    together = zip_longest(*([f"{part}={option}" for option in options(part)] for part in PARTS))
    alone = [[f"{group}={option}"] for group in set(GROUPS) - set(PARTS) for option in options(group)]
    for words in [*(list(filter(None, words)) for words in together), *alone]:
        config = COMPOSER.config(words)
        for group, option in (word.split("=") for word in words):
            names |= {option, *config, *config.get(group, {})}
    assert [name for name in sorted(names) if not re.search(rf"[`.=]{name}[`=.]", docs)] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_pages_resolve():
    pages = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page.parent / name if name else page, anchor)
        for page in pages
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert links and [target for target, _ in links if not target.exists()] == []
    assert [(target, anchor) for target, anchor in links if anchor and anchor not in anchors(target)] == []
