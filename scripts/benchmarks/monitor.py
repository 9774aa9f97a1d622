"""A monitor's long run, and calibration on another network."""

import json
import re
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import parquet

import idsbench
from idsbench.config.composing import Composer
from idsbench.data.demo import simulate
from idsbench.data.fetch import default_folder
from idsbench.detection.detector import Detector
from idsbench.reporting.tables import Cell, Number, Table, count

BATCH, BATCHES, BAD_EVERY = 100_000, 100, 25_000
BUDGET, LOCAL_ROWS, DRAWS = 0.05, 2000, 10
QUIET = ("figures=false", "importance=false")


def _resident_mib(process: subprocess.Popen) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) / 1024


def soak() -> Table:
    """Synthetic flows in a growing log, with bad lines, a rotation halfway, and SIGTERM at the end."""
    run, flows = idsbench.run("model=lightgbm", *QUIET).folder, simulate(BATCH, day=1)
    flows.loc[flows["label"] != "benign", ["src_ip", "dst_ip"]] = "203.0.113.9", "198.51.100.1"
    header, *lines = flows.to_csv(index=False).encode().splitlines(keepends=True)
    lines[::BAD_EVERY] = [b"cut,off\n" + line for line in lines[::BAD_EVERY]]
    log, batch, memory, start = Path("flows.log"), b"".join(lines), [], time.perf_counter()
    log.write_bytes(header)
    outputs = ["--out", "scores.parquet", "--alerts", "alerts.json", "--merge", "600", "--every", "0.2"]
    command = [sys.executable, "-m", "idsbench", "predict", run, log, "--follow", *outputs]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as monitor:
        for written in range(1, BATCHES + 1):
            if written == BATCHES // 2:
                log.rename("flows.log.1")
                log.write_bytes(header)
            with log.open("ab") as file:
                file.write(batch)
            if written % 10 == 0:
                next(line for line in monitor.stderr if f"In all: {written * BATCH:,} rows" in line)
                memory.append(_resident_mib(monitor))
        monitor.send_signal(signal.SIGTERM)
        summary, took = monitor.communicate()[0], time.perf_counter() - start
    scores = parquet.read_table("scores.parquet", columns=["row", "predicted"]).to_pandas()
    assert monitor.returncode == 0 and np.array_equal(scores["row"], np.arange(BATCH * BATCHES))
    alerts = [json.loads(line)["alert"]["metadata"] for line in Path("alerts.json").read_text().splitlines()]
    skipped = int(re.findall(r"(\d+) bad lines were skipped", summary)[0])
    rows: list[list[Cell]] = [
        ["Rows written, and scored", count(BATCH * BATCHES), count(len(scores))],
        ["Bad lines written, and counted", count(BATCH * BATCHES // BAD_EVERY), count(skipped)],
        [
            f"Alarms in the scores, and in {len(alerts):,} merged alerts",
            count((scores["predicted"] != "benign").sum()),
            count(sum(int(alert["count"][0]) for alert in alerts)),
        ],
        ["MiB after two million rows, and after ten", count(memory[1]), count(memory[-1])],
    ]
    return Table(
        "soak", "A monitor's long run", ["", "", ""], rows, f"{len(scores) / took:,.0f} rows a second."
    )


def _calibrated(
    title: str, detector: Detector, traffic: pd.DataFrame, is_benign: np.ndarray
) -> list[list[Cell]]:
    found = []
    for draw in range(DRAWS):
        local = np.random.default_rng(draw).choice(np.flatnonzero(is_benign), LOCAL_ROWS, replace=False)
        rest, truth = traffic.drop(traffic.index[local]), ~np.delete(is_benign, local)
        for each in (detector, idsbench.calibrate(detector, traffic.iloc[local], BUDGET).detector):
            alarms = (each.predict(rest)["predicted"] != each.classes[0]).to_numpy()
            found.append([alarms[~truth].mean(), alarms[truth].mean(), (alarms == truth).mean()])
    draws = np.reshape(found, (DRAWS, 2, 3))
    means, margins = draws.mean(axis=0), 2.262 * draws.std(axis=0, ddof=1) / DRAWS**0.5
    return [
        [title, "As trained", *(Number(float(mean)) for mean in means[0])],
        [
            "",
            "Calibrated",
            *(Number(float(a), margin=float(b)) for a, b in zip(means[1], margins[1], strict=True)),
        ],
    ]


def calibration() -> Table:
    """The recommended detector. The rows that calibrate it are not scored."""
    rows, method = [], ("experiment=recommended", "dataset.task=binary", "protocol=holdout", *QUIET)
    names = Composer().config(["dataset=nsl_kdd"], ["dataset"])["dataset"]["columns"]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        test = pd.read_csv(next(default_folder("nsl_kdd").glob("KDDTest+.txt*")), names=names)
        detector = idsbench.run("dataset=nsl_kdd", *method).detector
        rows += _calibrated("KDDTrain+ → KDDTest+", detector, test, (test[names[-2]] == "normal").to_numpy())
        for source, target in (("nf_unsw_nb15", "nf_ton_iot"), ("nf_ton_iot", "nf_unsw_nb15")):
            traffic, detector = (
                pd.read_parquet(default_folder(target)),
                idsbench.run(f"dataset={source}", *method).detector,
            )
            rows += _calibrated(
                f"{source} → {target}", detector, traffic, (traffic["Attack"] == "Benign").to_numpy()
            )
    columns = ["Data", "Thresholds", "False alarms", "Detection", "Accuracy"]
    return Table("calibration", "Local calibration, per flow", columns, rows)
