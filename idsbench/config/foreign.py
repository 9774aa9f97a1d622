"""Other libraries' estimators and modules: from a config's keys, or from Python back into a config."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate

from idsbench.config.classes import parameters
from idsbench.config.suggestions import did_you_mean
from idsbench.models.adapters import LOOP_KEYS, as_classifier, is_module
from idsbench.models.base import Classifier
from idsbench.models.estimator import WRAPPER_KEYS, Estimator
from idsbench.support.errors import UserError, describe, listed
from idsbench.support.estimators import blaming
from idsbench.support.fingerprints import fingerprint
from idsbench.support.targets import full_name, named_in, targets_in
from idsbench.support.validation import build, checked, field_names


def arguments(kind: type, node: dict, group: str, common: set[str], own: Path | None) -> dict[str, Any]:
    """The group's keys that are for the class, with each nested `_target_` built.

    Building runs code, so it is done only for what the user's own folder names, never on a saved run's word.
    """
    if unnamed := sorted(targets_in(node) - (named_in(own / group) if own else set())):
        raise UserError(f"{group} names {listed(unnamed)}, which no file in --config-dir's {group}/ does.")
    accepted, values = parameters(kind), {}
    for key, value in node.items():
        if key in ("name", "_target_", "space") or (key in common and (key not in accepted or value is None)):
            continue
        if key not in accepted:
            hint = did_you_mean(key, accepted) or f" It has {listed(accepted, 40)}."
            raise UserError(f"There is no key {group}.{key}: {kind.__name__} has no such parameter.{hint}")
        try:
            values[key] = (
                instantiate({"value": value}, _convert_="all")["value"] if targets_in(value) else value
            )
        except InstantiationException as error:
            raise UserError(f"{group}.{key} cannot be built: {describe(error.__cause__ or error)}") from error
    return values


def check_estimator(estimator: Any) -> None:
    """scikit-learn checks parameters only as it fits, which may be after a long search."""
    with blaming(estimator):
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()


def estimator(kind: type, config: dict, group: str, common: set[str], own: Path | None) -> Any:
    seed = {"seed": config["seed"]} if "seed" in parameters(kind) else {}
    with blaming(kind):
        made = kind(**seed | arguments(kind, config[group], group, common, own))
    check_estimator(made)
    return made


def foreign_model(kind: type, config: dict, common: set[str], own: Path | None) -> Classifier:
    node, shared = dict(config["model"]), {"seed": config["seed"]}
    if not is_module(kind):
        wrapper = {key: value for key in WRAPPER_KEYS if (value := node.pop(key, None)) is not None}
        made = estimator(kind, config | {"model": node}, "model", common, own)
        model = build(Estimator, shared, "model", estimator=made)
        return model.with_parameters(
            **{key: check_parameter(model, key, value, "model") for key, value in wrapper.items()}
        )
    from idsbench.models.module import Module, size_parameters

    given = arguments(kind, node, "model", common | set(LOOP_KEYS), own)
    size_parameters(kind, given)
    loop = {key: node[key] for key in LOOP_KEYS if key in node} | {"device": config["device"]}
    return build(Module, shared | loop, "model", module=kind, arguments=given)


def check_parameter(model: Classifier, name: str, value: Any, where: str) -> Any:
    """The value, if the model takes it for that key."""
    if not isinstance(model, Estimator) and not hasattr(model, "module"):
        return checked(type(model), name, value, where)
    try:
        model.parameter(name)
    except KeyError:
        raise UserError(f"There is no key {where}.{name}: the model has no such parameter.") from None
    if isinstance(model, Estimator):
        if model.keeps(name, value):
            checked(Estimator, name, value, where)
        check_estimator(model.with_parameters(**{name: value}).estimator)
    return value


def _as_config(value: Any) -> Any:
    """As far as YAML can say it. Anything else stands as its fingerprint, which tells it apart."""
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, list | tuple):
        return [_as_config(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _as_config(item) for key, item in value.items()}
    if hasattr(value, "get_params") and not isinstance(value, type):
        return {"_target_": full_name(type(value)), **_as_config(value.get_params(deep=False))}
    return f"{getattr(value, '__name__', type(value).__name__)} {fingerprint(value)[:8]}"


def with_model(config: dict, given: Any) -> tuple[dict, Classifier]:
    """For a model from Python: the config that records it, and the model with the overrides applied."""
    model, node = as_classifier(given, config["seed"]), dict(config["model"])
    name, space, is_wrapped = node.pop("name"), node.pop("space"), not isinstance(given, Classifier)
    if node["visits"] == config["budget"]["visits"] and not (is_wrapped and hasattr(model, "visits")):
        del node["visits"]
    changes = {
        key: check_parameter(model, key, value, "model") for key, value in node.items() if value is not None
    }
    model = model.with_parameters(**changes)
    if config["device"] != "auto" and "device" in field_names(model):
        model = replace(model, device=config["device"])  # type: ignore[call-arg]
    recorded = _as_config(model)
    del recorded["seed"]
    if isinstance(model, Estimator):
        recorded = recorded["estimator"] | {key: _as_config(model.parameter(key)) for key in WRAPPER_KEYS}
    elif (module := getattr(model, "module", None)) is not None:
        kind = module if isinstance(module, type) else type(module)
        loop = {key: recorded[key] for key in LOOP_KEYS}
        made = {} if module is kind else {"instance": fingerprint(repr(module))[:8]}
        recorded = {"_target_": full_name(kind), **loop, **recorded["arguments"], **made}
    name = name or recorded["_target_"].rpartition(".")[2]
    return config | {"model": {"name": name, **recorded, "space": space}}, model
