"""Run jobs through submitit or Ray, with the settings of Hydra's launchers.

Those launchers give up at the first job that a cluster kills, and cancel nothing. Here each job ends on its
own, and closing the generator cancels those that are left.
"""

import os
import subprocess
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from idsbench.config.launching import Work
from idsbench.support.errors import describe

# Each job's name as it ends, with the cause if it failed.
Endings = Generator[tuple[str, str | None], None, None]
ARRAY_JOBS = 1000  # SLURM's default MaxArraySize is 1,001.
SHARED_FILE_SECONDS = 90  # NFS may say for a minute that a new file does not exist.
POLL_SECONDS = 0.3
GENERAL_KEYS = {"timeout_min", "cpus_per_task", "gpus_per_node", "tasks_per_node", "mem_gb", "nodes", "name"}
GENERAL_KEYS |= {"stderr_to_stdout"}
# States of SLURM in which a job may yet go on, beside those that submitit knows.
NOT_OVER = (
    "SUSPENDED",
    "CONFIGURING",
    "RESIZING",
    "STOPPED",
    "SIGNALING",
    "STAGE_OUT",
    "REQUEUE",
    "RESV_DEL",
)


def _has_a_gpu(cluster: str) -> bool:
    if cluster == "ray":
        import ray

        return bool(ray.get_gpu_ids())
    return cluster != "slurm" or any(os.environ.get(f"SLURM_{kind}_GPUS") for kind in ("JOB", "STEP"))


@dataclass(frozen=True)
class _Task:
    work: Work
    cluster: str
    environment: dict[str, str]

    def __call__(self, name: str) -> str | None:
        """A cluster may show a job the GPUs that it has given to others."""
        os.environ.update(self.environment)
        if not _has_a_gpu(self.cluster):
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
        return self.work(name)

    def checkpoint(self, name: str) -> Any:
        """submitit calls it when a job is preempted or out of time, to queue it again."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self, name)


def _outcome(job: Any, ended: float) -> tuple[bool, str | None]:
    """Whether it is known yet how a job that is over has ended, and the cause if it failed."""
    if job.paths.result_pickle.exists():
        try:
            return True, job.results()[0]
        except Exception as error:
            return True, f"{describe(error)[:300]} See {job.paths.stderr}"
    is_late = job.state == "COMPLETED" and time.monotonic() - ended < SHARED_FILE_SECONDS
    return not is_late, f"The job ended without a result, as {job.state}. See {job.paths.stderr}"


def _cancel(cluster: str, jobs: list[Any]) -> None:
    if cluster == "slurm" and jobs:
        subprocess.run(["scancel", *{job.job_id.partition("_")[0] for job in jobs}], check=False)
    for job in jobs if cluster != "slurm" else []:
        job.cancel(check=False)


def submitted(cluster: str, settings: dict, environment: dict, work: Work, names: list[str]) -> Endings:
    """`cluster` is `slurm` or `local`."""
    import submitit

    keys = {key if key in GENERAL_KEYS else f"{cluster}_{key}": value for key, value in settings.items()}
    folder, retries = keys.pop(f"{cluster}_submitit_folder"), keys.pop(f"{cluster}_max_num_timeout", 0)
    executor = submitit.AutoExecutor(folder, cluster, slurm_max_num_timeout=retries)
    executor.update_parameters(**keys)
    running: dict[str, Any] = {}
    ended: dict[str, float] = {}
    try:
        for start in range(0, len(names), ARRAY_JOBS):
            array = names[start : start + ARRAY_JOBS]
            try:
                running |= zip(
                    array, executor.map_array(_Task(work, cluster, environment), array), strict=True
                )
            except (OSError, RuntimeError) as error:
                yield from ((name, f"It could not be submitted. {describe(error)}") for name in array)
        while running:
            time.sleep(POLL_SECONDS + len(running) / 200)
            for name, job in list(running.items()):
                if job.done() and (job.paths.result_pickle.exists() or not job.state.startswith(NOT_OVER)):
                    is_known, cause = _outcome(job, ended.setdefault(name, time.monotonic()))
                    if is_known:
                        del running[name]
                        yield name, cause
    finally:
        _cancel(cluster, list(running.values()))


def on_ray(settings: dict, environment: dict, work: Work, names: list[str]) -> Endings:
    import ray

    if not ray.is_initialized():
        ray.init(**settings["init"])
    # Tried again, a job that was killed for its memory would be killed again.
    task: Any = ray.remote(**{"max_retries": 0} | settings["remote"])(
        lambda name: _Task(work, "ray", environment)(name)
    )
    running = {task.remote(name): name for name in names}
    try:
        while running:
            for reference in ray.wait(list(running), timeout=1)[0]:
                try:
                    cause = ray.get(reference)
                except ray.exceptions.RayError as error:
                    cause = f"Ray ended the job. {describe(error)[:300]}"
                yield running.pop(reference), cause
    finally:
        for reference in running:
            ray.cancel(reference, force=True)
