"""Reading, running and predicting on a look-alike of the full CICIDS2017."""

import json
import os
import shutil
from pathlib import Path

import pandas as pd

from benchmarks.material import look_alike, settings
from benchmarks.measuring import idsbench, isolated, ratio, tenths, timed
from idsbench import load_detector
from idsbench.data.dataset import load_dataset
from idsbench.data.fetch import default_folder
from idsbench.protocols.split import split_rows
from idsbench.reporting.tables import Cell, Table, count

ROWS = 2_800_000


def with_pandas(folder: str) -> float:
    return timed(lambda: pd.concat(map(pd.read_csv, sorted(Path(folder).iterdir()))).drop_duplicates())[0]


def with_idsbench(folder: str) -> float:
    """The `load` stage: checksums, reading, the cache, removing duplicates and splitting."""
    chosen = settings("dataset=cicids2017", f"dataset.path={folder}")
    return timed(lambda: split_rows(load_dataset(chosen.dataset), chosen.protocol, 0))[0]


def loading() -> Table:
    folder = str(look_alike(ROWS))
    shutil.rmtree(os.environ["IDSBENCH_CACHE"], ignore_errors=True)
    os.sync()
    found = [isolated(f"large.with_{way}", folder) for way in ("pandas", "idsbench", "idsbench")]
    rows: list[list[Cell]] = [
        [name, tenths(each.value), ratio(found[0].value / each.value), count(each.mebibytes)]
        for name, each in zip(["pandas", "idsbench", "idsbench, cached"], found, strict=True)
    ]
    return Table("loading", f"Loading {ROWS:,} rows", ["Reader", "Seconds", "Ratio", "MiB"], rows)


def scale() -> Table:
    rows: list[list[Cell]] = []
    for size in (ROWS // 10, ROWS):
        shutil.rmtree(os.environ["IDSBENCH_CACHE"], ignore_errors=True)
        found = idsbench(
            "run",
            "dataset=cicids2017",
            f"dataset.path={look_alike(size)}",
            "selector=hho_efdm",
            "model=ensemble",
            f"hydra.run.dir=scale_{size}",
        )
        stages = json.loads(Path(f"scale_{size}/result.json").read_text())["seconds"]
        rows.append(
            [
                count(size),
                tenths(found.seconds),
                count(found.mebibytes),
                ", ".join(f"{k} {v:.0f}" for k, v in stages.items() if v >= 1 and k != "total"),
            ]
        )
    return Table(
        "scale",
        "selector=hho_efdm model=ensemble, whole process",
        ["Rows", "Seconds", "MiB", "Seconds by stage"],
        rows,
    )


def from_python(run: str, path: str) -> int:
    return len(load_detector(run).predict(path))


def predict() -> Table:
    kdd, cicids = Path("kdd.txt"), look_alike(1_000_000)
    kdd.write_bytes((default_folder("nsl_kdd") / "KDDTrain+.txt").read_bytes() * 8)
    excerpt = ["dataset=cicids2017", f"dataset.path={default_folder('cicids2017_excerpt')}"]
    rows: list[list[Cell]] = []
    for name, overrides, path, size in [
        ("NSL-KDD, 41 features", ["dataset=nsl_kdd"], kdd, 8 * 125_973),
        ("NSL-KDD, selector=hho_efdm", ["dataset=nsl_kdd", "selector=hho_efdm"], kdd, 8 * 125_973),
        ("Look-alike, 77 features", excerpt, cicids, 10**6),
    ]:
        run = f"predict_{len(rows)}"
        idsbench(
            "run",
            *overrides,
            "protocol=holdout",
            "model.epochs=1",
            "model.max_rows=5000",
            f"hydra.run.dir={run}",
        )
        ways = {
            "command": idsbench("predict", run, path, "--out", "out.parquet"),
            "Python": isolated("large.from_python", run, str(path)),
        }
        rows += [
            [name, way, tenths(found.seconds), count(size / found.seconds), count(found.mebibytes)]
            for way, found in ways.items()
        ]
    return Table(
        "predict",
        "The ensemble on a million rows, whole process",
        ["Input", "Through", "Seconds", "Rows a second", "MiB"],
        rows,
    )
