"""Run a sweep's jobs through one of Hydra's launchers, skipping those that are already finished."""

import json
import threading
from dataclasses import dataclass
from pathlib import Path

from hydra._internal.callbacks import Callbacks
from hydra.core.plugins import Plugins
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig, OmegaConf

from idsbench import progress
from idsbench.cli import console
from idsbench.cli.assembling import assemble
from idsbench.cli.composing import Composer
from idsbench.cli.job import run_job
from idsbench.cli.planning import Job, plan
from idsbench.cli.report_command import report
from idsbench.errors import UserError, describe
from idsbench.runs.atomic import write_files
from idsbench.runs.folder import exclusive, forget_failure, is_finished, read_result

SHARED = ".shared"


@dataclass(frozen=True)
class Task:
    """What a worker runs. It returns the cause of a failure, because raising would end the sweep."""

    folder: Path
    own: Path | None

    def __call__(self, launch: DictConfig) -> str | None:
        try:
            config = json.loads((self.folder / SHARED / f"{launch.job}.json").read_bytes())
            with progress.shown_by():
                run_job(config, assemble(config, self.own), self.folder / launch.job, self.folder / SHARED)
        except Exception as error:
            return describe(error)
        return None


def _launch(composer: Composer, launch: DictConfig, task: Task, jobs: list[Job]) -> dict[str, str]:
    """The causes of failures, as far as the launcher learnt them."""
    context = HydraContext(composer.loader, Callbacks(launch))
    if (ray := OmegaConf.select(launch, "hydra.launcher.ray.init")) and ray.address:
        # Hydra's launcher would fill in a size, which Ray refuses when it joins a running cluster.
        OmegaConf.update(ray, "object_store_memory", None, force_add=True)
    try:
        launcher = Plugins.instance().instantiate_launcher(
            hydra_context=context, task_function=task, config=launch
        )
        returns = launcher.launch(
            [[f"+job='{job.name}'", "hydra.sweep.subdir=${job}"] for job in jobs], initial_job_idx=0
        )
        return {job.name: returned.return_value for job, returned in zip(jobs, returns, strict=True)}
    except Exception as error:  # A worker was killed, say, or the cluster cannot be reached.
        return dict.fromkeys((job.name for job in jobs), f"The launcher stopped. {describe(error)}")


def _run(composer: Composer, launch: DictConfig, folder: Path, jobs: list[Job]) -> None:
    """Jobs report through their folders, so failures show at once under any launcher."""
    for job in jobs:
        forget_failure(folder / job.name)
    write_files(folder / SHARED, {f"{job.name}.json": json.dumps(job.config).encode() for job in jobs})
    waiting, over = list(jobs), threading.Event()

    def look(advance: progress.Advance, causes: dict[str, str]) -> None:
        for job in list(waiting):
            result = read_result(folder / job.name)
            if result is not None or causes:
                waiting.remove(job)
                advance(1)
                if not isinstance(result, dict):
                    console.say(f"FAILED {job.label}: {result or causes[job.name]}", "red", stderr=True)

    def watch(advance: progress.Advance) -> None:
        while not over.wait(0.3 + len(waiting) / 1000):
            look(advance, {})

    with progress.task("Jobs", len(jobs)) as advance:
        watcher = threading.Thread(target=watch, args=[advance], daemon=True)
        watcher.start()
        causes = _launch(composer, launch, Task(folder, composer.own), jobs)
        over.set()
        watcher.join()
        look(advance, causes)


def sweep(composer: Composer, overrides: list[str]) -> int:
    launch = composer.launch_config(overrides, RunMode.MULTIRUN)
    folder = Path(launch.hydra.sweep.dir).expanduser().absolute()
    with console.showing_progress():
        jobs = plan(composer, overrides)
    if not jobs:
        raise UserError("The sweep has no jobs.")
    with exclusive(folder):
        pending = [job for job in jobs if not is_finished(folder / job.name)]
        console.say(
            f"{len(jobs)} jobs, {len(pending)} to run. To resume, add hydra.sweep.dir={folder}", stderr=True
        )
        if pending:
            with console.showing_progress():
                _run(composer, launch, folder, pending)
        finished = [folder / job.name for job in jobs if is_finished(folder / job.name)]
        failed, skipped = len(jobs) - len(finished), len(jobs) - len(pending)
        try:
            if finished:
                report(finished, folder / "report")
        finally:
            console.say(
                f"{len(finished) - skipped} finished, {skipped} already finished, {failed} failed.", "bold"
            )
            console.say(f"Sweep folder: {folder}", "bold")
    return 1 if failed else 0
