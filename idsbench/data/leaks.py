"""Recognise the label in disguise: by name, or by what a column holds in the training rows."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from idsbench.readers.cells import Column, filled
from idsbench.readers.names import is_named, words_of
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import draw_per_class

LABEL_NAMES = {"label", "labels", "class", "target", "attack", "is attack", "malicious", "category"} | {
    f"attack {word}" for word in ("cat", "category", "type", "label", "name")
}
DERIVED_FROM_LABEL = LABEL_NAMES | {"subcategory", "attempted category", "difficulty", "difficulty level"}
# Beside one of these words, "label" is a field of a protocol, or a measure of one.
OTHER_LABELS = "mpls|flow|dns|domain|vlan|ipv6|count|len|length|size|depth|entropy|max|min|avg|average|mean"
# Such a name is only a hint: the column's content decides.
HINTING_WORDS = (
    "attack.*|malicious|malware|threat|verdict|anomal.*|intrusion|benign|truth|tactic|technique|labels"
)
HINTING_NAMES = (
    "(traffic |sub ?)?(type|kind|family|class|category|result|outcome|tag|y)( (id|code|name|num))?"
)

LEAST_ROWS = 30
SAMPLE_ROWS = 5000  # Of each side.
NEARLY_ALL = 0.98
FEW_VALUES = 64


@dataclass(frozen=True)
class ColumnLeaks:
    disguised: list[str]  # Copies of the label.
    suspicious: dict[str, float]  # Nearly perfect alone, yet perhaps true features; the balanced accuracy.


def is_label_like(name: str) -> bool:
    """Whether the name alone shows the column to be the label, or to be made from it."""
    words = words_of(name)
    if any(re.fullmatch(OTHER_LABELS, word) for word in words):
        return False
    return " ".join(words) in DERIVED_FROM_LABEL or any(word.endswith("label") for word in words)


def hints_at_label(name: str, labels: Iterable[str]) -> bool:
    """`labels` are the label column's values, which a one-hot copy has after a prefix.

    Without one it may be a true feature: NSL-KDD has both an attack and a flag called `land`.
    """
    words = words_of(name)
    if re.fullmatch(HINTING_NAMES, " ".join(words)) or any(re.fullmatch(HINTING_WORDS, w) for w in words):
        return True
    endings = (words_of(label) for label in labels if not label.isdigit())
    return any(0 < len(ending) < len(words) and words[-len(ending) :] == ending for ending in endings)


def lookup_guesses(column: Column, y: np.ndarray) -> np.ndarray:
    """The classes that a lookup table on this column, fitted on the even rows, gives the odd ones."""
    if isinstance(column, pd.Categorical):
        bins = column.codes
    else:
        edges = np.unique(np.sort(column[::2])[:: max(1, len(column) // 512)])
        bins = np.searchsorted(edges, column, "left") + np.searchsorted(edges, column, "right")
    classes = int(y.max()) + 1
    cells = bins[::2].astype(np.int64) * classes + y[::2]
    counts = np.bincount(cells, minlength=(int(bins.max()) + 1) * classes).reshape(-1, classes)
    if not isinstance(column, pd.Categorical):  # An empty bin goes with the one below it.
        counts = counts[np.maximum.accumulate(np.arange(len(counts)) * counts.any(axis=1))]
    # Where a bin is empty or tied, the commonest class wins.
    return (counts + counts.sum(axis=0) / (len(y) + 1)).argmax(axis=1)[bins[1::2]]


def _balanced_accuracy(column: Column, attack: np.ndarray) -> float:
    right = lookup_guesses(column, attack.astype(int)) == attack[1::2]
    return float(np.mean([right[attack[1::2] == side].mean() for side in (False, True)]))


def _codes(column: Column) -> np.ndarray:
    """A number for each value, and one for a gap."""
    return pd.factorize(column, use_na_sentinel=False)[0]


def _restates_the_side(column: Column, attack: np.ndarray) -> bool:
    """Each value is only benign or only an attack, and one value stands for a whole side.

    Numbers of many values may be a true measure, such as failed logins, unless that one value is a gap.
    """
    for rows in (np.ones(len(attack), bool), filled(column)):
        codes, side = _codes(column[rows]), attack[rows]
        if 2 * side.sum() < attack.sum() or 2 * (~side).sum() < (~attack).sum():
            continue
        sizes = [len(np.unique(codes[side == which])) for which in (False, True)]
        is_gap = not (filled(column)[attack].any() and filled(column)[~attack].any())
        is_code = isinstance(column, pd.Categorical) or sum(sizes) <= FEW_VALUES or is_gap
        if min(sizes) == 1 and sum(sizes) == codes.max() + 1 and is_code:
            return True
    return False


def _annotates_one_side(column: Column, attack: np.ndarray) -> bool:
    """Whether the rows that lack a side's usual value, such as 0 or a dash, are nearly all of the other."""
    codes = _codes(column)
    for side in (attack, ~attack):
        marked = codes != np.bincount(codes[side]).argmax()
        if marked[side].mean() < (1 - NEARLY_ALL) * marked[~side].mean():
            return True
    return False


def _attack_flag(column: Column, attack: np.ndarray) -> np.ndarray | None:
    """Where a column of two values has one that no benign row has, the rows with that one."""
    codes = _codes(column)
    marked = codes != codes[attack.argmin()]
    return marked if codes.max() <= 1 and not marked[~attack].any() else None


def find_leaks(
    columns: Mapping[str, Column], attack: np.ndarray, labels: list[str], kept: list[str]
) -> ColumnLeaks:
    """`attack` marks the rows that are attacks; `kept` columns stay."""
    sides = np.bincount(attack, minlength=2)
    if len(attack) < LEAST_ROWS or sides.min() < 2:
        return ColumnLeaks([], {})
    quotas = np.minimum(sides, SAMPLE_ROWS)
    drawn = np.flatnonzero(draw_per_class(attack, quotas, np.random.default_rng(0)))
    drawn = drawn[np.argsort(attack[drawn], kind="stable")]  # Even and odd rows then share both sides.

    def judge(name: str) -> tuple[bool, float, np.ndarray | None]:
        """All rows are looked at only where the sample gives cause."""
        column, sample = columns[name], columns[name][drawn]
        accuracy = _balanced_accuracy(sample, attack[drawn])
        is_copy = _restates_the_side(sample, attack[drawn]) and _restates_the_side(column, attack)
        if hints_at_label(name, labels):
            is_copy = is_copy or accuracy >= NEARLY_ALL or _annotates_one_side(column, attack)
        may_be_flag = _attack_flag(sample, attack[drawn]) is not None
        return is_copy, accuracy, _attack_flag(column, attack) if may_be_flag else None

    judged = dict(zip(columns, parallel_map(judge, columns), strict=True))
    disguised = {name for name, (is_copy, _, _) in judged.items() if is_copy}
    # A one-hot copy of the attack's name is a flag for each attack. Together, and alone, they mark them all.
    flags = {
        name: marked
        for name, (_, _, marked) in judged.items()
        if marked is not None and 0 < marked.sum() < NEARLY_ALL * sides[1]
    }
    if flags and np.any(list(flags.values()), axis=0).sum() >= NEARLY_ALL * sides[1]:
        disguised |= flags.keys()
    disguised = {name for name in disguised if not is_named(name, kept)}
    return ColumnLeaks(
        [name for name in columns if name in disguised],
        {
            name: accuracy
            for name, (_, accuracy, _) in judged.items()
            if accuracy >= NEARLY_ALL and name not in disguised
        },
    )
