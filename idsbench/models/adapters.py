"""From whatever users call a model to a `Classifier`."""

import sys
from dataclasses import replace
from functools import partial
from typing import Any

from idsbench.models.base import Classifier
from idsbench.models.estimator import Estimator
from idsbench.support.errors import UserError

# Of a PyTorch module's config, the keys that go to the training loop.
LOOP_KEYS = (
    "learning_rate",
    "batch_size",
    "epochs",
    "visits",
    "patience",
    "max_rows",
    "class_weight",
    "offsets",
)


def is_module(model: Any) -> bool:
    """A PyTorch module or its class. Without one, PyTorch need not be imported."""
    torch = sys.modules.get("torch")
    return bool(torch and issubclass(model if isinstance(model, type) else type(model), torch.nn.Module))


def as_classifier(model: Any, seed: int) -> Classifier:
    """Of a `Classifier`, a scikit-learn classifier, or a PyTorch module: its class, a `partial`, or one made.

    A `Classifier` keeps a seed of its own, if it has one other than 0.
    """
    if isinstance(model, Classifier):
        return replace(model, seed=model.seed or seed)
    kind, arguments = (model.func, model.keywords) if isinstance(model, partial) else (model, {})
    if is_module(kind):
        from idsbench.models.module import Module

        return Module(module=kind, arguments=arguments, seed=seed)
    if isinstance(model, type) or not {"fit", "predict"} <= {*dir(type(model)), *dir(model)}:
        raise UserError(
            f"The model must be an object with fit and predict, or a torch.nn.Module, not {model!r:.60}."
        )
    return Estimator(estimator=model, seed=seed)
