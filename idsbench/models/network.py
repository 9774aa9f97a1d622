"""A classifier around a PyTorch module.

PyTorch is slow to import, and a saved perceptron scores without it. So it is imported where it is used.
"""

from __future__ import annotations

import threading
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from idsbench.evaluation.metrics import squared_error
from idsbench.models.derived import derived
from idsbench.models.trained import Trained
from idsbench.support.devices import resolve_device
from idsbench.support.rows import Rows

if TYPE_CHECKING:
    from torch import Tensor, nn

RAREST_SHARE = 0.001
# PyTorch draws from one global generator, and networks are built side by side.
_drawing = threading.RLock()


@contextmanager
def own_random_numbers(seed: int, device: str = "cpu") -> Iterator[None]:
    """Inside the block, PyTorch's random numbers follow the seed alone. They are put back afterwards."""
    import torch

    with _drawing, torch.random.fork_rng(devices=[torch.cuda.current_device()] if device == "cuda" else []):
        torch.default_generator.manual_seed(seed)
        if device == "cuda":
            torch.cuda.manual_seed(seed)
        yield


def brier(logits: Tensor, y: Tensor, weights: Tensor | None = None) -> float:
    """Picks the best epoch. Cross-entropy would stop early on a few confident mistakes."""
    by_row = None if weights is None else weights[y].cpu().numpy()
    return squared_error(logits.double().softmax(dim=1).cpu().numpy(), y.cpu().numpy(), by_row)


def _with_rare_classes_repeated(rows: Rows) -> Rows:
    """Between sightings of a very rare class, a network would forget it."""
    copies = np.ceil(RAREST_SHARE * len(rows) / np.bincount(rows.y)).astype(int)
    return rows if copies.max() == 1 else rows.take(np.repeat(np.arange(len(rows)), copies[rows.y]))


class Network(Trained):
    """A model made of PyTorch layers. Write `layers`; training, devices and saving are done for it.

    For a module that exists already, use it as it is: see `idsbench.models.module.Module`.
    """

    @abstractmethod
    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        """From rows of inputs to class scores. The last layer is linear."""

    def tensor(self, array: np.ndarray) -> Tensor:
        import torch

        return torch.from_numpy(np.require(array, requirements=["C", "W"])).to(resolve_device(self.device))

    def build(self) -> nn.Sequential:
        from torch import nn

        with own_random_numbers(self.seed):
            network = nn.Sequential(*self.layers(self.n_features_in_, self.class_count))
        return network.to(resolve_device(self.device))

    def initialize(self, network: nn.Sequential, x: np.ndarray) -> None:
        """Adapt the first weights to the training inputs, if the network has a way to."""

    def keep(self, network: nn.Module) -> None:
        self.weights_ = {name: value.cpu().numpy() for name, value in network.state_dict().items()}

    @derived
    def network(self) -> nn.Sequential:
        network = self.build()
        network.load_state_dict({name: self.tensor(np.array(value)) for name, value in self.weights_.items()})
        return network.requires_grad_(False).eval()

    def learn(self, train: Rows, validation: Rows) -> None:
        from torch import nn

        from idsbench.models.training import train_network

        network, train = self.build(), _with_rare_classes_repeated(train)
        self.initialize(network, train.x)
        fit, check = ((self.tensor(rows.x), self.tensor(rows.y)) for rows in (train, validation))
        weights = self.tensor(self.class_weights(train.y).astype(np.float32)) if self.class_weight else None
        loss, criterion = (
            partial(nn.functional.cross_entropy, weight=weights),
            partial(brier, weights=weights),
        )
        self.losses_ = train_network(self, network, fit, check, loss, criterion)
        self.keep(network)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return self.network(self.tensor(x)).detach().double().T.softmax(dim=0).cpu().numpy().T
