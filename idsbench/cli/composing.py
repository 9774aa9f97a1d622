"""From overrides to a plain, resolved configuration, through Hydra."""

import re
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

from idsbench.cli.catalogue import GROUPS, options
from idsbench.cli.overrides import key_of
from idsbench.errors import UserError, listed
from idsbench.runs.folder import new_folder


def _unresolved(error: OmegaConfBaseException) -> UserError:
    return UserError(f"{error.full_key}: {str(error).splitlines()[0]}")


def is_hydras(override: str) -> bool:
    return key_of(override).startswith(("hydra.", "hydra/"))


@dataclass(frozen=True)
class Composer:
    own: Path | None = None  # --config-dir
    saved: Path | None = None  # --config-path
    name: str = "config"
    _jobs: dict[tuple, DictConfig] = field(default_factory=dict)

    @cached_property
    def loader(self) -> ConfigLoaderImpl:
        version.setbase("1.3")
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
        node: Any = self.config([override for override in overrides if key_of(override) in GROUPS])
        path = []
        for part in key.split(".")[:-1]:
            if isinstance(node.get(part), dict):
                node = node[part]
                path.append(part)
        keys = [name for name in node if not name.startswith("_")]
        return UserError(
            f"There is no key {key}. The keys of {'.'.join(path) or 'a run'} are {listed(keys, 40)}."
        )

    def load(self, name: str | None, overrides: list[str], mode: RunMode = RunMode.RUN) -> DictConfig:
        try:
            return self.loader.load_configuration(name, overrides, mode, from_shell=False)
        except MissingConfigException as error:
            group, _, option = (error.missing_cfg_file or "").rpartition("/")
            if not error.options:
                raise UserError(str(error).partition("\n")[0]) from error
            raise UserError(
                f"There is no {group}={option}. The options are {listed(error.options, 40)}."
            ) from error
        except (HydraException, OmegaConfBaseException, YAMLError, ValueError) as error:
            message = str(error)
            unknown = re.match(r"Could not override '([^']*)'", message)
            if unknown and not is_hydras(unknown[1]) and unknown[1] not in GROUPS:
                raise self._unknown_key(unknown[1], overrides) from error
            if ambiguous := re.match(r"Ambiguous value for argument '(.*)'", message):
                message = f"{ambiguous[1]} has several values. Add -m for a sweep, or write a list as [a,b]."
            raise UserError(message.partition("\n\n")[0]) from error

    def _job(self, overrides: list[str]) -> DictConfig:
        """Not yet resolved. Each group's `name` is the option that was chosen."""
        composed = self.load(self.name, overrides)
        job = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
        for group in GROUPS[:-2]:
            if not OmegaConf.is_dict(job.get(group)):
                raise UserError(f"The configuration has no {group}.")
            job[group].name = job[group].name or composed.hydra.runtime.choices[group]
        return job

    def config(self, overrides: list[str]) -> dict:
        """The job's settings, without Hydra's own."""
        # Composing is slow, so jobs that differ only by seed are composed once, and resolved for each.
        seeds = [int(found[1]) for word in overrides if (found := re.fullmatch(r"seed=([0-9]+)", word))]
        rest = tuple(
            word for word in overrides if not (is_hydras(word) or (seeds and key_of(word) == "seed"))
        )
        try:
            key = (rest, bool(seeds))
            job = self._jobs[key] = self._jobs.get(key) or self._job(list(rest))
            if seeds:
                job.seed = seeds[-1]
            # A saved configuration is already resolved, and what looks like ${this} in it is text.
            resolved: Any = OmegaConf.to_container(job, resolve=not self.saved, throw_on_missing=True)
        except OmegaConfBaseException as error:
            raise _unresolved(error) from error
        return resolved

    def launch_config(self, overrides: list[str], mode: RunMode, job: dict | None = None) -> DictConfig:
        """Hydra's own settings, which may refer to the `job`'s. They never come from a saved run."""
        ours = [f"hydra.{kind}.dir='{new_folder()}'" for kind in ("run", "sweep")]
        ours += [
            "hydra.output_subdir=null",
            "hydra/job_logging=none",
            "hydra/hydra_logging=none",
            "hydra.job.name=idsbench",
        ]
        launch = self.load(None, replaced(ours, list(filter(is_hydras, overrides))), mode)
        with open_dict(launch):
            launch.update(job or {})
        try:
            _ = launch.hydra.run.dir, launch.hydra.sweep.dir
        except OmegaConfBaseException as error:
            raise _unresolved(error) from error
        return launch

    def combinations(self, overrides: list[str]) -> list[list[str]]:
        parsed = OverridesParser.create(self.loader).parse_overrides(overrides)
        try:
            return [list(job) for job in BasicSweeper.split_arguments(parsed, None)[0]]
        except HydraException as error:
            raise UserError(str(error)) from error


def replaced(overrides: list[str], stronger: list[str]) -> list[str]:
    keys = set(map(key_of, stronger))
    return [override for override in overrides if key_of(override) not in keys] + stronger
