"""Whether a column that mixes numbers and words is numeric or text."""

import numpy as np
import pandas as pd

from idsbench.readers.cells import Column, as_numbers, filled, joined_text

# A column is numeric if this share of its filled cells are numbers, or all but one.
NUMERIC_SHARE = 0.9


def is_numeric(words: int, numbers: np.ndarray) -> bool:
    """Of a column with this many words beside its `numbers`.

    Where words outnumber all numbers but the commonest, that one only holds the place of a word.
    """
    if not words:
        return True
    counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)[1]
    most = max(1, (1 - NUMERIC_SHARE) * (words + counts.sum()))
    return bool(len(counts) and words <= most and (words == 1 or words <= counts.sum() - counts.max()))


def words_in(column: Column) -> pd.Categorical:
    """The column's words, with a gap in place of each number."""
    if isinstance(column, np.ndarray):
        return pd.Categorical.from_codes(np.zeros(len(column), np.int8), pd.Index([""], dtype=object))
    distinct = pd.Categorical.from_codes(np.arange(len(column.categories)), column.categories)
    is_word = filled(distinct) & np.isnan(as_numbers(distinct)[0])
    codes = np.cumsum(is_word) * is_word
    return pd.Categorical.from_codes(
        codes[column.codes], pd.Index(["", *column.categories[is_word]], dtype=object)
    )


def with_words(column: Column, words: pd.Categorical | None) -> Column:
    """The column as it was written: as text, if any `words` were left out of its numbers."""
    if words is None:
        return column
    return joined_text([column, words])[np.arange(len(column)) + len(column) * filled(words)]


def typed_on(rows: np.ndarray, column: Column, words: pd.Categorical | None) -> Column:
    """The column as the given rows alone would have it read. `words` are those that numbers left out."""
    if isinstance(column, pd.Categorical):
        numbers, count = as_numbers(column[rows])
        return as_numbers(column)[0] if is_numeric(count, numbers) else column
    if words is None:
        return column
    count = int(filled(words[rows]).sum())
    return column if is_numeric(count, column[rows]) else with_words(column, words)
