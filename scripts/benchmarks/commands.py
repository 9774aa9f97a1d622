"""Whole commands, as users type them."""

import json
from pathlib import Path

import numpy as np

from benchmarks.material import look_alike
from benchmarks.measuring import idsbench, ratio, tenths
from idsbench.cli.catalogue import options
from idsbench.reporting.tables import Cell, Table, count, seconds


def startup() -> Table:
    rows: list[list[Cell]] = []
    for command in ("--help", "list", "run budget=smoke", "run budget=smoke selector=hho_efdm"):
        found = [idsbench(*command.split()) for _ in range(3)]
        rows.append(
            [
                f"idsbench {command}",
                seconds(np.median([run.seconds for run in found])),
                count(found[-1].mebibytes),
            ]
        )
    return Table("startup", "Short commands", ["Command", "Seconds", "MiB"], rows)


def sweep() -> Table:
    jobs = [
        "run",
        "-m",
        "dataset=nsl_kdd",
        "protocol=holdout",
        "model=gru",
        "model.epochs=6",
        "threads=1",
        "seed=range(8)",
    ]
    serial, parallel = (
        idsbench(*jobs, f"hydra/launcher={launcher}").seconds for launcher in ("basic", "joblib")
    )
    rows: list[list[Cell]] = [[tenths(serial), tenths(parallel), ratio(serial / parallel)]]
    return Table(
        "sweep", "Eight single-threaded jobs, whole process", ["Serial, s", "joblib, s", "Ratio"], rows
    )


def survey() -> Table:
    """Every option at budget=smoke, which shows what grows with the rows, then a report on them all."""
    taken: dict[str, list[float]] = {}
    for size in (2000, 500_000):
        common = ["dataset=cicids2017", f"dataset.path={look_alike(size)}", "budget=smoke", "figures=false"]
        for group, others in {
            "model": [],
            "selector": ["model=kmeans", "model.max_rows=500"],
            "tuner": ["model=mlp", "model.max_rows=500"],
        }.items():
            folder = Path(f"survey/{size}/{group}")
            idsbench(
                "run",
                "-m",
                *common,
                *others,
                f"{group}={','.join(options(group))}",
                f"hydra.sweep.dir={folder}",
            )
            for path in sorted(folder.glob("*/result.json")):
                result = json.loads(path.read_text())
                stage = {"model": "total", "selector": "select", "tuner": "tune"}[group]
                taken.setdefault(f"{group}={result['config'][group]['name']}", []).append(
                    result["seconds"][stage]
                )
        taken.setdefault("report", []).append(idsbench("report", f"survey/{size}").seconds)
    rows: list[list[Cell]] = [[name, *map(seconds, found)] for name, found in taken.items()]
    return Table("survey", "Seconds at budget=smoke", ["Option", "2,000 rows", "500,000 rows"], rows)
