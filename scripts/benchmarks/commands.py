"""Whole commands, as users type them."""

import json
import warnings
from pathlib import Path

import numpy as np

import idsbench as library
from benchmarks.large import empty_cache
from benchmarks.look_alikes import cicids
from benchmarks.measuring import idsbench, ratio, tenths, timed
from idsbench.data.demo import simulate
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
        common = ["run", "-m", "dataset=cicids2017", f"dataset.path={cicids(size)}", "figures=false"]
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


def _everything(size: int) -> dict[str, float]:
    """Seconds for each command and function on the simulator's traffic, with nothing cached."""
    path, other, run = f"demo_{size}.csv", f"other_{size}.csv", f"growth_{size}"
    frame = simulate(size)
    frame.to_csv(path, index=False)
    simulate(size, day=1).to_csv(other, index=False)
    frame.to_json(lines := f"demo_{size}.json", orient="records", lines=True, date_format="iso")
    frame.to_parquet(table := f"demo_{size}.parquet")
    quick = "model=lightgbm model.trees=20 figures=false"
    own = f"dataset=file dataset.path={path}"
    commands = {
        "run": f"run {own} {quick} figures=true hydra.run.dir={run}",
        "run, with selection": f"run {own} {quick} selector=hho_efdm",
        "run, kfold": f"run {own} {quick} protocol=kfold",
        "run, unseen_attack": f"run {own} {quick} protocol=unseen_attack",
        "run, temporal": f"run {own} {quick} protocol=temporal",
        "run, transfer": f"run {own} {quick} protocol=transfer dataset.test_path={other}",
        "run, with a window": f"run {own} {quick} dataset.group=src_ip preprocessing.window=16",
        "data audit": f"data audit {own}",
        "data flows": f"data flows {path} --out {run}.parquet",
        "predict": f"predict {run} {other} --out {run}.csv",
        "predict, JSON lines": f"predict {run} {lines} --out {run}.csv",
        "predict, Parquet": f"predict {run} {table} --out {run}.csv",
        "predict, with alerts": f"predict {run} {other} --alerts {run}.alerts",
        "calibrate": f"calibrate {run} {other} --false-alarm-budget 0.01 --out {run}_local",
        "report": f"report {run}",
    }
    taken = {}
    for name, command in commands.items():
        empty_cache()
        taken[name] = idsbench(*command.split()).seconds
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        taken["Python: run"], found = timed(lambda: library.run(*quick.split(), data=frame))
        taken["Python: load_splits"] = timed(lambda: library.load_splits(data=frame))[0]
        taken["Python: predict"] = timed(found.detector.predict, frame)[0]
    return taken


def growth() -> Table:
    small, large = map(_everything, (100_000, 1_000_000))
    rows: list[list[Cell]] = [
        [name, tenths(small[name]), tenths(large[name]), ratio(large[name] / small[name])] for name in small
    ]
    return Table("growth", "Seconds", ["Work", "100,000 rows", "A million", "Ratio"], rows)
