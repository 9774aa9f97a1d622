"""Build a dataclass from outside values, checking each against its annotation."""

from dataclasses import fields
from functools import cache
from typing import Any, TypeVar, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from idsbench.support.errors import UserError, listed

Built = TypeVar("Built")


@cache
def _annotations(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


@cache
def _adapter(annotation: Any) -> TypeAdapter:
    return TypeAdapter(
        annotation,
        config=ConfigDict(extra="forbid", coerce_numbers_to_str=True, arbitrary_types_allowed=True),
    )


def field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def checked(kind: type, name: str, value: Any, where: str) -> Any:
    key = f"{where}.{name}".lstrip(".")
    if name not in field_names(kind):
        raise UserError(f"There is no key {key}. Here the keys are {listed(field_names(kind), 40)}.")
    return checked_as(_annotations(kind)[name], value, key)


def checked_as(annotation: Any, value: Any, key: str) -> Any:
    try:
        return _adapter(annotation).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        message = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise UserError(
            f"{'.'.join(map(str, [key, *first['loc']]))}={first['input']!r} is not valid: {message}."
        ) from None


def build(kind: type[Built], values: dict[str, Any], where: str, **trusted: Any) -> Built:
    """`where` is the config node that the values came from, for messages."""
    return kind(**{name: checked(kind, name, value, where) for name, value in values.items()}, **trusted)
