"""A flow's time, addresses, ports and protocol, each with the one type that Suricata's schema gives it."""

import base64
import hashlib
import ipaddress
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from idsbench.detection.detector import Detector
from idsbench.readers.blocks import Block
from idsbench.readers.cells import as_numbers, as_text
from idsbench.readers.protocol_numbers import PROTOCOLS, SPELLINGS, protocol_number
from idsbench.readers.times import read_times

WITH_PORTS, ICMP = (6, 17, 132), (1, 58)


@lru_cache(maxsize=2**16)
def _address(word: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        # A small number is a host's index or a placeholder, and no address.
        is_number = word.isdecimal() and 2**24 <= int(word) < 2**32
        return ipaddress.ip_address(int(word) if is_number else word.partition("%")[0])
    return None


def _protocol(word: str) -> str:
    number = SPELLINGS.get(word.lower().removesuffix(".0"), [""])[0]
    return PROTOCOLS[number][0] if number else word.upper()


def _each(text: pd.Categorical, convert: Callable[[str], Any]) -> list:
    return np.array([word and convert(word) for word in text.categories], object)[text.codes].tolist()


def flow_fields(detector: Detector, block: Block, rows: np.ndarray) -> dict[str, list]:
    """For the given rows; None or empty where one has no valid value.

    `seconds` is the time since 1970. What is no time or address stands as written in `flow_time`, `src` and
    `dest`.
    """
    fields: dict[str, list] = {}

    def text_of(role: str) -> pd.Categorical:
        column = block.field(role)
        return as_text(
            np.full(len(rows), np.nan) if column is None else column[rows]
        ).remove_unused_categories()

    # The training files' way to write the date says nothing about another extractor's.
    known, written = detector.description, text_of("timestamp")
    clock = (known.day_first, known.day_starts or 0) if block.extractor == detector.extractor else (None, 0)
    times = read_times(pd.Series(written.categories, dtype="str"), *clock).take(written.codes)
    moments = times.dt.tz_localize(None).to_numpy("datetime64[us]")
    fields["timestamp"] = [
        None if at == "NaT" else at + "+0000" for at in np.datetime_as_string(moments).tolist()
    ]
    fields["seconds"] = ((moments - np.datetime64(0, "us")) / np.timedelta64(1, "s")).tolist()
    fields["flow_time"] = np.where(times.isna(), np.asarray(written), "").tolist()
    for side in ("src", "dest"):
        hosts, ports = text_of(f"{side}_ip"), text_of(f"{side}_port")
        fields[f"{side}_ip"] = _each(hosts, lambda word: str(_address(word) or ""))
        numbers = as_numbers(ports)[0].tolist()
        fields[f"{side}_port"] = [
            int(port) if 0 <= port <= 65535 and not port % 1 else None for port in numbers
        ]
        fields[side] = _each(hosts, lambda word: "" if _address(word) or word == "-" else word)
    fields["proto"] = _each(text_of("proto"), _protocol)
    return fields


def community_id(flow: dict[str, Any]) -> str | None:
    """Version 1 with seed 0, as Zeek and Suricata have it. ICMP has none: its type and code are unknown."""
    number = protocol_number(flow.get("proto", ""))
    one, other = (_address(flow.get(key, "")) for key in ("src_ip", "dest_ip"))
    if not (one and other and one.version == other.version and number.isdecimal() and len(number) < 4):
        return None
    protocol = int(number)
    ports = [flow.get(key) for key in ("src_port", "dest_port")] if protocol in WITH_PORTS else [0, 0]
    if protocol in ICMP or protocol > 255 or None in ports:
        return None
    (low, low_port), (high, high_port) = sorted(zip((one.packed, other.packed), ports, strict=True))
    packed = b"\0\0" + low + high + struct.pack("!BB", protocol, 0)
    packed += struct.pack("!HH", low_port, high_port) if protocol in WITH_PORTS else b""
    return "1:" + base64.b64encode(hashlib.sha1(packed, usedforsecurity=False).digest()).decode()
