"""What the tests share."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from idsbench.cli.main import main
from idsbench.config.assembling import assemble
from idsbench.config.composing import Composer
from idsbench.data.demo import MARK, simulate
from idsbench.protocols.strict import Strict
from idsbench.readers.formats import read_blocks
from idsbench.readers.packing import Content, unpacked
from idsbench.readers.reading import Reading
from idsbench.readers.sources import naming
from idsbench.support.rows import Rows

ROOT = Path(__file__).parent.parent
REAL_DATA = Path(os.environ["IDSBENCH_DATA"]).absolute() if os.environ.get("IDSBENCH_DATA") else None
COMMAND = [sys.executable, "-m", "idsbench"]
QUICK = ["budget=smoke", "figures=false"]
ODD_SWEEP = ["run", "-m", "--config-dir", str(ROOT / "tests/odd"), "model=odd", *QUICK, "dataset.rows=300"]
ODD_SWEEP += ["preprocessing=none", "importance=false"]
COMPOSER = Composer()
# How far two scorings of one row may differ: float32 rounding, which depends on the processor.
ROUNDING = {"rtol": 1e-4, "atol": 1e-6}


def settings(*overrides):
    return assemble(COMPOSER.config(["budget=smoke", *map(str, overrides)]))


def cli(*words, status=0):
    """The command, in this process. Returns all that it printed."""
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with (
        mock.patch("sys.argv", ["idsbench", *map(str, words)]),
        redirect_stdout(printed),
        redirect_stderr(printed),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    text = printed.buffer.getvalue().decode()
    assert ended.value.code == status, text
    return text


def refusal(*words):
    """The one line of error that the command ends with."""
    lines = [line for line in cli(*words, status=1).splitlines() if ": done in " not in line]
    assert len(lines) == 1 and lines[0].startswith("error: "), lines
    return lines[0]


def audit(path, *overrides):
    printed = cli("data", "audit", "dataset=file", f"dataset.path={path}", *overrides, "--json")
    return json.loads(printed[printed.index("{") :])


def process(*words, **options):
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run(folder, *overrides):
    cli("run", *QUICK, *overrides, f"hydra.run.dir={folder}")
    return result_of(folder)


def result_of(folder):
    return json.loads((Path(folder) / "result.json").read_text())


def real(name):
    """With $IDSBENCH_DATA set, a missing dataset fails its test, so that CI cannot pass by skipping."""
    if not REAL_DATA:
        pytest.skip("$IDSBENCH_DATA is not set")
    assert (REAL_DATA / name).exists(), f"$IDSBENCH_DATA has no {name}"
    return REAL_DATA / name


def blocks_in(chunks, name="", **keys):
    """Every column of these bytes. Only `label` is kept as text."""
    reading = Reading(lambda name, role: name == "label", lambda name, role: True, **keys)
    with naming(name):
        return list(read_blocks(*unpacked(Content(name, iter(chunks))), reading))


def flows(rows=600, day=0):
    """Simulated flows, as a user's own export."""
    return simulate(rows, day).drop(columns=MARK)


def traffic(rows, attacks=0.3, seed=0):
    """Synthetic flows of two overlapping classes."""
    rng = np.random.default_rng(seed)
    attack = rng.random(rows) < attacks
    return pd.DataFrame(
        {
            "proto": np.where(rng.random(rows) < 0.1 + 0.6 * attack, "udp", "tcp"),
            "duration": rng.lognormal(0, 1, rows).round(3),
            "bytes": rng.lognormal(8 + 2 * attack, 1).round(),
            "rate": rng.lognormal(6 + 2 * attack, 1).round(2),
            "label": np.where(attack, "attack", "benign"),
        }
    )


def blobs(rows=600, classes=3, inputs=6, seed=0):
    """Classes that any working classifier tells apart."""
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=rows)
    return Rows(((y[:, None] + rng.normal(0.5, 0.12, (rows, inputs))) / classes).astype(np.float32), y)


def write(files, folder="own"):
    """A user's own config folder."""
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


def load_dataset(description, frame=None):
    return Strict().load(description, frame)
