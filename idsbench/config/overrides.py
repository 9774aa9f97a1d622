"""Overrides as people type them, in the form that Hydra's grammar accepts."""

from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException

from idsbench.support.errors import UserError

PATH_KEYS = (
    "dataset.path",
    "dataset.test_path",
    "target.path",
    "dataset.label_in_path",
    "hydra.run.dir",
    "hydra.sweep.dir",
)


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def _quoted(text: str) -> str:
    return QuotedString(text.strip(), Quote.single).with_quotes()


def _parses(override: str) -> bool:
    try:
        OverridesParser.create().parse_overrides([override])
    except HydraException:
        return False
    return True


def tolerant(override: str, sweeping: bool) -> str:
    """Quote paths and names with spaces, commas or accents."""
    key, equals, value = override.partition("=")
    if not equals and not key.startswith("~"):
        raise UserError(f"{override!r} is no override. Write KEY=VALUE, such as model=gru.")
    is_path = key_of(override) in PATH_KEYS and value not in ("", "null") and value[0] not in "'\""
    if not is_path and _parses(override):
        return override
    if not is_path and value.startswith("[") and value.endswith("]"):
        value = "[" + ",".join(map(_quoted, value[1:-1].split(","))) + "]"
    elif sweeping and not key.startswith("hydra.") and not Path(value).expanduser().exists():
        value = ",".join(map(_quoted, value.split(",")))
    else:
        value = _quoted(value)
    if not _parses(f"{key}={value}"):
        raise UserError(f"The override {override!r} cannot be read. Write KEY=VALUE, such as model=gru.")
    return f"{key}={value}"
