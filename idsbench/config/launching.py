"""Hand jobs to one of Hydra's launchers."""

from collections.abc import Callable
from dataclasses import dataclass

from hydra._internal.callbacks import Callbacks
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf

from idsbench.config.composing import Composer, hydra_version
from idsbench.support.errors import describe

# From a job's name to the cause of its failure, if any. It travels to the workers, so it has to pickle.
Work = Callable[[str], str | None]


@dataclass(frozen=True)
class _Task:
    work: Work

    def __call__(self, launch: DictConfig) -> str | None:
        return self.work(launch.job)


def launch_jobs(composer: Composer, launch: DictConfig, work: Work, names: list[str]) -> dict[str, str]:
    """The causes of failures, as far as the launcher learnt them."""
    context = HydraContext(composer.loader, Callbacks(launch))
    if (ray := OmegaConf.select(launch, "hydra.launcher.ray.init")) and ray.address:
        # Hydra's launcher would fill in a size, which Ray refuses when it joins a running cluster.
        OmegaConf.update(ray, "object_store_memory", None, force_add=True)
    try:
        with hydra_version():
            launcher = Plugins.instance().instantiate_launcher(
                hydra_context=context, task_function=_Task(work), config=launch
            )
            overrides = [[f"+job='{name}'", "hydra.sweep.subdir=${job}"] for name in names]
            returns = launcher.launch(overrides, initial_job_idx=0)
        return {name: returned.return_value for name, returned in zip(names, returns, strict=True)}
    except Exception as error:  # A worker was killed, say, or the cluster cannot be reached.
        return dict.fromkeys(names, f"The launcher stopped. {describe(error)}")
