"""A flow's time, as extractors write it."""

import warnings

import numpy as np
import pandas as pd


def read_times(written: pd.Series) -> pd.Series:
    """A time without a zone is taken as UTC. NaT where it is unreadable, or 03/04 could be either day."""
    epochs = pd.to_numeric(written, errors="coerce")
    if epochs.notna().any():
        seconds = epochs / 1000.0 ** (np.log10(epochs.where(epochs > 1e8) / 1e8) // 3)
        return pd.to_datetime((seconds * 1e6).round(), unit="us", utc=True, errors="coerce")
    times = pd.to_datetime(written, format="ISO8601", utc=True, errors="coerce")
    rest = written[times.isna() & written.str.contains(r"\d{4}")]
    with warnings.catch_warnings(action="ignore"):
        one, other = (
            pd.to_datetime(rest, format="mixed", dayfirst=first, utc=True, errors="coerce")
            for first in (True, False)
        )
    return times.combine_first(one.where(one == other)) if len(rest) else times
