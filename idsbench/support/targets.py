"""The classes that config files name as `_target_`, and importing those of the user's own folder."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from idsbench.support.errors import UserError, describe


def is_ours(name: str) -> bool:
    """Of a module, or of something in one."""
    return name.partition(".")[0] == "idsbench"


def full_name(kind: Any) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def targets_in(tree: Any) -> set[str]:
    """At any depth of a config."""
    own = {str(tree["_target_"])} if isinstance(tree, dict) and "_target_" in tree else set()
    children = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else []
    return own.union(*map(targets_in, children))


def named_in(folder: Path) -> set[str]:
    """What the YAML files in and below a folder name."""
    names: set[str] = set()
    for path in folder.rglob("*.yaml"):
        with suppress(yaml.YAMLError):  # It is reported if it is ever chosen.
            names |= targets_in(yaml.safe_load(path.read_bytes()))
    return names


def load_target(name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    try:
        return getattr(importlib.import_module(module), attribute)
    except Exception as error:
        raise UserError(f"_target_ {name} cannot be loaded: {describe(error)}") from error


def _lies_in(name: str, folders: list[Path]) -> bool:
    """Whether a loaded module was found at the top of one of the folders, not in an environment below it."""
    module = sys.modules.get(name.partition(".")[0])
    spec = getattr(module, "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return not is_ours(name) and any(place and Path(place).parent in folders for place in places)


@contextmanager
def importing_from(folder: Path | None) -> Iterator[None]:
    """Make the modules in and beside a config folder importable inside the block.

    They are forgotten afterwards, so that a notebook's next run sees an edit, or another folder's module of
    the same name.
    """
    if folder and not folder.is_dir():
        raise UserError(f"--config-dir {folder} is not a folder.")
    folders = [folder.resolve(), folder.resolve().parent] if folder else []
    added, loaded = [str(path) for path in folders if str(path) not in sys.path], set(sys.modules)
    # Python's own cache misses an edit of the same length within the same second.
    wrote_cache, sys.dont_write_bytecode = sys.dont_write_bytecode, sys.dont_write_bytecode or bool(added)
    sys.path += added
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for name in [name for name in set(sys.modules) - loaded if added and _lies_in(name, folders)]:
            del sys.modules[name]
        sys.path[:] = [path for path in sys.path if path not in added]
        sys.dont_write_bytecode = wrote_cache
