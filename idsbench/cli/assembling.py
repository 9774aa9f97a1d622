"""From a resolved configuration to checked settings. This is the only place where `_target_` is followed."""

import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from idsbench.cli.describing import described
from idsbench.data.split import Protocol
from idsbench.devices import resolve_device
from idsbench.errors import UserError, describe
from idsbench.models.base import Classifier
from idsbench.optimizers.base import Optimizer
from idsbench.preprocessing.balancing import Balancer
from idsbench.preprocessing.settings import Preprocessing
from idsbench.result import Published
from idsbench.search.selection import Selector, SubsetSearch
from idsbench.search.tuning import Tuner
from idsbench.settings import Settings
from idsbench.validation import build, checked, checked_as, field_names

# config.yaml gives these to every option of a group. An option that has no use for one ignores it.
COMMON = {
    "model": {"units", "epochs", "patience", "batch_size", "visits", "max_rows", "space"},
    "selector": {
        "evaluations",
        "rows",
        "scorer",
        "max_features",
        "size_weight",
        "neighbours",
        "visits",
        "population",
    },
    "tuner": {"evaluations", "rows", "visits", "population"},
    "balancer": set[str](),
}
NOT_SETTINGS = {"budget", "published", "recipe", "study", "device"}


def _target(config: dict, group: str, *bases: type, own: Path | None) -> Any:
    """The class that an option names. Code outside idsbench is imported only with --config-dir."""
    module, _, name = str(config[group].get("_target_")).rpartition(".")
    for folder in (own, own.parent) if own else ():
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
    if not own and not module.startswith("idsbench."):
        raise UserError(
            f"{group}._target_ names code outside idsbench ({module}). To run it, give its --config-dir."
        )
    try:
        kind = getattr(import_module(module), name)
    except Exception as error:
        raise UserError(f"{group}._target_ {module}.{name} cannot be loaded: {describe(error)}") from error
    if not (isinstance(kind, type) and issubclass(kind, bases)):
        raise UserError(f"{group}._target_ must be a subclass of {bases[0].__module__}.{bases[0].__name__}.")
    return kind


def _part(kind: Any, config: dict, group: str, others: set[str] | None = None, **trusted: Any) -> Any:
    """Build from a group's keys, less those meant for `others`, plus the run's seed and device."""
    names = field_names(kind)
    values = {
        key: value
        for key, value in config[group].items()
        if key not in {"name", "_target_", *(others or ())} and (key in names or key not in COMMON[group])
    }
    return build(
        kind, {key: config[key] for key in ("seed", "device") if key in names} | values, group, **trusted
    )


def _search(kind: Any, config: dict, group: str, optimizer: Any, **trusted: Any) -> Any:
    """A selector or tuner around an optimiser; the group's keys are divided between the two."""
    inner = _part(optimizer, config, group, set(field_names(kind)))
    return _part(kind, config, group, set(field_names(optimizer)), optimizer=inner, **trusted)


def _tuner(config: dict, model: Classifier, own: Path | None) -> Tuner:
    space = checked(Tuner, "space", config["model"]["space"], "model")
    if not space:
        raise UserError(f"model={config['model']['name']} has no model.space to tune in.")
    for name, dimension in space.items():
        for value in dimension.choices or map(dimension.value, (0, 0.37, 1)):
            checked(type(model), name, value, "model.space")
    return _search(Tuner, config, "tuner", _target(config, "tuner", Optimizer, own=own), space=space)


def assemble(config: dict, own: Path | None = None) -> Settings:
    """Every key is checked here, before any work starts."""
    checked(Settings, "seed", config["seed"], "")
    if checked(SubsetSearch, "device", config["device"], "") == "cuda":
        resolve_device("cuda")
    checked_as(Published | None, config["published"], "published")
    preprocessing = build(Preprocessing, config["preprocessing"], "preprocessing")
    protocol = build(Protocol, config["protocol"], "protocol")
    model = _part(_target(config, "model", Classifier, own=own), config, "model")
    if preprocessing.window_as == "sequence" and preprocessing.window and "steps" in field_names(model):
        model = replace(model, steps=preprocessing.window)
    chosen = {group for group in COMMON if config[group]["name"] != "none"}
    balancer = selector = None
    if "balancer" in chosen:
        balancer = _part(_target(config, "balancer", Balancer, own=own), config, "balancer")
    if "selector" in chosen:
        kind = _target(config, "selector", Optimizer, Selector, own=own)
        judges = {"model": model, "balancer": balancer} if config["selector"]["scorer"] == "model" else {}
        selector = (
            _part(kind, config, "selector")
            if issubclass(kind, Selector)
            else _search(SubsetSearch, config, "selector", kind, **judges)
        )
    parts = {
        "dataset": described(config),
        "protocol": protocol,
        "preprocessing": preprocessing,
        "model": model,
        "balancer": balancer,
        "selector": selector,
        "tuner": _tuner(config, model, own) if "tuner" in chosen else None,
    }
    return build(
        Settings,
        {key: config[key] for key in config if key not in parts and key not in NOT_SETTINGS},
        "",
        **parts,
    )
