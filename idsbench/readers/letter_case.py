"""`TCP` and `tcp` are one category, but Zeek's `ShR` and `Shr` are two."""

import numpy as np
import pandas as pd

from idsbench.readers.cells import Column, text_of, used_words
from idsbench.readers.extractors import FACTS
from idsbench.readers.names import words_of


def in_lower_case(column: Column) -> Column:
    if isinstance(column, np.ndarray):
        return column
    return text_of(column.codes, [word.lower() for word in column.categories])


def case_matters(name: str, column: pd.Categorical) -> bool:
    """By the column's name, or where two values differ only in capitals that no style of writing explains."""
    words = column.categories[used_words(column)]
    styled = (
        word for word in words if word not in (word.lower(), word.upper(), word.title(), word.capitalize())
    )
    return (
        not set(words_of(name)).isdisjoint(FACTS["case_matters"])
        or pd.Index([w.lower() for w in styled]).has_duplicates
    )
