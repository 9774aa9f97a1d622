"""Recognise the columns that identify a row or a host, by their content. Labels play no part."""

import re

import numpy as np
import pandas as pd

from idsbench.readers.cells import Column
from idsbench.readers.names import words_of

SAMPLE_ROWS = 5000
LEAST_ROWS = 30

_IP_OR_MAC = r"\d{1,3}(\.\d{1,3}){3}.*|([0-9a-f]{0,4}[:-]){5,7}[0-9a-f]{1,4}|[0-9a-f:]*::[0-9a-f:]*"
_YEAR, _MONTH, _DAY = r"(19|20)\d\d", "(0?[1-9]|1[0-2])", r"(0?[1-9]|[12]\d|3[01])"
_NAMED_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    rf"({_YEAR}[-/. ]{_MONTH}[-/. ]{_DAY}|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}/\d\d"
    rf"|\d\d[-.][01]\d[-.]\d\d|{_DAY}[-.]{_DAY}[-.]\d\d \d\d?:\d\d|{_YEAR}[01]\d[0-3]\d[t _-]\d\d+"
    rf"|\d{{1,4}}[-/. ]+{_NAMED_MONTH}[-/. ]+\d{{1,4}}|{_NAMED_MONTH} +{_DAY},? \d+)(\D.*)?"
)
_TIME_OF_DAY = r"([01]?\d|2[0-3]):[0-5]\d:[0-5]\d.*"
_COMPACT_DATE = rf"{_YEAR}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{{4}}|\d{{6}}|\d{{9}})?"
# 10/8, 172.16/12 and 192.168/16, as the whole numbers that some exports hold.
PRIVATE_RANGES = [(0x0A000000, 0x0B000000), (0xAC100000, 0xAC200000), (0xC0A80000, 0xC0A90000)]
SERVICE_PORTS = [21, 22, 23, 25, 53, 80, 110, 123, 137, 139, 143, 161, 443, 445, 993, 1883, 3306, 3389, 8080]
CLOCK_WORDS = "time|clock|epoch|stamp|uptime|first|last|start|end|seq|sequence|counter|frame|offset|tick"
MEASURE_WORDS = "dur|duration|[sd]?bytes|len|length|size|[sd]?pkts|packets|rate"


def _has_word(name: str, pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words_of(name))


def _text_content(sample: pd.Categorical) -> str | None:
    counts = pd.Series(sample).value_counts()
    counts = counts[(counts > 0) & (counts.index != "")]
    words = pd.Series(list(counts.index), dtype="str")

    def is_mostly(pattern: str) -> bool:
        """Placeholders such as `unknown` may stand in many rows, so distinct values count too."""
        matching = words.str.fullmatch(pattern).to_numpy()
        return bool(len(words) and max(matching.mean(), counts[matching].sum() / counts.sum()) > 0.6)

    if is_mostly(_IP_OR_MAC):
        return "addresses"
    # Durations are written as times of day are, but most last less than an hour.
    if is_mostly(_DATE) or (is_mostly(_TIME_OF_DAY) and not is_mostly("00?:.*")):
        return "timestamps"
    return "a different text in nearly every row" if len(words) > max(LEAST_ROWS, 0.9 * len(sample)) else None


def _are_epoch_times(values: np.ndarray) -> bool:
    """In seconds or thousandths of them, from 2001 to 2039. A link's speed is as large, but round."""
    low, high = np.quantile(values, [0.05, 0.95])
    for unit in (1, 1e3, 1e6, 1e9):
        if 1e9 * unit < low <= high < min(2.2e9 * unit, 1.1 * low):
            return bool(np.ptp(values) and (values % (1e6 * unit) != 0).mean() > 0.5)
    return False


def _are_compact_dates(values: np.ndarray) -> bool:
    """As in 20240301 or 20240301080000."""
    if np.median(values) < 19000101:
        return False
    digits = pd.Series([f"{value:.0f}" for value in np.unique(values)], dtype="str")
    return len(digits) > 1 and digits.str.fullmatch(_COMPACT_DATE).mean() > 0.9


def _are_addresses(values: np.ndarray) -> bool:
    private = sum(((low <= values) & (values < high)).mean() for low, high in PRIVATE_RANGES)
    return bool(private > 0.6 and np.ptp(values) and (values % 1000 != 0).mean() > 0.5)


def _are_ports(values: np.ndarray) -> bool:
    """Either a few well-known services, or clients' ports, which are high and hardly repeat."""
    if values.min() < 0 or values.max() > 65535:
        return False
    known = values[np.isin(values, SERVICE_PORTS)]
    if len(known) > 0.5 * len(values) and len(np.unique(known)) >= 3 and np.isin(known, [80, 443]).any():
        return True
    is_high = np.median(values) > 25_000 and values.max() > 60_000 and (values >= 1024).mean() > 0.9
    return bool(is_high and len(np.unique(values)) > 0.7 * len(values))


def _runs_on(name: str, head: np.ndarray, spread: np.ndarray) -> bool:
    """Whether the values follow the order of the file, as a clock's or a counter's do.

    So do those of a feature that the file was sorted by. An even pace or a clock's name tells them apart.
    """
    if len(np.unique(spread)) < LEAST_ROWS or _has_word(name, MEASURE_WORDS):
        return False
    places, steps = np.arange(len(spread)), np.diff(head)
    ranks = pd.Series(spread).rank().to_numpy()
    if _has_word(name, CLOCK_WORDS):
        # The first catches a clock that starts again with each capture, the second one that jitters.
        rising = (steps > 0).sum() >= max(LEAST_ROWS, 20 * (steps < 0).sum())
        return bool(rising or abs(np.corrcoef(places, ranks)[0, 1]) > 0.95)
    inner = np.clip(spread, *np.quantile(spread, [0.01, 0.99]))
    return bool(np.ptp(inner) and abs(np.corrcoef(places, inner / abs(inner).max())[0, 1]) > 0.99)


def _are_row_numbers(values: np.ndarray, rows: int) -> bool:
    """Distinct, and leaving few numbers out; the rows may have been shuffled."""
    if len(np.unique(values)) < 0.99 * len(values):
        return False
    return bool((np.diff(values) > 0).all() or np.ptp(values) < 2 * rows)


def _known(values: np.ndarray) -> np.ndarray:
    """Without gaps, and without the zeros that exports write for them."""
    return values[np.isfinite(values) & (values != 0)].astype(float)


def sampled_rows(rows: int) -> tuple[np.ndarray, slice]:
    """Of a file with this many: rows that are spread evenly over it, and its first ones."""
    return np.arange(0, rows, max(1, rows // SAMPLE_ROWS)), slice(min(rows, SAMPLE_ROWS))


def identifier_content(name: str, sample: Column, head: Column, rows: int) -> str | None:
    """What a column of one file holds, if that identifies rows or hosts. A few odd cells change nothing.

    It is judged on the `sampled_rows`.
    """
    if isinstance(sample, pd.Categorical):
        return _text_content(sample)
    values = _known(sample)
    if len(values) < LEAST_ROWS:
        return None
    whole = bool((values % 1 == 0).all())
    if _are_epoch_times(values) or (whole and _are_compact_dates(values)):
        return "timestamps"
    if whole and not _has_word(name, MEASURE_WORDS) and len(values) > len(sample) / 2:
        if _are_row_numbers(values, rows):
            return "row numbers"
        if _are_addresses(values):
            return "addresses"
        if _are_ports(values):
            return "ports"
    return "a clock or counter" if _runs_on(name, _known(np.asarray(head)), values) else None
