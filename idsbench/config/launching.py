"""Hand jobs to one of Hydra's launchers, or read its settings."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from hydra._internal.callbacks import Callbacks
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf

from idsbench.config.composing import Composer, hydra_version

# From a job's name to the cause of its failure, if any. It travels to the workers, so it has to pickle.
Work = Callable[[str], str | None]


class Launcher(NamedTuple):
    kind: str  # Its class's name.
    settings: dict[str, Any]
    environment: dict[str, str]  # For the jobs.


def launcher_of(launch: DictConfig) -> Launcher:
    settings: Any = OmegaConf.to_container(launch.hydra.launcher, resolve=True)
    environment = {name: os.environ[name] for name in launch.hydra.job.env_copy if name in os.environ}
    environment |= {name: str(value) for name, value in launch.hydra.job.env_set.items()}
    return Launcher(settings.pop("_target_").rpartition(".")[2], settings, environment)


@dataclass(frozen=True)
class _Task:
    work: Work

    def __call__(self, launch: DictConfig) -> str | None:
        return self.work(launch.job)


def launch_jobs(composer: Composer, launch: DictConfig, work: Work, names: list[str]) -> list[str | None]:
    """What `work` returns for each name. It raises if the launcher stops, as when a worker is killed."""
    context = HydraContext(composer.loader, Callbacks(launch))
    with hydra_version():
        launcher = Plugins.instance().instantiate_launcher(
            hydra_context=context, task_function=_Task(work), config=launch
        )
        overrides = [[f"+job='{name}'", "hydra.sweep.subdir=${job}"] for name in names]
        return [returned.return_value for returned in launcher.launch(overrides, initial_job_idx=0)]
