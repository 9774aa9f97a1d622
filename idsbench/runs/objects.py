"""Fitted objects as a JSON tree plus plain arrays, and back. Only our classes and trusted ones are built."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from idsbench.runs.foreign import Untrusted, pack, unpack
from idsbench.support.catalogue import PACKAGED
from idsbench.support.targets import full_name, is_ours, load_target, named_in
from idsbench.support.validation import build

# Beside the models that `conf/model` names. One of ours is saved without its module, so that it can move.
PARTS = {
    "data.description": "Description Download",
    "detection.alarms": "Alarms",
    "detection.detector": "Detector",
    "detection.novelty": "Novelty",
    "detection.profile": "Profile",
    "models.estimator": "Estimator",
    "models.module": "Module",
    "preprocessing.encoder": "Encoder Feature",
    "preprocessing.scaling": "Scale",
    "preprocessing.window": "Window",
    "protocols.split": "Fold Split",
}


@cache
def _our_classes() -> dict[str, str]:
    parts = [f"idsbench.{module}.{name}" for module, names in PARTS.items() for name in names.split()]
    return {
        name.rpartition(".")[2]: name for name in [*filter(is_ours, named_in(PACKAGED / "model")), *parts]
    }


def _state(value: Any) -> list[str]:
    """What fitting has set. Our own models mark it with a last underscore; a user's need not."""
    kind, parameters = type(value), {field.name for field in fields(value)}
    return [
        name
        for name in vars(value)
        if name not in parameters
        and not isinstance(getattr(kind, name, None), cached_property)
        and (not is_ours(kind.__module__) or (name.endswith("_") and not name.startswith("_")))
    ]


def flatten(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """A JSON value. Arrays are added to `arrays`, and named in their place."""

    def stored(array: np.ndarray) -> str:
        arrays[str(len(arrays))] = np.ascontiguousarray(array)
        return str(len(arrays) - 1)

    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return {"array": stored(value)}
    if type(value) in (list, tuple):
        items = [flatten(item, arrays) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if type(value) is dict and all(isinstance(key, str) for key in value):
        return {"map": {key: flatten(item, arrays) for key, item in value.items()}}
    if isinstance(value, type):
        return {"type": full_name(value)}
    if not (is_dataclass(value) and any(is_ours(base.__module__) for base in type(value).__mro__)):
        return {"skops": stored(pack(value))}
    kind = type(value)
    names = [field.name for field in fields(value)] + _state(value)
    is_listed = _our_classes().get(kind.__name__) == full_name(kind)
    # A detector trained on a GPU has to score on any machine.
    return {"class": kind.__name__ if is_listed else full_name(kind)} | {
        name: flatten(getattr(value, name), arrays) for name in names if name != "device"
    }


def _trusted_class(name: str, trusted: Sequence[Any]) -> Any:
    if name in _our_classes():
        return load_target(_our_classes()[name])
    for kind in trusted:
        if full_name(kind) == name:
            return kind
    raise Untrusted([name])


def rebuild(
    tree: Any, arrays: dict[str, np.ndarray], trusted: Sequence[Any] = (), device: str = "cpu"
) -> Any:
    """`trusted` holds the classes that the user supplied. Nothing is imported on the tree's word."""
    if isinstance(tree, list):
        return [rebuild(item, arrays, trusted, device) for item in tree]
    if not isinstance(tree, dict):
        return tree
    if "class" not in tree:
        ((form, content),) = tree.items()
        return {
            "array": lambda: arrays[content],
            "tuple": lambda: tuple(rebuild(content, arrays, trusted, device)),
            "map": lambda: {key: rebuild(item, arrays, trusted, device) for key, item in content.items()},
            "type": lambda: _trusted_class(content, trusted),
            "skops": lambda: unpack(arrays[content], list(trusted)),
        }[form]()
    kind = _trusted_class(tree["class"], trusted)
    state = {name: rebuild(item, arrays, trusted, device) for name, item in tree.items() if name != "class"}
    values = {field.name: state.pop(field.name) for field in fields(kind) if field.name in state}
    values |= {field.name: device for field in fields(kind) if field.name == "device"}
    built = build(kind, values, tree["class"]) if state else kind(**values)
    vars(built).update(state)
    return built
