"""A flow's time, as extractors and spreadsheets write it. None is ever made up from a part."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from idsbench.readers.cells import text_of

YEAR_LAST = r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)\b[ ,T]*"
YEAR_FIRST = r"^\d{4}[/.-]\d\d?[/.-]\d\d?"
COMPACT = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)[ T_-]?([0-2]\d)([0-5]\d)([0-5]\d)($|[.Z+-])"
CLOCK = r"\d:\d\d"
HALF_DAY = r"(?i) ?[ap]\.?m\b\.?"
MONTH = r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
SPREADSHEET_DAYS = (36_526, 51_136)  # The years 2000 to 2039. Other small numbers count something else.
SPREADSHEET_1970 = 25_569


def _parsed(written: pd.Series, layout: str = "ISO8601") -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        return pd.to_datetime(written, format=layout, utc=True, errors="coerce").dt.as_unit("us")


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """Seconds since 1970 or a thousandth, millionth or billionth of them; or a spreadsheet's days."""
    seconds = numbers / 1000.0 ** (np.log10(numbers.where(numbers > 1e8) / 1e8) // 3)
    days = numbers.where(numbers.between(*SPREADSHEET_DAYS) & (numbers % 1 > 0)) - SPREADSHEET_1970
    seconds = seconds.where(seconds < 2**32).fillna((days * 86_400).round(3))
    return pd.to_datetime((seconds * 1e6).round(), unit="us", utc=True).dt.as_unit("us")


def _year_first(written: pd.Series, day_first: bool) -> pd.Series:
    order = r"\3-\2-\1 " if day_first else r"\3-\1-\2 "
    turned = written.str.replace(YEAR_LAST, order, regex=True).str.replace(r"^(\d\d)-", r"20\1-", regex=True)
    return _parsed(turned.str.strip())


def _from_words(written: pd.Series, day_first: bool | None, day_starts: int) -> pd.Series:
    bare = written.str.replace(HALF_DAY, "", regex=True)
    times = _parsed(bare[bare.str.contains(YEAR_FIRST)]).reindex(bare.index)
    if len(turned := bare[bare.str.contains(r"^\d\d?[/.-]\d\d?[/.-]\d\d")]):
        one, other = (
            _year_first(turned, first if day_first is None else day_first) for first in (True, False)
        )
        times = times.fillna(one.where((one == other) | other.isna(), other.where(one.isna())))
    if len(named := bare[times.isna() & bare.str.contains(MONTH) & bare.str.contains(r"\b\d{4}\b")]):
        times = times.fillna(_parsed(named.str.replace(r"(?<=/\d{4}):", " ", regex=True), "mixed"))
    hours = pd.to_numeric(bare.str.replace(r"^.*?(\d\d?):\d\d.*$", r"\1", regex=True), errors="coerce")
    is_pm, is_marked = written.str.contains(r"(?i)[\d ]p\.?m\b"), bare != written
    later = (is_pm & (hours < 12)) | (~is_marked & hours.between(1, day_starts - 1))
    earlier = is_marked & ~is_pm & (hours == 12)
    return times + (later.astype(int) - earlier.astype(int)) * np.timedelta64(12, "h")


def read_times(
    written: pd.Series, day_first: bool | None = None, day_starts: int = 0, days_suffice: bool = False
) -> pd.Series:
    """NaT where a cell is no whole time, or 03/04 could be either day. A time without a zone is UTC.

    On a clock without AM and PM, the hours from 1 until `day_starts` are the afternoon's.
    """
    written = written.str.replace(COMPACT, r"\1-\2-\3T\4:\5:\6\7", regex=True)
    is_number = written.str.fullmatch(r"[0-9]+(\.[0-9]*)?([eE]\+?[0-9]+)?")
    words = written[~is_number & (days_suffice | written.str.contains(CLOCK))]
    times = _from_numbers(written[is_number].astype(float)).reindex(written.index)
    return times.fillna(_from_words(words, day_first, day_starts)) if len(words) else times


def whole_time(columns: Sequence[pd.Categorical]) -> pd.Categorical:
    """Of several columns that tell the time, a date and a clock are joined. Else it is the first."""
    examples = [next(filter(None, column[:100]), "") for column in columns]
    is_clock = [bool(re.match(r"\d\d?:\d\d", example)) for example in examples]
    if all(is_clock) or not any(is_clock):
        return columns[0]
    date, clock = (columns[is_clock.index(wanted)] for wanted in (False, True))
    days = pd.Series(date.categories, dtype="str").str.replace(r"[ T]0?0:00(:00(\.0+)?)?$", "", regex=True)
    if days.str.contains(CLOCK).any() or days.str.fullmatch(r"[0-9.]{9,}").all():  # It is whole as it is.
        return date
    days = days.str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
    codes, pairs = pd.factorize(date.codes.astype(np.int64) * len(clock.categories) + clock.codes)
    day, hour = np.divmod(pairs, len(clock.categories))
    return text_of(
        codes, (days.take(day) + " " + clock.categories.take(hour).astype("str")).str.strip().tolist()
    )
