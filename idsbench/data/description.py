"""What a dataset's YAML file says. docs/data.md explains each key."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from idsbench.support.bounds import Count, Several


def _as_names(value: Any) -> Any:
    """One name or several. A label may look like a number or a boolean."""
    return [] if value is None else [str(item) for item in (value if isinstance(value, list) else [value])]


def _with_a_group(pattern: str) -> str:
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise ValueError(f"it is no regular expression: {error}") from None
    if not groups:
        raise ValueError("it needs a group in parentheses, around the part of the path to take")
    return pattern


InPath = Annotated[str, AfterValidator(_with_a_group)] | None
Renames = Annotated[dict[str, str], BeforeValidator(lambda value: {} if value is None else value)]
Names = Annotated[list[str], BeforeValidator(_as_names)]
DECIMAL_MARKS = {None: None, "point": ".", "comma": ","}


@dataclass(frozen=True, kw_only=True)
class Download:
    url: str
    sha256: str
    file: str


@dataclass(frozen=True, kw_only=True)
class Description:
    name: str = "file"
    task: Literal["binary", "multiclass"] = "binary"
    rows: Annotated[int, Field(ge=10)] | None = None
    rows_per_class: Annotated[int, Field(ge=3)] | None = None

    # Where the rows are.
    path: str | None = None
    test_path: str | None = None
    files: Names = field(default_factory=list)
    test_files: Names = field(default_factory=list)
    larger_file_trains: bool = False
    published_rows: dict[str, Count] = field(default_factory=dict)
    downloads: list[Download] = field(default_factory=list)
    obtain: str | None = None
    releases: dict[str, str] = field(default_factory=dict)
    simulated_flows: Annotated[Count, Field(ge=200, le=20_000_000)] | None = None

    # What the columns are.
    columns: Names = field(default_factory=list)
    decimal: Literal["point", "comma"] | None = None
    rename: Renames = field(default_factory=dict)
    features: Literal["all", "basic"] = "all"
    drop: Names = field(default_factory=list)
    keep: Names = field(default_factory=list)
    identifiers: Names = field(default_factory=list)
    leaks: Names = field(default_factory=list)
    group: Names = field(default_factory=list)
    group_in_path: InPath = None
    history: Several | None = None
    time: Names = field(default_factory=list)
    day_first: bool | None = None
    day_starts: Annotated[int, Field(ge=0, le=12)] | None = None

    # What the labels mean.
    label: Names = field(default_factory=list)
    benign: Names = field(default_factory=list)
    families: dict[str, Names] = field(default_factory=dict)
    unnamed_attacks: Names = field(default_factory=list)
    ignore: Names = field(default_factory=list)
    attack_in_path: InPath = None
    label_in_path: InPath = None
    rules: str | list[dict[str, Any]] | None = None

    note: str | None = None
