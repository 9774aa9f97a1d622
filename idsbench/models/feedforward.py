"""Baseline networks: a perceptron, and convolutions over the inputs in column order."""

import torch
from torch import Tensor, nn

from idsbench.models.layers import Recurrent
from idsbench.models.network import Network

FILTERS, POOL = 32, 4


class _Filters(nn.Conv1d):
    """Treats a row as an image one pixel high, with channels last: pooling is then several times as fast."""

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight[:, :, None].to(memory_format=torch.channels_last)
        return nn.functional.conv2d(x, weight, self.bias, padding="same")


class _AsSteps(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x[:, :, 0].mT


def _convolution(inputs: int) -> list[nn.Module]:
    pool = nn.MaxPool2d((1, POOL), ceil_mode=True)
    return [nn.Unflatten(1, (1, 1, inputs)), _Filters(1, FILTERS, kernel_size=5), pool, nn.ReLU()]


class MLP(Network):
    """A perceptron with two hidden layers of `units`. Its parameters are those of `Trained`."""

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        hidden = [nn.Linear(inputs, self.units), nn.ReLU(), nn.Linear(self.units, self.units), nn.ReLU()]
        return [*hidden, nn.Linear(self.units, outputs)]


class CNN(Network):
    """A convolution with pooling, then a dense layer of `units`."""

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        dense = nn.Linear(FILTERS * -(-inputs // POOL), self.units)
        return [*_convolution(inputs), nn.Flatten(), dense, nn.ReLU(), nn.Linear(self.units, outputs)]


class CNNGRU(Network):
    """A convolution with pooling, whose positions a GRU of `units` reads as steps."""

    kind: type[nn.GRU | nn.LSTM] = nn.GRU

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        recurrent = Recurrent(self.kind, FILTERS, self.units)
        return [*_convolution(inputs), _AsSteps(), recurrent, nn.Linear(self.units, outputs)]


class CNNLSTM(CNNGRU):
    """As `CNNGRU`, with an LSTM."""

    kind = nn.LSTM
