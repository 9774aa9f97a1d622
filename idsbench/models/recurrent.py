"""The papers' recurrent networks. A row becomes a sequence by cutting it into steps, in column order."""

from dataclasses import dataclass

from torch import nn

from idsbench.bounds import Count
from idsbench.models.layers import Recurrent, Steps, TimeAttention
from idsbench.models.network import Network

# PyTorch scales input weights by the number of units, which leaves a few inputs in [0, 1] too faint.
INPUT_GAIN = 6.0


class RecurrentNetwork(Network):
    def reader(
        self, inputs: int, kind: type[nn.GRU | nn.LSTM], *, both: bool = False, sequence: bool = False
    ) -> list[nn.Module]:
        width = -(-inputs // self.steps) if self.steps else min(self.step_width, inputs)
        layer = Recurrent(kind, width, self.units, both=both, sequence=sequence)
        for name, weights in layer.named_parameters():
            if "weight_ih" in name:
                nn.init.normal_(weights, std=INPUT_GAIN / width**0.5)
        return [Steps(width), layer]


class GRU(RecurrentNetwork):
    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        return [*self.reader(inputs, nn.GRU), nn.Linear(self.units, outputs)]


class BiGRU(RecurrentNetwork):
    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        return [*self.reader(inputs, nn.GRU, both=True), nn.Linear(2 * self.units, outputs)]


class LSTM(RecurrentNetwork):
    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        return [*self.reader(inputs, nn.LSTM), nn.Linear(self.units, outputs)]


class DRNN(RecurrentNetwork):
    """Two LSTM layers."""

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        second = Recurrent(nn.LSTM, self.units, self.units)
        return [*self.reader(inputs, nn.LSTM, sequence=True), second, nn.Linear(self.units, outputs)]


@dataclass(kw_only=True)
class BiLSTM(RecurrentNetwork):
    """With multi-head attention over time."""

    heads: Count = 4

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        attention = TimeAttention(2 * self.units, self.heads)
        return [
            *self.reader(inputs, nn.LSTM, both=True, sequence=True),
            attention,
            nn.Linear(attention.width, outputs),
        ]
