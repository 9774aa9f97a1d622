"""When each of a dataset's flows began, for protocols that split by time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from idsbench.data.description import Description
from idsbench.readers.cells import as_numbers, as_text
from idsbench.readers.names import is_named
from idsbench.readers.table import FlowTable
from idsbench.readers.times import HALF_DAY, YEAR_LAST, read_times, whole_time
from idsbench.support.errors import UserError, listed
from idsbench.support.parallel import parallel_map

EPOCH = pd.Timestamp(0, tz="UTC")


class Times(NamedTuple):
    values: np.ndarray  # For each row; NaN where the cell is empty.
    is_calendar: bool  # If so they are seconds since 1970, and else the column's own numbers.


def tells_time(description: Description, name: str, role: str | None) -> bool:
    return is_named(name, description.time) if description.time else role == "timestamp"


def _day_first(description: Description, turned: pd.Series, subject: str) -> bool | None:
    """Of dates that end in the year. One such as 25/03 settles it for the whole column."""
    if description.day_first is not None or turned.empty:
        return description.day_first
    dates = turned.str.replace(YEAR_LAST + ".*", r"\1/\2", regex=True).drop_duplicates()
    first, second = (dates.str.split("/").str[at].astype(int) for at in (0, 1))
    if (first > 12).any() != (second > 12).any() or (first == second).all():
        return bool((first > 12).any())
    if (first > 12).any():
        examples = [turned[dates.index[part > 12][0]] for part in (first, second)]
        raise UserError(
            f"{subject} has the day first in some dates and second in others: {listed(examples)}."
        )
    raise UserError(
        f"{subject} has dates such as {turned[dates.index[first != second][0]]!r}, in which either number "
        "could be the day. Set dataset.day_first=true or false."
    )


def _check_clock(examples: pd.DataFrame, subject: str) -> None:
    """A day that runs from 1:00 to 12:59 was most likely written without AM and PM."""
    turned, hours = examples["text"], examples["hour"].dt.hour
    by_day = hours.groupby(examples["hour"].dt.floor("D")).agg(["min", "max"])
    if hours.between(1, 12).all() and ((by_day["min"] < 7) & (by_day["max"] > 7)).any():
        raise UserError(
            f"{subject} has only hours from 1 to 12, without AM and PM, so {turned[hours.idxmin()]!r} could "
            "be in the afternoon. Give the hour at which each day's traffic starts, as in "
            "dataset.day_starts=8, or 0 for a 24-hour clock."
        )


def _year_last(written: pd.Series) -> pd.Series:
    return written[written.str.match(YEAR_LAST)]


def flow_times(description: Description, table: FlowTable, where: str) -> Times:
    """A piece at a time, since nearly every row has a text of its own."""
    names = [name for name in table.columns if tells_time(description, name, table.roles.get(name))]
    if not names:
        raise UserError(f"{where} has no column of times with a usual name. Name one with dataset.time.")
    columns, subject = table.columns.only(names), f"The column {names[0]!r} of {where}"
    pieces, values = range(len(columns.sizes)), np.empty(columns.edges[-1])

    def read(piece: int) -> tuple[pd.Categorical, pd.Series]:
        text = whole_time(list(map(as_text, columns.piece(piece).values()))).remove_unused_categories()
        return text, pd.Series(text.categories, dtype="str")

    def dates(piece: int) -> pd.Series:
        turned = _year_last(read(piece)[1])
        return turned[~turned.str.replace(YEAR_LAST + ".*", r"\1/\2", regex=True).duplicated()]

    day_first = _day_first(description, pd.concat(parallel_map(dates, pieces), ignore_index=True), subject)
    hours = []
    for piece in pieces:
        text, written = read(piece)
        times = read_times(written, day_first, description.day_starts or 0, days_suffice=True)
        if len(unread := written[times.isna() & ~written.isin(["", "-"])]):
            break
        values[columns.span(piece)] = (times - EPOCH).dt.total_seconds().to_numpy()[text.codes]
        turned = _year_last(written)
        plain = turned[~turned.str.contains(HALF_DAY)]
        hours.append(
            pd.DataFrame({"text": plain, "hour": times[plain.index].dt.floor("h")}).drop_duplicates("hour")
        )
    else:
        if description.day_starts is None:
            _check_clock(pd.concat(hours, ignore_index=True), subject)
        return Times(values, is_calendar=True)
    for piece in pieces:
        values[columns.span(piece)], words = as_numbers(read(piece)[0])
        if words:
            raise UserError(f"{subject} has {unread.iloc[0]!r}, which is no date or time. See dataset.time.")
    return Times(values, is_calendar=False)
