"""Record a training step on a GPU once, and replay it as a CUDA graph.

A step of a small network is a hundred tiny kernels. Launching them one by one takes longer than running them.
"""

import threading
from collections.abc import Callable

import torch
from torch import Tensor, nn

from idsbench.support.targets import is_ours

# From a batch's rows, its dropout mask and its learning rate to its loss.
Step = Callable[[Tensor, Tensor, float | Tensor], Tensor]

PLAIN_LAYERS = (nn.Sequential, nn.Linear, nn.ReLU, nn.GRU, nn.LSTM, nn.Flatten, nn.Unflatten, nn.MaxPool2d)
# Networks train side by side, and a recording begins by synchronising the whole device.
_recording = threading.Lock()


def can_replay(network: nn.Module) -> bool:
    """A user's layer may branch on its data, and a recording would freeze that choice."""
    return all(type(layer) in PLAIN_LAYERS or is_ours(type(layer).__module__) for layer in network.modules())


class Replayed:
    """Runs `step` as it is the first time, and on a short last batch. Every other call replays it."""

    def __init__(self, step: Step) -> None:
        self._step, self._graph = step, torch.cuda.CUDAGraph()
        self._inputs: list[Tensor] = []

    def __call__(self, rows: Tensor, kept: Tensor, rate: float | Tensor) -> Tensor:
        if not self._inputs:
            loss = self._step(rows, kept, rate)
            self._inputs = [rows.clone(), kept.clone(), torch.zeros((), device=rows.device)]
            with _recording, torch.cuda.graph(self._graph, capture_error_mode="thread_local"):
                self._loss = self._step(*self._inputs)
            return loss
        own_rows, own_kept, own_rate = self._inputs
        if len(rows) != len(own_rows):
            return self._step(rows, kept, rate)
        own_rows.copy_(rows)
        own_kept.copy_(kept)
        own_rate.fill_(rate)
        self._graph.replay()
        return self._loss
