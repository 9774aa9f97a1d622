"""Run a sweep's jobs through a launcher, skipping those that are already finished."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from idsbench.config.assembling import assemble
from idsbench.config.composing import Composer
from idsbench.config.launching import Work, launch_jobs, launcher_of
from idsbench.runs.folder import CONFIG, forget_failure, is_finished, read_result
from idsbench.runs.job import run_job
from idsbench.support import progress
from idsbench.support.atomic import write_files
from idsbench.support.errors import UserError, describe
from idsbench.support.targets import importing_from
from idsbench.sweeps.clusters import SHARED_FILE_SECONDS, Endings, on_ray, submitted
from idsbench.sweeps.planning import Job, plan
from idsbench.sweeps.shared import shared_value

SHARED = ".shared"
STOP = "stop"  # With --fail-fast, a job that fails leaves this file, and no other starts.
NOT_RUN = "not run"


def _work(folder: Path, own: Path | None, fail_fast: bool, name: str) -> str | None:
    """What a worker runs. It returns the cause of a failure, because raising would end the sweep."""
    if fail_fast and (folder / SHARED / STOP).exists():
        return NOT_RUN
    try:
        if not is_finished(folder / name):  # A cluster may run a job twice.
            config = json.loads((folder / SHARED / f"{name}.json").read_bytes())
            with progress.shown_by(), importing_from(own):
                run_job(config, assemble(config, own), folder / name, partial(shared_value, folder / SHARED))
    except Exception as error:
        if fail_fast:
            (folder / SHARED / STOP).touch()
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

    def _through_hydra(self, work: Work, names: list[str]) -> Endings:
        """A killed worker takes joblib's others with it, so the jobs that were under way run again singly."""
        try:
            causes = launch_jobs(self.composer, self.launch, work, names)
        except Exception as error:
            results = {name: read_result(self.folder / name) for name in names}
            open_names = [name for name, result in results.items() if result is None]
            begun = [name for name in open_names if (self.folder / name / CONFIG).exists()]
            yield from (
                (name, None if isinstance(end, dict) else end) for name, end in results.items() if end
            )
            if len(names) == 1 or not begun:
                yield from ((name, f"The launcher stopped. {describe(error)}") for name in open_names)
                return
            for batch in filter(
                None, [*([name] for name in begun), [n for n in open_names if n not in begun]]
            ):
                yield from self._through_hydra(work, batch)
        else:
            yield from zip(names, causes, strict=True)

    def _endings(self, work: Work, names: list[str]) -> Endings:
        kind, settings, environment = launcher_of(self.launch)
        if kind == "RayLauncher":
            return on_ray(settings["ray"], environment, work, names)
        if kind in ("SlurmLauncher", "LocalLauncher"):
            return submitted(kind.removesuffix("Launcher").lower(), settings, environment, work, names)
        return self._through_hydra(work, names)

    def _await_results(self, names: list[str]) -> None:
        """Of jobs that are known to have finished, which a shared file system may still be hiding."""
        end = time.monotonic() + SHARED_FILE_SECONDS
        for name in names:
            while read_result(self.folder / name) is None and time.monotonic() < end:
                time.sleep(0.5)

    def run(self, jobs: list[Job], on_failure: Callable[[Job, str], None], fail_fast: bool = False) -> int:
        """Returns how many jobs failed. Their folders are watched, so that shows at once."""
        for job in jobs:
            forget_failure(self.folder / job.name)
        write_files(
            self.folder / SHARED, {f"{job.name}.json": json.dumps(job.config).encode() for job in jobs}
        )
        (self.folder / SHARED / STOP).unlink(missing_ok=True)
        waiting, over, causes = {job.name: job for job in jobs}, threading.Event(), dict[str, str | None]()

        def note(name: str, cause: str | None) -> None:
            if cause != NOT_RUN and (job := waiting.pop(name, None)):
                causes[name] = cause
                advance(1)
                if cause:
                    on_failure(job, cause)

        def watch() -> None:
            while not over.wait(0.3 + len(waiting) / 1000):
                for name in list(waiting):
                    if (result := read_result(self.folder / name)) is not None:
                        note(name, None if isinstance(result, dict) else result)

        work = partial(_work, self.folder, self.composer.own, fail_fast)
        with (
            progress.task("Jobs", len(jobs)) as advance,
            closing(self._endings(work, list(waiting))) as endings,
        ):
            watcher = threading.Thread(target=watch, daemon=True)
            watcher.start()
            try:
                for name, cause in endings:
                    note(name, cause)
                    if fail_fast and cause not in (None, NOT_RUN):
                        break
            except (OSError, RuntimeError, ValueError) as error:  # The cluster cannot be reached, say.
                raise UserError(f"The launcher stopped. {describe(error)}") from error
            finally:
                over.set()
            watcher.join()
        self._await_results([name for name, cause in causes.items() if not cause])
        return sum(map(bool, causes.values()))


def planned(composer: Composer, overrides: list[str]) -> Sweep:
    launch = composer.launch_config(overrides, sweeping=True)
    if not (jobs := plan(composer, overrides)):
        raise UserError("The sweep has no jobs.")
    folder = Path(launch.hydra.sweep.dir).expanduser().absolute()
    launch.hydra.sweep.dir = str(folder)  # Workers may have another home, and start in another folder.
    return Sweep(composer, launch, folder, jobs)
