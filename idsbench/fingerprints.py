"""Short, stable names for settings, data and code. Jobs, shared stages and reports all use them."""

import ast
import hashlib
import json
import sys
import sysconfig
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

import numpy as np

PACKAGE = Path(__file__).parent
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


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "idsbench"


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
            if not spec or _is_ours(name) or (path and any(map(path.is_relative_to, INSTALLED))):
                return None
        return path if path and path.suffix == ".py" else None
    return None


def _compiled(code: Any) -> Any:
    """A function's code as JSON values, without its file's name and line numbers."""
    if hasattr(code, "co_code"):
        return [code.co_code.hex(), code.co_names, [_compiled(constant) for constant in code.co_consts]]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else repr(code)


@cache
def code_of(kind: type) -> str:
    """Of a class from outside idsbench: its file, its bases' files, and the user's files that they import.

    It is cached, since Python too goes on with the code that it first loaded. A class from a notebook has no
    file, so its methods stand in.
    """
    parts: list[Any] = []
    modules: list[str] = []
    for base in (base for base in kind.__mro__ if not _is_ours(base.__module__)):
        file = getattr(sys.modules.get(base.__module__), "__file__", None)
        if _local_source(base.__module__):
            modules.append(base.__module__)
        elif file and Path(file).is_file():
            library = sys.modules[base.__module__.partition(".")[0]]
            parts.append([_digest(Path(file).read_bytes()), str(getattr(library, "__version__", ""))])
        else:
            parts += [_compiled(item.__code__) for item in vars(base).values() if hasattr(item, "__code__")]
    sources: dict[str, str] = {}
    for module in modules:
        if module not in sources and (path := _local_source(module)):
            sources[module] = _digest(source := path.read_bytes())
            package = module if path.stem == "__init__" else module.rpartition(".")[0]
            with suppress(SyntaxError):
                modules += _imported_names(source, package)
    return fingerprint([parts, sources])


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return _digest(value.tobytes())
    kind: Any = type(value)
    settings = {name: item for name, item in vars(value).items() if not name.endswith("_")}
    return [
        kind.__module__,
        kind.__qualname__,
        settings,
        *([] if _is_ours(kind.__module__) else [code_of(kind)]),
    ]


def fingerprint(value: Any) -> str:
    """Of JSON values, arrays and dataclasses, nested in any way. That of a user's object covers its code."""
    return _digest(json.dumps(value, sort_keys=True, default=_plain).encode())[:20]


def users_code(value: Any) -> str | None:
    """Of the code of all objects in the value whose classes are not ours; None if there are none."""
    found = set()

    def note(item: Any) -> Any:
        kind: Any = type(item)
        if kind is not np.ndarray and not _is_ours(kind.__module__):
            found.add(code_of(kind))
        return _plain(item)

    json.dumps(value, default=note)
    return fingerprint(sorted(found))[:8] if found else None
