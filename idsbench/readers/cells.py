"""Cells as people write them, turned into columns of numbers or of text."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from idsbench.support.errors import UserError

# Numbers are floats with NaN for a gap. Text has the category "" for a gap.
Column: TypeAlias = np.ndarray | pd.Categorical

GAPS = ["", "-", "?", "NaN", "nan", "NA", "N/A", "null", "NULL", "None", "#N/A", "#DIV/0!", "#VALUE!"]
NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
HEXADECIMAL = r"^0x[0-9a-f]{1,16}$"
POWERS = {"k": 3, "m": 6, "g": 9, "t": 12}  # nfdump writes `2.1 M`. Without the space, `4G` is a name.


def _grouped(decimal: str) -> tuple[str, str]:
    """The pattern of a number with thousands separators, and that of the separators."""
    marks = "[" + {".": ",", ",": "."}[decimal] + " ']"
    return rf"^[-+]?[1-9]\d{{0,2}}({marks}\d{{3}})+([{decimal}]\d*)?$", marks


def decimal_mark(name: str, cells: pa.Array, doubted_points: int | None = None) -> str | None:
    """The decimal mark that the cells show, if any.

    1,234 alone could be either kind of comma. So could 1.234 be either kind of point, where there are
    `doubted_points` such cells or more.
    """
    cells = pc.utf8_trim_whitespace(cells)
    votes, unclear = {}, {}
    for mark in ".,":
        fraction = pc.match_substring_regex(cells, rf"(?i)^[-+]?[\d.,]*\d[{mark}]\d+(e[-+]?\d+)?$")
        fraction = pc.and_(fraction, pc.equal(pc.count_substring(cells, mark), 1))
        either = pc.match_substring_regex(cells, rf"^[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$")
        votes[mark], unclear[mark] = len(cells.filter(pc.and_not(fraction, either))), cells.filter(either)
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    for mark, word, least in ((",", "comma", 1), (".", "point", doubted_points)):
        if least and len(unclear[mark]) >= least:
            if pc.any(pc.match_substring_regex(cells, rf"^[1-9]\d{{0,2}}([{mark}]\d{{3}}){{2}}$")).as_py():
                return "." if mark == "," else ","  # No number has two decimal marks.
            raise UserError(
                f"{name}: the {word} in {unclear[mark][0].as_py()!r} could mark decimals or thousands. Say "
                "which marks decimals: dataset.decimal=comma or =point (--decimal for predict)."
            )
    return None


def _parse(words: pa.Array, decimal: str = ".") -> pa.Array:
    """Floats, with null where a word is no number."""
    pattern, marks = _grouped(decimal)
    words = pc.replace_substring(pc.utf8_lower(words), "−", "-")
    words = pc.if_else(
        pc.match_substring_regex(words, pattern), pc.replace_substring_regex(words, marks, ""), words
    )
    words = pc.replace_substring_regex(pc.replace_substring(words, decimal, "."), r"\s*%$", "e-2")
    if pc.any(pc.match_substring_regex(words, r"\d ?[kmgt]$")).as_py():
        for letter, power in POWERS.items():
            words = pc.replace_substring_regex(words, rf"(?:(\.\d+) ?| ){letter}$", rf"\1e{power}")
    decimals = pc.if_else(pc.match_substring_regex(words, NUMBER), words, None).cast(pa.float64())
    # As Arrow's reader takes them, where a whole column has nothing else.
    hexadecimals = pc.if_else(pc.match_substring_regex(words, HEXADECIMAL), words, None).cast(pa.int64())
    return pc.coalesce(decimals, hexadecimals.cast(pa.float64(), safe=False))


def text_of(codes: np.ndarray, words: Sequence[str] | np.ndarray) -> pd.Categorical:
    """Text from codes into words that may repeat."""
    merged, categories = pd.factorize(np.asarray(words, dtype=object))
    merged = merged.astype(np.min_scalar_type(-len(categories) - 2))
    return pd.Categorical.from_codes(merged[codes], pd.Index(categories, dtype=object), validate=False)


def _dictionary(cells: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    encoded = cells.cast(pa.string()).fill_null("").combine_chunks().dictionary_encode()
    return encoded.indices.to_numpy(), pc.utf8_trim_whitespace(encoded.dictionary)


def verbatim(cells: pa.ChunkedArray) -> pd.Categorical:
    """Labels and identifiers: only trimmed, and never read as numbers."""
    codes, words = _dictionary(cells)
    return text_of(codes, words.to_pylist())


def interpret(name: str, cells: pa.ChunkedArray, decimal: str | None) -> Column:
    """A feature's cells. In text, each number gets one spelling, and so does a gap."""
    kind = cells.type
    if pa.types.is_integer(kind):
        with suppress(pa.ArrowInvalid):  # Raised where float32 would lose a digit.
            return cells.cast(pa.float32()).to_numpy()
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_null(kind):
        return narrowed(cells.cast(pa.float64(), safe=False).to_numpy())
    codes, words = _dictionary(cells)
    if not pc.all(pc.string_is_ascii(words), min_count=0).as_py():
        words = pa.array([normalize("NFKC", word) for word in words.to_pylist()])
    # The apostrophe kept a spreadsheet from taking the text for a formula.
    words = pc.replace_substring_regex(words, r"^'([=+\-@])", r"\1")
    numbers = _parse(words, decimal or decimal_mark(name, words) or ".")
    words = pc.if_else(pc.is_in(pc.utf8_lower(words), pa.array([gap.lower() for gap in GAPS])), "", words)
    return text_of(codes, pc.coalesce(numbers.cast(pa.string()), words).to_pylist())


def narrowed(values: np.ndarray) -> np.ndarray:
    """The values as float32 where that loses nothing, which halves most flow tables."""
    with np.errstate(over="ignore"):
        narrow = values.astype(np.float32)
    return narrow if ((narrow == values) | np.isnan(values)).all() else values


def as_numbers(column: Column) -> tuple[np.ndarray, int]:
    """The column's numbers, and how many cells held something else and became gaps."""
    if isinstance(column, np.ndarray):
        return column, 0
    words = column.categories.to_numpy(dtype=object)
    numbers = _parse(pa.array(words, pa.string())).to_numpy(zero_copy_only=False)
    return narrowed(numbers)[column.codes], int((np.isnan(numbers) & (words != ""))[column.codes].sum())


def bad_cells_note(counts: dict[str, int]) -> str:
    cells = ", ".join(f"{count:,} in {name}" for name, count in counts.items())
    return f"Words among numbers were read as gaps: {cells}."


def as_text(column: Column) -> pd.Categorical:
    if isinstance(column, pd.Categorical):
        return column
    return verbatim(pa.chunked_array([pa.array(column.astype(float), from_pandas=True)]))


def filled(column: Column) -> np.ndarray:
    """Which cells are not gaps."""
    return ~np.isnan(column) if isinstance(column, np.ndarray) else (column.categories != "")[column.codes]


def joined_text(parts: Sequence[Column]) -> pd.Categorical:
    texts = [as_text(part) for part in parts]
    words = np.concatenate([text.categories.to_numpy(dtype=object) for text in texts])
    merged = text_of(np.arange(len(words)), words)
    places = np.split(merged.codes, np.cumsum([len(text.categories) for text in texts]))
    codes = np.concatenate([own[text.codes] for own, text in zip(places, texts, strict=False)])
    return pd.Categorical.from_codes(codes, dtype=merged.dtype, validate=False)


def used_words(text: pd.Categorical) -> np.ndarray:
    """A mask of the categories that some row has."""
    used = np.zeros(len(text.categories), bool)
    used[text.codes] = True
    return used
