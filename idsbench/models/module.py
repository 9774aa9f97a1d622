"""Any PyTorch module as a model."""

import copy
import inspect
import re
from dataclasses import dataclass, field, replace
from typing import Any, Self

import torch
from torch import nn

from idsbench.models.adapters import LOOP_KEYS
from idsbench.models.network import Network, own_random_numbers
from idsbench.support.bounds import Dropout, Positive
from idsbench.support.devices import resolve_device
from idsbench.support.errors import UserError, listed
from idsbench.support.estimators import blaming
from idsbench.support.rows import Rows

SIZE_NAMES = {
    "inputs": r"((n|num)_?)?(inputs|features)|(in|input)_(features|size|dim)|(d|n|dim)_in",
    "outputs": r"((n|num)_?)?(outputs|classes|labels)|(out|output)_(features|size|dim)|(d|n|dim)_out",
}


def size_parameters(kind: type, given: dict[str, Any]) -> dict[str, str]:
    """The constructor's parameters that take the `inputs` and the `outputs`: by name, or else by place."""
    free = [
        parameter
        for parameter in inspect.signature(kind).parameters.values()
        if parameter.name not in given
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
    found = {
        parameter.name: size
        for size, pattern in SIZE_NAMES.items()
        for parameter in free
        if re.fullmatch(pattern, parameter.name)
    }
    required = [each.name for each in free if each.default is each.empty and each.name not in found]
    sizes = [size for size in SIZE_NAMES if size not in found.values()]
    if len(required) > len(sizes):
        raise UserError(f"{kind.__name__} needs values for {listed(required[len(sizes) :])}.")
    return found | dict(zip(required, sizes, strict=False))


@dataclass(kw_only=True)
class Module(Network):
    """Trains a plain `torch.nn.Module` that maps rows of inputs to one score for each class.

    It gets the loop of our own networks: Adam on a one-cycle schedule, early stopping, and its best epoch.
    A config file or `idsbench.run(model=...)` wraps one for you.

    Parameters:
        module: The class. It is told the numbers of inputs and classes through parameters with the usual
            names (`in_features`, `n_classes`), or else through its first two. An instance also serves, if
            its sizes fit or its layers are lazy, but cannot be saved.
        arguments: For the class's other parameters.

    Example:
        >>> x, y = [[0.0], [0.1], [0.2], [0.8], [0.9], [1.0]] * 50, [0, 0, 0, 1, 1, 1] * 50
        >>> Module(module=nn.Linear, learning_rate=0.1).fit(x, y).predict([[0.0], [1.0]]).tolist()
        [0, 1]
    """

    module: Any
    arguments: dict[str, Any] = field(default_factory=dict)
    learning_rate: Positive = 0.005  # Gentler than ours, since nothing is known of the module.
    dropout: Dropout = 0.0  # The module's own business.

    def parameter(self, name: str) -> Any:
        if name in LOOP_KEYS:
            return getattr(self, name)
        return self.arguments.get(name, inspect.signature(self.module).parameters[name].default)

    def with_parameters(self, **changes: Any) -> Self:
        loop = {name: value for name, value in changes.items() if name in LOOP_KEYS}
        own = {name: value for name, value in changes.items() if name not in LOOP_KEYS}
        return replace(self, arguments=self.arguments | own, **loop)

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        with blaming(self.module):
            if isinstance(self.module, nn.Module):
                module = copy.deepcopy(self.module)
            else:
                sizes = {"inputs": inputs, "outputs": outputs}
                named = size_parameters(self.module, self.arguments)
                module = self.module(**self.arguments, **{name: sizes[size] for name, size in named.items()})
            # This also gives lazy layers their weights.
            shape = getattr(module.cpu().eval()(torch.zeros(2, inputs)), "shape", None)
        if shape != (2, outputs):
            raise UserError(
                f"{type(module).__name__} must return a tensor with a score for each of the {outputs} "
                f"classes. For two rows it gave the shape {shape and tuple(shape)}."
            )
        # The loop wants a last layer of its own to put dropout before.
        return [module, nn.Identity()]

    def learn(self, train: Rows, validation: Rows) -> None:
        """The module may draw random numbers as it learns, so only one such module learns at a time."""
        with own_random_numbers(self.seed, resolve_device(self.device)):
            super().learn(train, validation)
