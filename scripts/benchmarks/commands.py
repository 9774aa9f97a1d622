"""Whole commands, as users type them."""

import json
from pathlib import Path

import numpy as np

from benchmarks.material import look_alike
from benchmarks.measuring import idsbench, ratio, tenths
from idsbench.reporting.tables import Cell, Table, count, seconds
from idsbench.support.catalogue import options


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
    """Every option through the command line, then a report on them all."""
    searching = ["model=mlp", "model.epochs=1", "tuner.visits=20000"]
    ways = {
        "model": ("total", ["budget=smoke"]),
        "selector": ("select", searching),
        "tuner": ("tune", searching),
    }
    taken: dict[str, list[float]] = {}
    for size in (2000, 500_000):
        common = ["run", "-m", "dataset=cicids2017", f"dataset.path={look_alike(size)}", "figures=false"]
        for group, (stage, others) in ways.items():
            folder, names = (
                Path(f"survey/{size}/{group}"),
                [name for name in options(group) if name != "none"],
            )
            idsbench(*common, *others, f"{group}={','.join(names)}", f"hydra.sweep.dir={folder}")
            for path in sorted(folder.glob("*/result.json")):
                result = json.loads(path.read_text())
                option = f"{group}={result['config'][group]['name']}"
                taken.setdefault(option, []).append(result["seconds"][stage])
        taken.setdefault("report", []).append(idsbench("report", f"survey/{size}").seconds)
    rows: list[list[Cell]] = [[name, *map(seconds, found)] for name, found in taken.items()]
    return Table("survey", "Seconds", ["Option", "2,000 rows", "500,000 rows"], rows)
