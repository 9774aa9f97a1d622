"""Short, stable names for settings, data and code. Jobs, shared stages and reports all use them."""

import ast
import hashlib
import json
import re
import sys
import sysconfig
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from idsbench.support.targets import is_ours

PACKAGE = Path(__file__).parent.parent
# These only show results, so a change in them makes no run stale.
DISPLAY = {"cli", "reporting"}
INSTALLED = [Path(sysconfig.get_path(kind)).resolve() for kind in ("stdlib", "purelib", "platlib")]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def package_code() -> str:
    """Of idsbench's own source, which users of a checkout may edit."""
    paths = [path for path in sorted(PACKAGE.rglob("*.py")) if path.parent.name not in DISPLAY]
    return _digest(b"".join(path.read_bytes() for path in paths))[:8]


def _imported_names(source: bytes, package: str) -> list[str]:
    """Each name that an import statement anywhere in the source could mean as a module."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return names


def _local_source(module: str) -> Path | None:
    """A module's file, unless it is ours, Python's or an installed library's."""
    with suppress(ImportError, ValueError, AttributeError):
        for name in (module.partition(".")[0], module):  # Looking inside a package would import it.
            spec = find_spec(name)
            path = Path(spec.origin).resolve() if spec and spec.origin and spec.has_location else None
            if not spec or is_ours(name) or (path and any(map(path.is_relative_to, INSTALLED))):
                return None
        return path if path and path.suffix == ".py" else None
    return None


def _compiled(code: Any) -> Any:
    """A function's code as JSON values, without its file's name and line numbers."""
    if hasattr(code, "co_code"):
        return [code.co_code.hex(), code.co_names, [_compiled(constant) for constant in code.co_consts]]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else repr(code)


@cache
def code_of(kind: Any) -> str:
    """Of a user's class or function: its file, its bases' files, and the user's files that they import.

    It is cached, since Python too goes on with the code that it first loaded. A class from a notebook has no
    file, so its methods stand in.
    """
    parts: list[Any] = []
    modules: list[str] = []
    for base in (base for base in getattr(kind, "__mro__", [kind]) if not is_ours(base.__module__)):
        file = getattr(sys.modules.get(base.__module__), "__file__", None)
        if _local_source(base.__module__):
            modules.append(base.__module__)
        elif file and Path(file).is_file():
            library = sys.modules[base.__module__.partition(".")[0]]
            parts.append([_digest(Path(file).read_bytes()), str(getattr(library, "__version__", ""))])
        else:
            parts += [
                _compiled(item.__code__) for item in (base, *vars(base).values()) if hasattr(item, "__code__")
            ]
    sources: dict[str, str] = {}
    for module in modules:
        if module not in sources and (path := _local_source(module)):
            sources[module] = _digest(source := path.read_bytes())
            package = module if path.stem == "__init__" else module.rpartition(".")[0]
            with suppress(SyntaxError):
                modules += _imported_names(source, package)
    return fingerprint([parts, sources])


def _plain(value: Any, foreign: list[Any]) -> Any:
    """A JSON value. Each class and function from outside idsbench that is met is added to `foreign`."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, dict):
        return {str(key): _plain(item, foreign) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, foreign) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return _digest(value.tobytes())
    if isinstance(value, partial):
        return _plain([value.func, value.args, value.keywords], foreign)
    is_code = isinstance(value, type | FunctionType)
    if not hasattr(value, "__dict__"):
        return re.sub(r" at 0x\w+", "", repr(value))
    kind: Any = value if is_code else type(value)
    state = {} if is_code else {name: item for name, item in vars(value).items() if not name.endswith("_")}
    described = [kind.__module__, kind.__qualname__, _plain(state, foreign)]
    if is_ours(kind.__module__):
        return described
    foreign.append(kind)
    return [*described, code_of(kind)]


def fingerprint(value: Any) -> str:
    """Of JSON values, arrays and objects, nested in any way. That of a user's object covers its code."""
    return _digest(json.dumps(_plain(value, []), sort_keys=True).encode())[:20]


def foreign_code(value: Any) -> list[Any]:
    """The classes and functions from outside idsbench that an unfitted object is made of."""
    foreign: list[Any] = []
    _plain(value, foreign)
    return foreign


def users_code(value: Any) -> str | None:
    """The fingerprint of `foreign_code`, if there is any."""
    codes = sorted(set(map(code_of, foreign_code(value))))
    return fingerprint(codes)[:8] if codes else None
