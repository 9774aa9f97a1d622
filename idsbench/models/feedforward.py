"""Baseline networks: a perceptron, and convolutions over the inputs in column order."""

from torch import nn

from idsbench.models.layers import Recurrent, Transpose
from idsbench.models.network import Network

FILTERS, POOL = 32, 4


def _convolution(inputs: int) -> list[nn.Module]:
    return [
        nn.Unflatten(1, (1, inputs)),
        nn.Conv1d(1, FILTERS, kernel_size=5, padding=2),
        nn.MaxPool1d(POOL, ceil_mode=True),
        nn.ReLU(),
    ]


class MLP(Network):
    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        hidden = [nn.Linear(inputs, self.units), nn.ReLU(), nn.Linear(self.units, self.units), nn.ReLU()]
        return [*hidden, nn.Linear(self.units, outputs)]


class CNN(Network):
    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        dense = nn.Linear(FILTERS * -(-inputs // POOL), self.units)
        return [*_convolution(inputs), nn.Flatten(), dense, nn.ReLU(), nn.Linear(self.units, outputs)]


class CNNGRU(Network):
    kind: type[nn.GRU | nn.LSTM] = nn.GRU

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        recurrent = Recurrent(self.kind, FILTERS, self.units)
        return [*_convolution(inputs), Transpose(), recurrent, nn.Linear(self.units, outputs)]


class CNNLSTM(CNNGRU):
    kind = nn.LSTM
