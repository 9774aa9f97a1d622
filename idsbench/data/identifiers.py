"""Recognise columns that must not be features: identifiers, and the label in disguise."""

import re

import numpy as np
import pandas as pd

from idsbench.data.cells import Column, as_text
from idsbench.data.names import column_key

_SOURCE, _TARGET = "(src|source|s|orig|client)", "(dst|dest|destination|d|resp|server)"
_ADDRESS = "(ip|ipaddr|ipaddress|addr|address|host|h)"
# Matched against a name's letters and digits. The first five are the fields of an EVE alert.
ROLES = {
    "timestamp": r"(flow)?(timestamp|ts|time|date|datetime|stime|firstseen|start(time|milliseconds)?)"
    r"|frametime(epoch)?",
    "src_ip": rf"(id|ipv[46]|ip)?{_SOURCE}{_ADDRESS}|(ip)?(src|source)",
    "dest_ip": rf"(id|ipv[46]|ip)?{_TARGET}{_ADDRESS}|(ip)?(dst|dest|destination)",
    "src_port": rf"(l4|tcp|udp)?{_SOURCE}port|idorigp",
    "dest_port": rf"(l4|tcp|udp)?{_TARGET}port|dsport|idrespp|port",
    "other": r"(flow|row|record|session|conn|event|packet|community|pkseq)?(id|uid|uuid)"
    r"|(row|record|frame)(no|num|number)?"
    rf"|index|idx|no|unnamed\d+|indexlevel\d+|({_SOURCE}|{_TARGET})?(mac|macaddr|macaddress|ip)"
    r"|ltime|lastseen|(flow)?end(time|milliseconds)",
}
LABEL_NAMES = {"label", "labels", "class", "target", "attack", "is attack", "malicious", "category"} | {
    f"attack {word}" for word in ("cat", "category", "type", "label", "name")
}
DERIVED_FROM_LABEL = LABEL_NAMES | {"subcategory", "attempted category", "difficulty", "difficulty level"}

_CONTENT = {
    "addresses": r"\d{1,3}(\.\d{1,3}){3}.*|([0-9a-f]{0,4}[:-]){5,7}[0-9a-f]{1,4}|[0-9a-f:]*::[0-9a-f:]*",
    "timestamps": r"\d{1,4}[-/. ](\d{1,2}|[a-z]{3,9})[-/. ]\d{1,4}.*"
    r"|[a-z]{3,9} \d{1,2},? \d{4}.*|\d{1,2}:\d\d:\d\d.*",
}
SAMPLE_ROWS = 5000


def role_of(name: str) -> str | None:
    letters = re.sub(r"[\W_]", "", name.casefold())
    return next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, letters)), None)


def alert_field(name: str) -> str | None:
    """The field of an EVE alert that a column of this name fills."""
    role = "proto" if column_key(name) in ("proto", "protocol", "protocol type") else role_of(name)
    return None if role == "other" else role


def is_label_like(name: str) -> bool:
    key = column_key(name)
    return key in DERIVED_FROM_LABEL or "label" in re.split(r"[ .-]", key)


def identifier_content(column: Column) -> str | None:
    """What a column of one file holds, if that identifies rows whatever its name. Labels play no part."""
    head = column[:SAMPLE_ROWS]
    if isinstance(head, pd.Categorical):
        words = pd.Series([word for word in head.unique() if word], dtype=object)
        for content, pattern in _CONTENT.items():
            if len(words) and words.str.fullmatch(pattern).mean() > 0.9:
                return content
        return "a different text in nearly every row" if len(words) > max(30, 0.9 * len(head)) else None
    if len(head) < 30 or not np.isfinite(head).all():
        return None
    low, high = float(head.min()), float(head.max())
    if any(1e9 * unit < low < high < min(2.2e9 * unit, 1.1 * low) for unit in (1, 1e3, 1e6, 1e9)):
        return "timestamps"
    if (head % 1 == 0).all() and len(np.unique(head)) == len(head):
        rising = (head[1:] > head[:-1]).all()
        return (
            "row numbers" if rising or float(column.max()) - float(column.min()) < 2 * len(column) else None
        )
    return None


def gives_label_away(column: Column, rows: np.ndarray, attack: np.ndarray) -> bool:
    """Whether the column has few values, each only benign or only attack, and one for a whole side."""

    def reads_as_label(step: int) -> bool:
        values, side = column[rows[::step]], attack[::step]
        benign, attacks = set(pd.unique(values[~side])), set(pd.unique(values[side]))
        if min(len(benign), len(attacks)) > 1 or len(benign | attacks) > 64:
            return False
        codes = as_text(values).codes
        return not set(codes[side]) & set(codes[~side])

    return len(rows) >= 30 and reads_as_label(max(1, len(rows) // 500)) and reads_as_label(1)
