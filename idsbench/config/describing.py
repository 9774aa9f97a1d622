"""A config's dataset and protocol. They stand apart from `assembling`, so `idsbench data` loads no model."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from idsbench.config.classes import option_class
from idsbench.data.description import Description
from idsbench.support.errors import UserError
from idsbench.support.validation import build, field_names

if TYPE_CHECKING:
    from idsbench.protocols.base import Protocol

# config.yaml gives these to every option of a group. An option that has no use for one ignores it.
COMMON = {
    "protocol": {
        "paper_deduplicates",
        "paper_balances_first",
        "folds",
        "target",
        "local_rows",
        "local_choice",
    },
    "model": {
        "units",
        "epochs",
        "patience",
        "batch_size",
        "visits",
        "max_rows",
        "step_width",
        "bins",
        "rule",
        "class_weight",
        "offsets",
        "space",
    },
    "selector": {
        "objective",
        "keep_classes",
        "ranked_start",
        "evaluations",
        "rows",
        "scorer",
        "max_features",
        "size_weight",
        "neighbours",
        "visits",
        "population",
    },
    "tuner": {"objective", "evaluations", "rows", "visits", "population"},
    "balancer": set[str](),
}


def part(kind: Any, config: dict, group: str, others: set[str] | None = None, **trusted: Any) -> Any:
    """Build from a group's keys, less those meant for `others`, plus the run's seed and device."""
    names = field_names(kind)
    values = {
        key: value
        for key, value in config[group].items()
        if key not in {"name", "_target_", *(others or ())} and (key in names or key not in COMMON[group])
    }
    shared = {key: config[key] for key in ("seed", "device") if key in names}
    try:
        return build(kind, shared | values, group, **trusted)
    except TypeError as error:  # A required key is missing, an abstract method too, or it is no dataclass.
        raise UserError(f"{group}={config[group]['name']} cannot be built from its keys: {error}") from error


def described(config: dict) -> Description:
    return build(Description, config["dataset"], "dataset")


def protocol_of(config: dict, own: Path | None) -> "Protocol":
    from idsbench.protocols.base import Protocol

    kind = option_class(config["protocol"], "protocol", own)
    if not issubclass(kind, Protocol):
        raise UserError("protocol._target_ must be a subclass of idsbench.protocols.base.Protocol.")
    trusted: dict[str, Any] = {"name": config["protocol"]["name"]}
    if config.get("target") and "target_description" in field_names(kind):
        trusted["target_description"] = build(Description, config["target"], "target")
    return part(kind, config, "protocol", **trusted)
