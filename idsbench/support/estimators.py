"""Handling other libraries' estimators: classifiers, selectors and samplers alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sklearn.base import clone

from idsbench.support.errors import UserError, describe


def seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy, with the seed in each `random_state` that is unset, at any depth."""
    copy = clone(estimator, safe=False)
    parameters = copy.get_params() if hasattr(copy, "get_params") else {}
    unset = [name for name, value in parameters.items() if name.endswith("random_state") and value is None]
    if unset:
        copy.set_params(**dict.fromkeys(unset, seed))
    return copy


@contextmanager
def blaming(estimator: Any) -> Iterator[None]:
    """Report what an estimator, or its class, refuses as one line with its name."""
    try:
        yield
    except (ValueError, TypeError, RuntimeError) as error:
        if isinstance(error, UserError):
            raise
        name = getattr(estimator, "__name__", type(estimator).__name__)
        raise UserError(f"{name} failed. {describe(error)}") from error
