"""Sweeps on SLURM, against stand-ins for `sbatch`, `srun`, `sacct` and `scancel`; and other ways to fail."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import COMMAND, ODD_SWEEP, QUICK, cli, flows

from idsbench.sweeps import clusters

SCRIPTS = {
    "sbatch": """
id=$((100 + $(ls "$SLURM" | grep -c '^array'))); script="${@: -1}"
last=$(sed -n 's/^#SBATCH --array=0-\\([0-9]*\\).*/\\1/p' "$script")
[ "${last:-0}" -lt 2 ] || { echo "Invalid job array specification" >&2; exit 1; }
cp "$script" "$SLURM/array$id"
for task in $(seq 0 "${last:-0}"); do
  job=$id; names="SLURM_JOB_ID=$id"
  [ -z "$last" ] || { job=${id}_$task; names="$names SLURM_ARRAY_JOB_ID=$id SLURM_ARRAY_TASK_ID=$task"; }
  echo RUNNING > "$SLURM/state$job"
  run="env $names bash $SLURM/array$id && state=COMPLETED || state=OUT_OF_MEMORY"
  bash -c "$run; echo \\$state > $SLURM/end$job; mv $SLURM/end$job $SLURM/state$job" &>/dev/null </dev/null &
done
echo "Submitted batch job $id"
""",
    "srun": """
while [[ $1 = --* ]]; do [ "$1" = --unbuffered ] || shift; shift; done
echo $$ >> "$SLURM/pids"; exec "$@"
""",
    "sacct": """
echo "JobID|State|NodeList"
for file in "$SLURM"/state*; do echo "${file##*state}|$(cat "$file")|here"; done
""",
    "scancel": 'echo "$@" >> "$SLURM/cancelled"; kill -9 $(cat "$SLURM/pids") 2>/dev/null; true',
    "scontrol": "true",
}
SWEEP = [*ODD_SWEEP, "hydra.sweep.dir=sweep"]


@pytest.fixture(autouse=True)
def _slurm(_in_own_folder, monkeypatch):
    Path("slurm").mkdir()
    for name, script in SCRIPTS.items():
        Path("slurm", name).write_text(f"#!/bin/bash\n{script}\n")
        Path("slurm", name).chmod(0o755)
    monkeypatch.setenv("SLURM", str(Path("slurm").absolute()))
    monkeypatch.setenv("PATH", os.environ["SLURM"], prepend=os.pathsep)


@pytest.mark.slow
def test_on_slurm_a_killed_job_fails_alone_in_arrays_that_are_accepted(monkeypatch):
    monkeypatch.setattr(clusters, "ARRAY_JOBS", 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    printed = cli(*SWEEP, "model.fate=killed,a,b", "hydra/launcher=submitit_slurm", status=1)
    assert "2 finished, 0 already finished, 1 failed." in printed and "as OUT_OF_MEMORY" in printed
    assert Path("gpus").read_text() == "''" * 3 and not Path("slurm/cancelled").exists()


@pytest.mark.slow
def test_an_interrupted_sweep_cancels_its_jobs_and_needs_no_gpu_to_submit():
    words = [*COMMAND, *SWEEP, "model.fate=endless", "device=cuda,cpu", "hydra/launcher=submitit_slurm"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as running:
        try:
            assert "finds no GPU" in next(line for line in running.stderr if "FAILED" in line)
        finally:
            running.send_signal(signal.SIGTERM)
        assert running.wait() == 143 and Path("slurm/cancelled").read_text() == "100\n"


@pytest.mark.slow
def test_under_joblib_a_killed_job_fails_alone():
    words = [*COMMAND, *SWEEP, "model.fate=killed,a,b", "hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (
        "2 finished, 0 already finished, 1 failed." in done.stdout
        and "FAILED model.fate=killed" in done.stderr
    )


def test_fail_fast_starts_no_further_job():
    flows(300).to_csv("a.csv", index=False)
    words = ["run", "-m", "dataset=file", "dataset.path=a.csv,absent.csv", "model=knn", "seed=0,1", *QUICK]
    printed = cli(*words, "--fail-fast", "hydra.sweep.dir=sweep", status=1)
    assert "2 finished, 0 already finished, 1 failed, 1 not run." in printed


def test_a_result_that_a_shared_file_system_hides_for_a_while_is_waited_for(monkeypatch):
    from idsbench.sweeps import sweep

    first_seen, really_read = {}, sweep.read_result

    def read_late(folder):
        found = really_read(folder)
        return (
            found
            if found and time.monotonic() - first_seen.setdefault(folder, time.monotonic()) > 1
            else None
        )

    monkeypatch.setattr(sweep, "read_result", read_late)
    monkeypatch.setattr(sweep, "is_finished", lambda folder: bool(read_late(folder)))
    assert "1 finished, 0 already finished, 0 failed." in cli(*SWEEP)
