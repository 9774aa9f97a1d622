"""What a run records of a search."""

from contextlib import suppress
from typing import Any, get_type_hints

import numpy as np
from pydantic import TypeAdapter
from pydantic_core import to_json
from typing_extensions import TypedDict


class Subset(TypedDict):
    features: list[int]  # Positions among the available features, as in the fields below.
    loss: float


class SearchSummary(TypedDict):
    """A selector of one's own may add keys."""

    evaluations: int
    distinct: int
    fit_rows: int
    score_rows: int
    best_cost: float | None
    best_params: dict[str, Any]
    convergence: list[float]
    by_size: list[Subset]  # The best subset of each size that was tried, the smallest first.
    # Of a search with a ranked start: that start, the best that it found, and which of them won.
    start_features: list[int]
    found_features: list[int]
    kept_start: bool
    # Of the check that a subset keeps every class.
    added_features: list[int]
    lost_classes: list[int]


def best_of_each_size(tried: list[tuple[np.ndarray, float]]) -> list[Subset]:
    """From masks of features and their losses."""
    best: dict[int, Subset] = {}
    for mask, loss in sorted(tried, key=lambda pair: (pair[0].sum(), pair[1])):
        best.setdefault(mask.sum(), {"features": np.flatnonzero(mask).tolist(), "loss": loss})
    return list(best.values())


def search_summary(found: dict) -> SearchSummary:
    """What a search reported, as JSON values. A fact that it left out, or that makes no sense, is nothing."""
    summary: Any = {"evaluations": 0, "distinct": 0, "fit_rows": 0, "score_rows": 0, "best_cost": None}
    summary |= {"best_params": {}, "convergence": [], "added_features": [], "lost_classes": []}
    summary |= {"by_size": [], "start_features": [], "found_features": [], "kept_start": False}
    kinds = get_type_hints(SearchSummary)
    for key, value in found.items():
        with suppress(ValueError):
            text = to_json(
                value, inf_nan_mode="null", fallback=lambda item: getattr(item, "tolist", item.__repr__)()
            )
            summary[key] = TypeAdapter(kinds.get(key, Any)).validate_json(text)
    return summary
