"""Which extractor wrote a table, and the role of each of its columns. `extractors.yaml` has the facts."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.resources import files

import yaml

FACTS = yaml.safe_load(files("idsbench.readers").joinpath("extractors.yaml").read_text())
PATTERNS = {
    role: re.compile(re.sub(r"<(\w+)>", lambda part: FACTS["parts"][part[1]], pattern))
    for role, pattern in FACTS["patterns"].items()
}
# The roles that an EVE alert has a field for. Any other identifier has the role `other`.
FIELDS = ("timestamp", "src_ip", "src_port", "dest_ip", "dest_port", "proto")


@lru_cache(maxsize=2**15)
def letters_of(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@lru_cache(maxsize=2**15)
def usual_role(name: str) -> str | None:
    return next((role for role, pattern in PATTERNS.items() if pattern.fullmatch(letters_of(name))), None)


@dataclass(frozen=True, kw_only=True)
class Basic:
    """The columns that hold the basic counters."""

    duration: str
    seconds: float
    wraps_at: int | None = None
    src_packets: str
    dst_packets: str
    src_ip_bytes: str
    dst_ip_bytes: str
    src_payload: str | None = None


@dataclass(frozen=True, kw_only=True)
class Extractor:
    name: str = ""  # Empty where none is known.
    signs: list[str] = field(default_factory=list)
    spelt: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    identifiers: list[str] = field(default_factory=list)
    label: list[str] = field(default_factory=list)
    optional: list[str] = field(default_factory=list)
    basic: Basic | None = None
    no_basic: str = "its columns are not known to be those counters. dataset.rename can give them their names"

    @cached_property
    def _roles(self) -> dict[str, str]:
        others = dict.fromkeys(map(letters_of, self.identifiers), "other")
        return others | {letters_of(name): role for role, name in self.fields.items()}

    def role_of(self, name: str) -> str | None:
        """One of `FIELDS`, `other`, or None. Only the protocol has a role and is a feature too."""
        return self._roles.get(letters_of(name)) or usual_role(name)


EXTRACTORS = [
    Extractor(**facts | {"basic": facts.get("basic") and Basic(**facts["basic"])})
    for facts in FACTS["extractors"]
]


def extractor_of(names: Collection[str]) -> Extractor:
    present = set(map(letters_of, names))
    for extractor in EXTRACTORS:
        if present.issuperset(map(letters_of, extractor.signs)) and (
            not extractor.spelt or extractor.spelt in names
        ):
            return extractor
    return Extractor()


def different_extractors(*names: str) -> str:
    return (
        f"CAUTION: these flows come from different extractors ({'; '.join(names)}). Their columns are "
        "matched by meaning, but each extractor ends flows and counts in its own way, so the values differ."
    )
