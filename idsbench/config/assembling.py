"""From a resolved configuration to checked settings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from idsbench.config.classes import option_class
from idsbench.config.describing import COMMON, described, part, protocol_of
from idsbench.config.foreign import check_parameter, estimator, foreign_model
from idsbench.models.adapters import is_module
from idsbench.models.base import Classifier
from idsbench.optimizers.base import Optimizer
from idsbench.pipeline.result import Published
from idsbench.pipeline.settings import Settings
from idsbench.pipeline.stress import Stress
from idsbench.preprocessing.balancing import Balancer, Sampler
from idsbench.preprocessing.settings import Preprocessing
from idsbench.search.estimator_selector import EstimatorSelector
from idsbench.search.selection import Selector, SubsetSearch
from idsbench.search.tuning import Tuner
from idsbench.support.bounds import Device
from idsbench.support.errors import UserError
from idsbench.support.targets import full_name
from idsbench.support.validation import build, checked, checked_as, field_names

NOT_SETTINGS = {"budget", "published", "recipe", "study", "device", "target"}


def _unfit(group: str, kind: type, *bases: type, other: str = "") -> UserError:
    wanted = " or ".join(map(full_name, bases))
    return UserError(f"{group}._target_ must be a subclass of {wanted}{other}, which {kind.__name__} is not.")


def _model(config: dict, own: Path | None) -> Classifier:
    kind = option_class(config["model"], "model", own)
    if issubclass(kind, Classifier):
        return part(kind, config, "model")
    if is_module(kind) or (hasattr(kind, "fit") and hasattr(kind, "predict")):
        return foreign_model(kind, config, COMMON["model"], own)
    raise _unfit("model", kind, Classifier, other=", a class with fit and predict, or a torch.nn.Module")


def _balancer(config: dict, own: Path | None) -> Balancer:
    kind = option_class(config["balancer"], "balancer", own)
    if issubclass(kind, Balancer):
        return part(kind, config, "balancer")
    if hasattr(kind, "fit_resample"):
        return Sampler(estimator=estimator(kind, config, "balancer", set(), own), seed=config["seed"])
    raise _unfit("balancer", kind, Balancer, other=", or a class with fit_resample")


def _search(kind: Any, config: dict, group: str, optimizer: Any, **trusted: Any) -> Any:
    """A selector or tuner around an optimiser; the group's keys are divided between the two."""
    inner = part(optimizer, config, group, set(field_names(kind)))
    return part(kind, config, group, set(field_names(optimizer)), optimizer=inner, **trusted)


def _selector(config: dict, model: Classifier, balancer: Balancer | None, own: Path | None) -> Selector:
    kind = option_class(config["selector"], "selector", own)
    if issubclass(kind, Selector):
        return part(kind, config, "selector")
    if issubclass(kind, Optimizer):
        judges = {"model": model, "balancer": balancer} if config["selector"]["scorer"] == "model" else {}
        return _search(SubsetSearch, config, "selector", kind, **judges)
    if hasattr(kind, "get_support"):
        made = estimator(kind, config, "selector", COMMON["selector"], own)
        values = {key: config["selector"][key] for key in ("rows", "keep_classes")}
        return build(EstimatorSelector, values | {"seed": config["seed"]}, "selector", estimator=made)
    raise _unfit("selector", kind, Optimizer, Selector, other=", or a class with get_support")


def _tuner(config: dict, model: Classifier, own: Path | None) -> Tuner:
    space = checked(Tuner, "space", config["model"]["space"], "model")
    if not space:
        raise UserError(f"model={config['model']['name']} has no model.space to tune in.")
    for name, dimension in space.items():
        for value in dimension.choices or map(dimension.value, (0, 0.37, 1)):
            check_parameter(model, name, value, "model.space")
    if not issubclass(kind := option_class(config["tuner"], "tuner", own), Optimizer):
        raise _unfit("tuner", kind, Optimizer)
    return _search(Tuner, config, "tuner", kind, space=space)


def assemble(
    config: dict, own: Path | None = None, model: Classifier | None = None, data: pd.DataFrame | None = None
) -> Settings:
    """Every key is checked here, before any work starts. `model` and `data` come from Python."""
    checked(Settings, "seed", config["seed"], "")
    checked_as(Device, config["device"], "device")
    checked_as(Published | None, config["published"], "published")
    if data is not None and not isinstance(data, pd.DataFrame):
        raise UserError("data= takes a pandas data frame. For a file, use dataset=file dataset.path=FILE.")
    preprocessing = build(Preprocessing, config["preprocessing"], "preprocessing")
    model = _model(config, own) if model is None else model
    if preprocessing.window_as == "sequence" and preprocessing.window and "steps" in field_names(model):
        model = replace(model, steps=preprocessing.window)  # type: ignore[call-arg]
    chosen = {group for group in COMMON if config[group]["name"] != "none"}
    balancer = _balancer(config, own) if "balancer" in chosen else None
    parts = {
        "dataset": described(config),
        "data": data,
        "stress": build(Stress, config.get("stress", {}), "stress"),
        "protocol": protocol_of(config, own),
        "preprocessing": preprocessing,
        "model": model,
        "balancer": balancer,
        "selector": _selector(config, model, balancer, own) if "selector" in chosen else None,
        "tuner": _tuner(config, model, own) if "tuner" in chosen else None,
    }
    rest = {key: config[key] for key in config if key not in parts and key not in NOT_SETTINGS}
    settings = build(Settings, rest, "", **parts)
    if settings.balances_first and settings.stress != Stress():
        raise UserError(
            "A stress check needs real test rows, which protocol.paper_balances_first does not give."
        )
    return settings
