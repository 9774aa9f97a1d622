"""From overrides to a plain, resolved configuration, through Hydra.

Hydra's `compose` works through one global instance, which a notebook or a Hydra app that calls idsbench may
be using. So a loader of its own is built here, which takes two of Hydra's internal classes.
"""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from hydra import version
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.utils import setup_globals
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf, open_dict
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from idsbench.config.classes import fill_defaults, group_parameters, protocol_target
from idsbench.config.overrides import key_of, tolerant
from idsbench.config.suggestions import did_you_mean, unknown_key
from idsbench.support.catalogue import GROUPS, options
from idsbench.support.errors import UserError, listed
from idsbench.support.folders import new_folder
from idsbench.support.trees import flat

PARTS = GROUPS[:-2]  # The groups that are nodes of a config.


@contextmanager
def hydra_version() -> Iterator[None]:
    """Hydra's defaults of version 1.3 inside the block, whatever the caller has set."""
    holder = version.VersionBase.instance()
    before = holder.getbase()
    version.setbase("1.3")
    try:
        yield
    finally:
        holder.version_base = before


def _unresolved(error: OmegaConfBaseException) -> UserError:
    return UserError(f"{error.full_key}: {str(error).splitlines()[0]}")


def _keep_earlier_methods(job: DictConfig) -> None:
    """A config of version 0.2 names no objective. Its searches minimised errors from a random start."""
    objective = "brier" if job.model.get("_target_") == "idsbench.models.voting.Voting" else "error"
    earlier = {
        "selector.objective": objective if job.selector.get("scorer") == "model" else "error",
        "selector.keep_classes": False,
        "selector.ranked_start": False,
        "tuner.objective": objective,
        "model.bins": None,
    }
    for key, value in earlier.items():
        if OmegaConf.select(job, key, default="absent") == "absent":
            OmegaConf.update(job, key, value, force_add=True)


def is_hydras(override: str) -> bool:
    return key_of(override).startswith(("hydra.", "hydra/"))


@dataclass(frozen=True)
class Composer:
    own: Path | None = None  # --config-dir
    saved: Path | None = None  # --config-path
    name: str = "config"
    _jobs: dict[tuple, DictConfig] = field(default_factory=dict)

    @cached_property
    @hydra_version()
    def loader(self) -> ConfigLoaderImpl:
        setup_globals()
        search = create_config_search_path(
            f"file://{self.saved.resolve()}" if self.saved else "pkg://idsbench.conf"
        )
        if self.own:
            for group in GROUPS:
                options(group, self.own)
            search.prepend("command-line", f"file://{self.own.resolve()}", SearchPathQuery("schema"))
        return ConfigLoaderImpl(search)

    def _unknown_key(self, key: str, overrides: list[str]) -> UserError:
        choices = [override for override in overrides if key_of(override) in GROUPS]
        config = self.config(choices, parts=[])
        group = key.rpartition(".")[0]
        addable = group_parameters(config[group], group, self.own) if group in PARTS else {}
        return UserError(unknown_key(key, list(flat(config)), addable.keys() - {"seed", "device", "name"}))

    def load(self, name: str | None, overrides: list[str], mode: RunMode = RunMode.RUN) -> DictConfig:
        try:
            with hydra_version():
                return self.loader.load_configuration(name, overrides, mode, from_shell=False)
        except MissingConfigException as error:
            group, _, option = (error.missing_cfg_file or "").rpartition("/")
            if not error.options:
                raise UserError(str(error).partition("\n")[0]) from error
            raise UserError(
                f"There is no {group}={option}.{did_you_mean(option, error.options)} "
                f"The options are {listed(error.options, 40)}."
            ) from error
        except (HydraException, OmegaConfBaseException, YAMLError, ValueError) as error:
            message = str(error)
            unknown = re.match(r"Could not override '([^']*)'", message)
            if unknown and not is_hydras(unknown[1]) and unknown[1] not in GROUPS:
                raise self._unknown_key(unknown[1], overrides) from error
            if ambiguous := re.match(r"Ambiguous value for argument '(.*)'", message):
                message = f"{ambiguous[1]} has several values. Add -m for a sweep, or write a list as [a,b]."
            raise UserError(message.partition("\n\n")[0]) from error

    def _add_target(self, job: DictConfig, overrides: list[str]) -> None:
        """The dataset that `protocol.target` names becomes the node `target`, with a dataset's keys."""
        if not (name := job.protocol.get("target")):
            if overrides:
                raise UserError(f"{key_of(overrides[0])} needs protocol=transfer protocol.target=NAME.")
            OmegaConf.update(job, "target", None, force_add=True)
            return
        is_saved = OmegaConf.select(job, "target.name") == name
        if is_saved and not overrides:
            return
        words = [f"dataset={name}", *(word.replace("target.", "dataset.", 1) for word in overrides)]
        target: Any = OmegaConf.to_container(Composer(self.own)._job(words, ["dataset"]).dataset)
        if is_saved:  # The earlier run's own keys stay, unless they are given again.
            given = {key_of(word).split(".")[1] for word in overrides}
            saved: Any = OmegaConf.to_container(job.target)
            target |= {key: value for key, value in saved.items() if key not in given}
        OmegaConf.update(job, "target", target, merge=False, force_add=True)

    def _job(self, overrides: list[str], parts: Sequence[str]) -> DictConfig:
        """Not yet resolved. Each group's `name` is the option that was chosen."""
        of_target = [word for word in overrides if key_of(word).startswith("target.")]
        composed = self.load(self.name, [word for word in overrides if word not in of_target])
        job = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
        for group in PARTS:
            if not OmegaConf.is_dict(job.get(group)):
                raise UserError(f"The configuration has no {group}.")
            job[group].name = job[group].name or composed.hydra.runtime.choices.get(group)
        if "_target_" not in job.protocol:
            OmegaConf.update(job, "protocol._target_", protocol_target(job.protocol.name), force_add=True)
        _keep_earlier_methods(job)
        self._add_target(job, of_target)
        for group in parts:
            fill_defaults(job, group, self.own)
        return job

    def config(self, overrides: list[str], parts: Sequence[str] = PARTS) -> dict:
        """The job's settings, without Hydra's own. Only the classes of `parts` are asked for defaults."""
        # Composing is slow, so jobs that differ only by seed are composed once, and resolved for each.
        seeds = [int(found[1]) for word in overrides if (found := re.fullmatch(r"seed=([0-9]+)", word))]
        rest = tuple(
            word for word in overrides if not (is_hydras(word) or (seeds and key_of(word) == "seed"))
        )
        try:
            key = (rest, bool(seeds), tuple(parts))
            job = self._jobs[key] = self._jobs.get(key) or self._job(list(rest), parts)
            if seeds:
                job.seed = seeds[-1]
            # A saved configuration is already resolved, and what looks like ${this} in it is text.
            resolved: Any = OmegaConf.to_container(job, resolve=not self.saved, throw_on_missing=True)
        except OmegaConfBaseException as error:
            raise _unresolved(error) from error
        return resolved

    def launch_config(
        self, overrides: list[str], sweeping: bool = False, job: dict | None = None
    ) -> DictConfig:
        """Hydra's own settings, which may refer to the `job`'s. They never come from a saved run."""
        ours = [f"hydra.{kind}.dir='{new_folder()}'" for kind in ("run", "sweep")]
        ours += [
            "hydra.output_subdir=null",
            "hydra/job_logging=none",
            "hydra/hydra_logging=none",
            "hydra.job.name=idsbench",
        ]
        mode = RunMode.MULTIRUN if sweeping else RunMode.RUN
        launch = self.load(None, replaced(ours, list(filter(is_hydras, overrides))), mode)
        with open_dict(launch):
            launch.update(job or {})
        try:
            _ = launch.hydra.run.dir, launch.hydra.sweep.dir
        except OmegaConfBaseException as error:
            raise _unresolved(error) from error
        return launch

    @hydra_version()
    def one_run(
        self, words: Sequence[str], has_model: bool = False, has_data: bool = False
    ) -> tuple[dict, Path]:
        """A run's config and folder, from overrides as typed. Python may supply the model and the data."""
        if not all(isinstance(word, str) for word in words):
            raise UserError('Give each override as a string of its own: run("model=gru", "seed=1").')
        overrides = [tolerant(word, sweeping=False) for word in words]
        keys = list(map(key_of, overrides))
        if "study" in keys:
            raise UserError(
                "A study is a sweep. Run it with `idsbench run -m`, and read it with load_results."
            )
        if has_data and "dataset" not in keys and not self.saved:
            overrides.insert(0, "dataset=file")
        if has_model:
            if "model" in keys or self.saved:
                raise UserError("The model is given twice: as model=, and by an override or a saved config.")
            # Its keys are in no file, so each is added.
            added = (
                f"++{word.lstrip('+')}" if key_of(word).startswith("model.") else word for word in overrides
            )
            overrides = ["~model", *added]
        config = self.config(overrides)
        return config, Path(self.launch_config(overrides, job=config).hydra.run.dir).expanduser()

    def as_yaml(self, overrides: list[str], which: str) -> str:
        """`which` is `job`, `hydra` or `all`."""
        job = {} if which == "hydra" else self.config(overrides)
        return OmegaConf.to_yaml({**({} if which == "job" else self.launch_config(overrides)), **job})

    def count(self, overrides: list[str], most: int) -> int:
        """How many combinations there are, counting no axis beyond `most`."""
        axes = OverridesParser.create(self.loader).parse_overrides(overrides)
        sweeps = (axis.sweep_iterator() for axis in axes if axis.is_discrete_sweep())
        return math.prod(sum(1 for _ in itertools.islice(values, most + 1)) for values in sweeps)

    def combinations(self, overrides: list[str]) -> list[list[str]]:
        parsed = OverridesParser.create(self.loader).parse_overrides(overrides)
        try:
            return [list(job) for job in BasicSweeper.split_arguments(parsed, None)[0]]
        except HydraException as error:
            raise UserError(str(error)) from error


def replaced(overrides: list[str], stronger: list[str]) -> list[str]:
    keys = set(map(key_of, stronger))
    return [override for override in overrides if key_of(override) not in keys] + stronger
