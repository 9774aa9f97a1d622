"""The papers' recurrent networks. A row becomes a sequence by cutting it into steps, in column order."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from idsbench.models.attention import TimeAttention
from idsbench.models.layers import Recurrent, Steps
from idsbench.models.network import Network
from idsbench.support.bounds import Count

STEP_WIDTHS, FEWEST_STEPS = (8, 4, 2), 5
# The input weights of the gentlest unit and of the steepest.
GAINS = (10.0, 60.0)


class RecurrentNetwork(Network):
    """The base of networks that read a row as steps. `reader` gives their first layers."""

    def reader(
        self, inputs: int, kind: type[nn.GRU | nn.LSTM], *, both: bool = False, sequence: bool = False
    ) -> list[nn.Module]:
        """Steps are a recurrent net's depth, so a narrow row is cut into narrower ones."""
        width = self.step_width or next((w for w in STEP_WIDTHS if -(-inputs // w) >= FEWEST_STEPS), 1)
        width = -(-inputs // self.steps) if self.steps else min(width, inputs)
        return [Steps(width), Recurrent(kind, width, self.units, both=both, sequence=sequence)]

    @torch.no_grad()
    def initialize(self, network: nn.Sequential, x: np.ndarray) -> None:
        """Start each gate as an edge through a random training row.

        Attacks differ from benign flows by narrow ranges of a few inputs. From PyTorch's faint input
        weights, training takes many times as long to resolve them.
        """
        rng, weights = np.random.default_rng(self.seed), dict(network[1].named_parameters())
        for name in [name for name in weights if "weight_ih" in name]:
            gates, width = weights[name].shape
            gains = np.resize(np.geomspace(*GAINS, self.units), (gates, 1)) / width**0.5
            slopes = self.tensor((gains * rng.standard_normal((gates, width))).astype(np.float32))
            steps = network[0](self.tensor(x[rng.integers(len(x), size=gates)]))
            anchors = steps[range(gates), rng.integers(steps.shape[1], size=gates).tolist()]
            weights[name].copy_(slopes)
            weights[name.replace("weight", "bias")].copy_(-(slopes * anchors).sum(dim=1))


class GRU(RecurrentNetwork):
    """One GRU layer, classifying from its final state. Its parameters are those of `Trained`."""

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        return [*self.reader(inputs, nn.GRU), nn.Linear(self.units, outputs)]


class BiGRU(RecurrentNetwork):
    """A GRU in each direction, classifying from both final states: IMVO-DLIDS's classifier."""

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        return [*self.reader(inputs, nn.GRU, both=True), nn.Linear(2 * self.units, outputs)]


class LSTM(RecurrentNetwork):
    """One LSTM layer, classifying from its final state."""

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
