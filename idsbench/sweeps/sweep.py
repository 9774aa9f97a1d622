"""Run a sweep's jobs through a launcher, skipping those that are already finished."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from idsbench.config.assembling import assemble
from idsbench.config.composing import Composer
from idsbench.config.launching import launch_jobs
from idsbench.runs.folder import forget_failure, is_finished, read_result
from idsbench.runs.job import run_job
from idsbench.support import progress
from idsbench.support.atomic import write_files
from idsbench.support.errors import UserError, describe
from idsbench.support.targets import importing_from
from idsbench.sweeps.planning import Job, plan
from idsbench.sweeps.shared import shared_value

SHARED = ".shared"


def _work(folder: Path, own: Path | None, name: str) -> str | None:
    """What a worker runs. It returns the cause of a failure, because raising would end the sweep."""
    try:
        config = json.loads((folder / SHARED / f"{name}.json").read_bytes())
        with progress.shown_by(), importing_from(own):
            run_job(config, assemble(config, own), folder / name, partial(shared_value, folder / SHARED))
    except Exception as error:
        return describe(error)
    return None


@dataclass(frozen=True)
class Sweep:
    composer: Composer
    launch: Any  # Hydra's own settings.
    folder: Path
    jobs: list[Job]

    def finished(self) -> list[Job]:
        return [job for job in self.jobs if is_finished(self.folder / job.name)]

    def run(self, jobs: list[Job], on_failure: Callable[[Job, str], None]) -> None:
        """Jobs report through their folders, so failures show at once under any launcher."""
        for job in jobs:
            forget_failure(self.folder / job.name)
        write_files(
            self.folder / SHARED, {f"{job.name}.json": json.dumps(job.config).encode() for job in jobs}
        )
        waiting, over = list(jobs), threading.Event()

        def look(advance: progress.Advance, causes: dict[str, str]) -> None:
            for job in list(waiting):
                result = read_result(self.folder / job.name)
                if result is not None or causes:
                    waiting.remove(job)
                    advance(1)
                    if not isinstance(result, dict):
                        on_failure(job, result or causes[job.name])

        def watch(advance: progress.Advance) -> None:
            while not over.wait(0.3 + len(waiting) / 1000):
                look(advance, {})

        with progress.task("Jobs", len(jobs)) as advance:
            watcher = threading.Thread(target=watch, args=[advance], daemon=True)
            watcher.start()
            work = partial(_work, self.folder, self.composer.own)
            causes = launch_jobs(self.composer, self.launch, work, [job.name for job in jobs])
            over.set()
            watcher.join()
            look(advance, causes)


def planned(composer: Composer, overrides: list[str]) -> Sweep:
    launch = composer.launch_config(overrides, sweeping=True)
    if not (jobs := plan(composer, overrides)):
        raise UserError("The sweep has no jobs.")
    return Sweep(composer, launch, Path(launch.hydra.sweep.dir).expanduser().absolute(), jobs)
