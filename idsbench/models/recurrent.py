"""The papers' recurrent networks. A row becomes a sequence by cutting it into steps, in column order."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from idsbench.models.attention import TimeAttention
from idsbench.models.layers import EmbeddedSteps, Recurrent, Steps
from idsbench.models.network import Network
from idsbench.support.bounds import Count

STEP_WIDTHS, FEWEST_STEPS = (8, 4, 2), 5
# The input weights of the gentlest unit and of the steepest.
GAINS = (10.0, 60.0)
SIDE_GAIN = 0.1  # Of a gate's other inputs.
# Those gains suit values that typically lie `APART`. Where they are `CROWDED`, gates are steeper to match.
APART, CROWDED, SAMPLE_ROWS = 0.25, 0.03, 256


def _typical_distances(anchors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From (gate, input) values to (row, gate, input) ones. Equal values say nothing of the scale."""
    distances = abs(others - anchors)
    medians = np.median(distances, axis=0)
    typical = np.where(medians > 0, medians, distances.mean(axis=0))
    # The floors keep float32 rounding from deciding a gate.
    return np.where(typical > 0, np.maximum(typical, 1e-3 * abs(anchors)).clip(1e-7), 1)


class RecurrentNetwork(Network):
    """The base of networks that read a row as steps. `reader` gives their first layers."""

    def reader(
        self, inputs: int, kind: type[nn.GRU | nn.LSTM], *, both: bool = False, sequence: bool = False
    ) -> list[nn.Module]:
        width = self.step_width or next((w for w in STEP_WIDTHS if -(-inputs // w) >= FEWEST_STEPS), 1)
        width = -(-inputs // self.steps) if self.steps else min(width, inputs)
        steps = EmbeddedSteps(width, inputs, self.bins) if self.bins else Steps(width)
        width += EmbeddedSteps.EXTRA if self.bins else 0
        return [steps, Recurrent(kind, width, self.units, both=both, sequence=sequence)]

    @torch.no_grad()
    def initialize(self, network: nn.Sequential, x: np.ndarray) -> None:
        """Start each gate as an edge through a random training row, mostly along one input.

        Attacks differ from benign flows by narrow ranges of a few inputs. From PyTorch's faint input
        weights, training takes many times as long to resolve them. Under min-max scaling, most values of a
        heavy-tailed input lie within a thousandth of each other, and it never does.
        """
        steps, rng = network[0], np.random.default_rng(self.seed)
        if isinstance(steps, EmbeddedSteps):  # The embedding does the same job.
            steps.low.copy_(self.tensor(x.min(axis=0)))
            steps.span.copy_(self.tensor(np.ptp(x, axis=0).clip(1e-6)))
            return
        weights = dict(network[1].named_parameters())
        for name in [name for name in weights if "weight_ih" in name]:
            gates, width = weights[name].shape
            drawn = steps(self.tensor(x[rng.integers(len(x), size=gates + SAMPLE_ROWS)])).cpu().numpy()
            at = rng.integers(drawn.shape[1], size=gates)
            anchors = drawn[range(gates), at]
            gains = np.resize(np.geomspace(*GAINS, self.units), (gates, 1))
            gains = gains * (SIDE_GAIN + (np.arange(width) == rng.integers(width, size=(gates, 1))))
            distances = _typical_distances(anchors, drawn[gates:, at])
            gains *= np.where(distances < CROWDED, APART / distances, 1)
            slopes = (gains * rng.standard_normal((gates, width))).astype(np.float32)
            weights[name].copy_(self.tensor(slopes))
            weights[name.replace("weight", "bias")].copy_(self.tensor(-(slopes * anchors).sum(axis=1)))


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
