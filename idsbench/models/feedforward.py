"""Baseline networks: a perceptron, and convolutions over the inputs in column order."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.special import softmax

from idsbench.models.network import Network

if TYPE_CHECKING:
    from torch import nn


class MLP(Network):
    """A perceptron with two hidden layers of `units`. Its parameters are those of `Trained`."""

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        from torch import nn

        hidden = [nn.Linear(inputs, self.units), nn.ReLU(), nn.Linear(self.units, self.units), nn.ReLU()]
        return [*hidden, nn.Linear(self.units, outputs)]

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """Without PyTorch, unless a subclass has other layers."""
        if type(self).layers is not MLP.layers:
            return super().probabilities(x)
        hidden = x.T
        with np.errstate(all="ignore"):  # What is not finite is reported afterwards.
            for layer in (0, 2, 4):
                inputs = np.maximum(hidden, 0, out=hidden) if layer else hidden
                hidden = self.weights_[f"{layer}.weight"] @ inputs + self.weights_[f"{layer}.bias"][:, None]
            return softmax(hidden.astype(float), axis=0).T


class CNN(Network):
    """A convolution with pooling, then a dense layer of `units`."""

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        from torch import nn

        from idsbench.models.convolution import FILTERS, POOL, convolution

        dense = nn.Linear(FILTERS * -(-inputs // POOL), self.units)
        return [*convolution(inputs), nn.Flatten(), dense, nn.ReLU(), nn.Linear(self.units, outputs)]


class CNNGRU(Network):
    """A convolution with pooling, whose positions a GRU of `units` reads as steps."""

    kind = "GRU"

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        from torch import nn

        from idsbench.models.convolution import FILTERS, AsSteps, convolution
        from idsbench.models.layers import Recurrent

        recurrent = Recurrent(getattr(nn, self.kind), FILTERS, self.units)
        return [*convolution(inputs), AsSteps(), recurrent, nn.Linear(self.units, outputs)]


class CNNLSTM(CNNGRU):
    """As `CNNGRU`, with an LSTM."""

    kind = "LSTM"
