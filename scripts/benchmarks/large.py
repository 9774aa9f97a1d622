"""Loading, running and predicting on millions of synthetic rows."""

import json
import os
import shutil
from pathlib import Path

import pandas as pd

from benchmarks.look_alikes import cicids, netflow, nsl_kdd
from benchmarks.material import settings
from benchmarks.measuring import idsbench, isolated, ratio, tenths, timed
from idsbench import load_detector
from idsbench.protocols.split import split_rows
from idsbench.reporting.tables import Cell, Number, Table, count, seconds

DISTINCT = 0.9  # The least share of a timed input's rows.


def empty_cache() -> None:
    shutil.rmtree(Path(os.environ["IDSBENCH_CACHE"]) / "tables", ignore_errors=True)


def with_pandas(folder: str) -> float:
    took, rows = timed(lambda: pd.concat(map(pd.read_csv, sorted(Path(folder).iterdir()))).drop_duplicates())
    assert len(rows) >= DISTINCT * int(folder.rpartition("_")[2])
    return took


def with_idsbench(folder: str) -> float:
    """The `load` stage: checksums, reading, the cache, removing duplicates and splitting."""
    chosen = settings("dataset=cicids2017", f"dataset.path={folder}")
    return timed(lambda: split_rows(chosen.protocol.load(chosen.dataset), chosen.protocol, 0))[0]


def loading() -> Table:
    rows: list[list[Cell]] = []
    for size in (1_000_000, 2_800_000):
        folder = str(cicids(size))
        empty_cache()
        os.sync()
        found = [isolated(f"large.with_{way}", folder) for way in ("pandas", "idsbench", "idsbench")]
        rows += [
            [count(size), name, tenths(each.value), ratio(found[0].value / each.value), count(each.mebibytes)]
            for name, each in zip(["pandas", "idsbench", "idsbench, cached"], found, strict=True)
        ]
    return Table("loading", "Loading", ["Rows", "Reader", "Seconds", "Ratio", "MiB"], rows)


def scale() -> Table:
    """It needs 20 GB of disk."""
    size = 50_000_000
    data = ("dataset=nf_unsw_nb15", "dataset.task=multiclass", f"dataset.path={netflow(size)}")
    empty_cache()
    found = idsbench("run", *data, "selector=hho_efdm", "model=ensemble", "hydra.run.dir=scale")
    result = json.loads(Path("scale/result.json").read_text())
    distinct = 1 - result["dataset"]["dropped"]["duplicate"] / size
    stages = ", ".join(f"{k} {v:.0f}" for k, v in result["seconds"].items() if v >= 1 and k != "total")
    row: list[Cell] = [count(size), Number(distinct), tenths(found.seconds), count(found.mebibytes), stages]
    columns = ["Rows", "Distinct", "Seconds", "MiB", "Seconds by stage"]
    return Table("scale", "selector=hho_efdm model=ensemble, whole process", columns, [row])


def from_python(run: str, path: str) -> int:
    return len(load_detector(run).predict(path))


def predict() -> Table:
    size, rows = 1_000_000, list[list[Cell]]()
    large, small = nsl_kdd(size), nsl_kdd(30)
    assert len(pd.read_csv(large).drop_duplicates()) >= DISTINCT * size
    for number, method in enumerate(
        ("model=lightgbm", "model=mlp", "experiment=recommended", "model=ensemble")
    ):
        run = f"predict_{number}"
        idsbench(
            "run", "dataset=nsl_kdd", "dataset.rows=40000", method, "figures=false", f"hydra.run.dir={run}"
        )
        start = min(idsbench("predict", run, small).seconds for _ in range(3))
        command = idsbench("predict", run, large, "--out", "out.parquet")
        python = isolated("large.from_python", run, str(large))
        rates = (count(size / each.seconds) for each in (command, python))
        rows.append([method, seconds(start), *rates, count(command.mebibytes)])
    columns = ["Detector", "30 rows, s", "A million, rows a second", "From Python", "MiB"]
    return Table("predict", "NSL-KDD's layout, whole process", columns, rows)
