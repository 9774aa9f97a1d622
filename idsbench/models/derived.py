"""What a model builds from its fitted attributes to score with, such as a PyTorch module or a search tree.

It is kept beside the model, not in it. Scoring then leaves a model as it was, as scikit-learn asks, and a
copy or a saved file holds only what was learnt.
"""

import weakref
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")
_by_model: dict[int, dict[str, Any]] = {}


class derived(Generic[Value]):
    """As `functools.cached_property`, until the model is fitted again."""

    def __init__(self, build: Callable[[Any], Value]) -> None:
        self._build = build

    def __get__(self, model: Any, kind: type | None = None) -> Value:
        if model is None:
            return self  # type: ignore[return-value]
        if id(model) not in _by_model:
            _by_model.setdefault(id(model), {})
            weakref.finalize(model, _by_model.pop, id(model), None)
        values, name = _by_model[id(model)], self._build.__name__
        return values[name] if name in values else values.setdefault(name, self._build(model))


def forget_derived(model: Any) -> None:
    _by_model.get(id(model), {}).clear()
