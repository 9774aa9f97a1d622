"""When two spellings name the same column or label."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from idsbench.readers.extractors import FACTS, letters_of

ALIASES = {letters_of(name): first for first, others in FACTS["aliases"].items() for name in (first, *others)}


@lru_cache(maxsize=2**15)
def column_key(name: str) -> str:
    """Equal for names that differ in case, spaces or underscores, or by the version of their extractor."""
    name = normalize("NFKC", name)
    return re.sub(r"[\s_\ufeff]+", " ", ALIASES.get(letters_of(name), name)).strip().casefold()


def words_of(name: str) -> list[str]:
    """In lower case. `attackID`, `attack_id` and `Attack ID` have the same two."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", normalize("NFKC", name))
    return re.findall(r"[^\W_]+", spaced.casefold())


def is_named(column: str, names: Iterable[str]) -> bool:
    return column_key(column) in map(column_key, names)


def label_key(label: str) -> str:
    """CICIDS2017 writes a dash as 0x96 or U+FFFD, KDD'99 ends labels with a dot, and 1.0 is 1."""
    label = re.sub(r"^(-?\d+)[.,]0+$", r"\1", label.strip()).removesuffix(".").replace("ï¿½", "-")
    return re.sub(r"(?<=\S)[\s_\-–—\x96\ufffd]+(?=\S)", " ", normalize("NFKC", label)).casefold()


def distinct_names(names: Iterable[str]) -> list[str]:
    """Trimmed column names. Blank and repeated ones are named as pandas names them."""
    taken: dict[str, str] = {}
    for position, written in enumerate(names):
        stem = name = written.strip() or f"Unnamed: {position}"
        repeat = 0
        while column_key(name) in taken:
            repeat += 1
            name = f"{stem}.{repeat}"
        taken[column_key(name)] = name
    return list(taken.values())
