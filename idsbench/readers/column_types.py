"""Whether a column that mixes numbers and words is numeric or text."""

import numpy as np

# A column is numeric if this share of its filled cells are numbers, or all but one.
NUMERIC_SHARE = 0.9


def is_numeric(numbers: np.ndarray, words: int) -> bool:
    """Of a column with this many words beside its `numbers`, which have no gaps.

    Where words outnumber all numbers but the commonest, that one only holds the place of a word.
    """
    if not words:
        return True
    counts = np.unique(numbers, return_counts=True)[1]
    most = max(1, (1 - NUMERIC_SHARE) * (words + counts.sum()))
    return bool(len(counts) and words <= most and (words == 1 or words <= counts.sum() - counts.max()))
