"""`dataset.rules`: labels from a flow's addresses, ports, protocol and time, as captures get labelled."""

import ipaddress
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import yaml
from pydantic import AfterValidator

from idsbench.data.description import Description, Names
from idsbench.readers.blocks import Block
from idsbench.readers.cells import Column, as_numbers, as_text
from idsbench.readers.protocol_numbers import protocol_number
from idsbench.readers.times import read_times
from idsbench.support.errors import UserError, describe, listed
from idsbench.support.validation import build

RULE = "(rule)"  # The column of each flow's first matching rule; their number for none.


def _networks(words: list[str]) -> list[str]:
    return [str(ipaddress.ip_network(word.strip(), strict=False)) for word in words]


def _port_range(word: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,5})(?:\s*-\s*([0-9]{1,5}))?\s*", word)
    if not found or not int(found[1]) <= int(found[2] or found[1]) <= 65535:
        raise ValueError(f"{word!r} is neither a port nor a range such as 1-1023")
    return int(found[1]), int(found[2] or found[1])


def _ports(words: list[str]) -> list[str]:
    return ["{}-{}".format(*_port_range(word)) for word in words]


def _protocols(words: list[str]) -> list[str]:
    return list(map(protocol_number, words))


Networks = Annotated[Names, AfterValidator(_networks)]
Ports = Annotated[Names, AfterValidator(_ports)]
Time = (
    Annotated[datetime, AfterValidator(lambda time: time if time.tzinfo else time.replace(tzinfo=UTC))] | None
)


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A flow matches if it meets every condition, and a condition if it meets any of its values."""

    label: str
    src: Networks = field(default_factory=list)
    dst: Networks = field(default_factory=list)
    src_port: Ports = field(default_factory=list)
    dst_port: Ports = field(default_factory=list)
    proto: Annotated[Names, AfterValidator(_protocols)] = field(default_factory=list)
    start: Time = None
    end: Time = None


def rules_of(description: Description) -> list[Rule]:
    written: Any = description.rules
    if written is None:
        return []
    if isinstance(written, str):
        try:
            written = yaml.safe_load(Path(written).expanduser().read_bytes())
        except (OSError, ValueError, yaml.YAMLError) as error:
            raise UserError(f"dataset.rules cannot be read: {describe(error)}") from error
    if not (
        written and isinstance(written, list) and all(isinstance(r, dict) and "label" in r for r in written)
    ):
        raise UserError("dataset.rules must be a YAML list of rules, each with a label.")
    for number, rule in enumerate(written, 1):
        if empty := [key for key, value in rule.items() if value in (None, [], "")]:
            raise UserError(f"Rule {number} has no value for {listed(empty)}.")
    return [build(Rule, rule, f"rule {number}") for number, rule in enumerate(written, 1)]


def _by_word(column: Column, judge: Callable[[str], bool]) -> np.ndarray:
    text = as_text(column)
    return np.array([judge(word) for word in text.categories], bool)[text.codes]


def _in_networks(column: Column, written: list[str]) -> np.ndarray:
    networks = list(map(ipaddress.ip_network, written))

    def is_inside(word: str) -> bool:
        try:
            address = ipaddress.ip_address(int(word) if word.isdecimal() else word)
        except ValueError:  # A gap, a hardware address or a host's name.
            return False
        return any(address in network for network in networks)

    return _by_word(column, is_inside)


def _in_ports(column: Column, written: list[str]) -> np.ndarray:
    ports = as_numbers(column)[0]
    return np.any([(low <= ports) & (ports <= high) for low, high in map(_port_range, written)], axis=0)


def _in_protocols(column: Column, numbers: list[str]) -> np.ndarray:
    return _by_word(column, lambda word: protocol_number(word) in numbers)


CONDITIONS = {
    "src": ("src_ip", "source address", _in_networks),
    "dst": ("dest_ip", "destination address", _in_networks),
    "src_port": ("src_port", "source port", _in_ports),
    "dst_port": ("dest_port", "destination port", _in_ports),
    "proto": ("proto", "protocol", _in_protocols),
}


def _field(block: Block, role: str, meaning: str) -> Column:
    if (column := block.field(role)) is None:
        raise UserError(
            f"A rule needs each flow's {meaning}, and {block.source} has no such column. See dataset.rename."
        )
    return column


def _times(block: Block, description: Description) -> pd.Series:
    text = as_text(_field(block, "timestamp", "time")).remove_unused_categories()
    times = read_times(
        pd.Series(text.categories, dtype="str"), description.day_first, description.day_starts or 0
    )
    if times.isna().any():
        raise UserError(
            f"A rule needs each flow's time, but {block.source} has {text.categories[times.isna()][0]!r}, "
            "which is no whole time or could have its day and month either way round (dataset.day_first)."
        )
    return times.take(text.codes)


def with_rule_numbers(block: Block, rules: list[Rule], description: Description) -> Block:
    numbers = np.full(block.rows, len(rules), np.float32)
    times = _times(block, description) if any(rule.start or rule.end for rule in rules) else pd.Series()
    for number, rule in enumerate(rules):
        matching = numbers == len(rules)
        for key, (role, meaning, meets) in CONDITIONS.items():
            if values := getattr(rule, key):
                matching &= meets(_field(block, role, meaning), values)
        matching &= (times >= rule.start).to_numpy() if rule.start else True
        matching &= (times <= rule.end).to_numpy() if rule.end else True
        numbers[matching] = number
    return replace(block, names=block.names | {RULE: RULE}, columns=block.columns | {RULE: numbers})
