"""The classes behind a config's groups, and their defaults. Only here is a `_target_` followed."""

import inspect
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from idsbench.support.catalogue import options
from idsbench.support.errors import UserError
from idsbench.support.targets import full_name, is_ours, load_target, targets_in

# A YAML file lists a key with this value to take the default of the option's class, which is written once.
DEFAULT = "_default_"
HOLDOUT = "idsbench.protocols.holdout.Holdout"
# Classes that take a group's keys beside the option's own, or in its place.
SHARING = {
    "dataset": "idsbench.data.description.Description",
    "preprocessing": "idsbench.preprocessing.settings.Preprocessing",
    "selector": "idsbench.search.selection.SubsetSearch",
    "tuner": "idsbench.search.tuning.Tuner",
}


def option_class(node: Any, group: str, own: Path | None) -> Any:
    """Code outside idsbench is imported only with --config-dir."""
    if not (name := node.get("_target_")):
        raise UserError(f"{group}={node['name']} names no class. Add `_target_: module.Class` to its file.")
    if not own and not is_ours(str(name)):
        raise UserError(
            f"{group}._target_ names code outside idsbench ({name}). To run it, give its --config-dir."
        )
    if not isinstance(kind := load_target(str(name)), type):
        raise UserError(f"{group}._target_ must name a class, which {name} is not.")
    return kind


def protocol_target(name: str) -> str:
    """For a protocol that names no class: one saved by version 0.2, or a user's that only sets sizes."""
    if path := options("protocol").get(name):
        return targets_in(OmegaConf.to_container(OmegaConf.load(path))).pop()
    return HOLDOUT


def parameters(kind: Any) -> dict[str, Any]:
    """A class's parameters, with their defaults or `inspect.Parameter.empty`.

    One that takes `**kwargs`, as XGBoost's classes do, also has those of its base.
    """
    found: dict[str, Any] = {}
    for base in kind.__mro__[:-1]:
        if "__init__" in vars(base):
            listed = list(inspect.signature(base.__init__).parameters.values())[1:]
            plain = (each for each in listed if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
            found = {each.name: each.default for each in plain} | found
            if not any(each.kind == each.VAR_KEYWORD for each in listed):
                break
    return found


def group_parameters(node: Any, group: str, own: Path | None) -> dict[str, Any]:
    """Of all the classes that take the group's keys. The option's own defaults come first."""
    found = parameters(load_target(SHARING[group])) if group in SHARING else {}
    if not node.get("_target_"):
        return found
    kind = option_class(node, group, own)
    if group == "selector" and hasattr(kind, "get_support"):  # No optimiser, so `SubsetSearch` has no say.
        found = parameters(load_target("idsbench.search.selection.Selector"))
    if any(full_name(base) == "torch.nn.modules.module.Module" for base in kind.__mro__):
        from idsbench.models.adapters import LOOP_KEYS
        from idsbench.models.module import Module

        found = {key: value for key, value in parameters(Module).items() if key in LOOP_KEYS}
    return found | parameters(kind)


def fill_defaults(job: DictConfig, group: str, own: Path | None) -> None:
    """A common key that the option has no use for becomes null."""
    written: Any = OmegaConf.to_container(job[group])
    if keys := [key for key, value in written.items() if value == DEFAULT]:
        defaults = group_parameters(job[group], group, own)
        for key in keys:
            value = defaults.get(key)
            job[group][key] = value if isinstance(value, bool | int | float | str) else None
