import errno
import os
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from support import COMMAND, ODD_SWEEP, QUICK, cli, flows, process, result_of

SWEEP = ["run", "selector=hho_efdm", "-m", "model=gru,lightgbm", "seed=0,1", *QUICK, "dataset.rows=1500"]


def saved(folder, name="predictions.parquet"):
    return {path.parent.name: path.read_bytes() for path in Path(folder).glob(f"*/{name}")}


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serial")
    assert "4 finished, 0 already finished, 0 failed" in cli(*SWEEP, f"hydra.sweep.dir={folder}")
    return folder


def test_jobs_share_splits_and_subsets_and_say_so(serial):
    first, second = (next(serial.glob(f"*{model}-seed0*")) for model in ("gru", "lightgbm"))
    computed, reused = result_of(first), result_of(second)
    assert computed["reused"] == {} and reused["reused"].keys() == {"load", "select"}
    assert reused["features"] == computed["features"] and reused["split"] == computed["split"]
    assert reused["reused"]["select"] <= computed["seconds"]["select"]
    assert pd.read_csv(second / "timing.csv", index_col="stage")["reused"]["select"] == "yes"
    cli("run", "--config-path", second, "hydra.run.dir=alone")
    assert Path("alone/predictions.parquet").read_bytes() == (second / "predictions.parquet").read_bytes()
    assert (serial / "report/report.html").exists()


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
@pytest.mark.slow
def test_launchers_give_the_serial_predictions(serial, launcher):
    process(*SWEEP, f"hydra/launcher={launcher}", "hydra.sweep.dir=sweep")
    assert saved("sweep") == saved(serial) and len(saved(serial)) == 4


@pytest.mark.slow
def test_ray_with_a_head_and_a_second_node_gives_the_serial_predictions(serial):
    """In namespaces of its own: Ray reaches only loopback, and none of its processes outlives the test."""
    isolated = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if not shutil.which("ip") or subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("needs `ip`, and the right to make namespaces")
    start = f"{Path(sys.executable).parent / 'ray'} start --node-ip-address=127.0.0.1 --disable-usage-stats"
    start += " --object-store-memory=100000000"
    sweep = [
        *COMMAND,
        *SWEEP,
        "hydra/launcher=ray",
        "hydra.launcher.ray.init.address=127.0.0.1:6379",
        "hydra.sweep.dir=sweep",
    ]
    odd = [*COMMAND, *ODD_SWEEP, "model.fate=killed,a", "hydra/launcher=ray", "hydra.sweep.dir=~/odd"]
    joining = f"HOME=$PWD RAY_ADDRESS=127.0.0.1:6379 {shlex.join(odd)}"
    # The head has no cores to offer, so every job runs on the second node.
    head, second = "--head --num-cpus=0 --include-dashboard=false", "--address=127.0.0.1:6379 --num-cpus=1"
    script = f"ip link set lo up && {start} {head} && {start} {second} && {shlex.join(sweep)}"
    script += f" && ! {joining}"
    environment = os.environ | {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
    }
    done = subprocess.run(
        [*isolated, "bash", "-c", script], env=environment, capture_output=True, text=True, timeout=400
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert saved("sweep") == saved(serial) and len(saved("odd")) == 1 and not Path("~").exists()
    assert "Ray ended the job" in done.stderr and Path("gpus").read_text() == "''" * 2


@pytest.mark.slow
def test_a_killed_sweep_resumes(serial):
    with subprocess.Popen([*COMMAND, *SWEEP, "hydra.sweep.dir=sweep"], stdout=subprocess.DEVNULL) as running:
        while not saved("sweep", "result.json") and running.poll() is None:
            time.sleep(0.005)
        running.kill()
    before = saved("sweep", "result.json")
    assert 0 < len(before) < 4
    assert f"{len(before)} already finished, 0 failed" in cli(*SWEEP, "hydra.sweep.dir=sweep")
    assert saved("sweep") == saved(serial) and before.items() < saved("sweep", "result.json").items()


@pytest.mark.slow
def test_ctrl_c_stops_parallel_workers_quietly():
    endless = ["model=gru", "model.epochs=99999", "model.patience=null", "hydra/launcher=joblib"]
    endless.append("hydra.launcher.n_jobs=2")
    with subprocess.Popen(
        [*COMMAND, "run", "-m", "seed=0,1", *endless, "hydra.sweep.dir=sweep"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        while len(saved("sweep", "config.yaml")) < 2 and running.poll() is None:
            time.sleep(0.05)
        os.killpg(running.pid, signal.SIGINT)
        assert running.stderr.read().endswith("\nInterrupted.\n") and running.wait() == 130
    assert not saved("sweep", "result.json")


def test_a_sweep_resumes_after_a_full_disk(serial, monkeypatch):
    def fsync(_):
        if saved("sweep", "result.json"):
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("idsbench.support.atomic.os.fsync", fsync)
        printed = cli(*SWEEP, "hydra.sweep.dir=sweep", status=1)
    assert (
        printed.count("FAILED") == 3
        and "No space left" in printed
        and "1 finished, 0 already finished, 3 failed" in printed
    )
    cli(*SWEEP, "hydra.sweep.dir=sweep")
    assert saved("sweep") == saved(serial)


def test_a_failed_job_stops_no_other_and_changed_data_runs_again():
    flows().to_csv("a.csv", index=False)
    sweep = [
        "run",
        "-m",
        "dataset=file",
        "dataset.path=b.csv,a.csv",
        "model=knn",
        *QUICK,
        "hydra.sweep.dir=sweep",
    ]
    printed = cli(*sweep, status=1)
    assert "FAILED dataset.path=b.csv" in printed and "b.csv does not exist" in printed
    assert "1 finished, 0 already finished, 1 failed" in printed
    flows(day=1).to_csv("b.csv", index=False)
    assert "1 finished, 1 already finished" in cli(*sweep)
    next(path for path in Path("sweep").glob("*/result.json") if "rows" in path.read_text()).write_text(
        '{"form'
    )
    assert "1 finished, 1 already finished" in cli(*sweep)
    before = saved("sweep")
    flows(day=2).to_csv("a.csv", index=False)
    assert "1 finished, 1 already finished" in cli(*sweep)
    assert "2 finished, 0 already finished" in cli(*sweep, "model.neighbours=3")
    assert before.items() < saved("sweep").items()
