"""What a run records of a search."""

from contextlib import suppress
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_json
from typing_extensions import TypedDict


class SearchSummary(TypedDict):
    """A selector of one's own may add keys."""

    evaluations: int
    distinct: int
    fit_rows: int
    score_rows: int
    best_cost: float | None
    best_params: dict[str, Any]
    convergence: list[float]
    # Of the check that a subset keeps every class: positions among the available features, and the classes.
    added_features: list[int]
    lost_classes: list[int]


def search_summary(found: dict) -> SearchSummary:
    """What a search reported, as JSON values. A fact that it left out, or that makes no sense, is nothing."""
    summary: Any = {"evaluations": 0, "distinct": 0, "fit_rows": 0, "score_rows": 0, "best_cost": None}
    summary |= {"best_params": {}, "convergence": [], "added_features": [], "lost_classes": []}
    kinds = get_type_hints(SearchSummary)
    for key, value in found.items():
        with suppress(ValueError):
            text = to_json(
                value, inf_nan_mode="null", fallback=lambda item: getattr(item, "tolist", item.__repr__)()
            )
            summary[key] = TypeAdapter(kinds.get(key, Any)).validate_json(text)
    return summary
