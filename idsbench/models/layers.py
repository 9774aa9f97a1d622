"""The layers that PyTorch lacks, or runs slowly on a CPU."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from idsbench.kernels import recurrence
from idsbench.support.parallel import blocks, parallel_map, threads


def in_parallel(kernel: Callable[[int, int], None], lanes: int) -> None:
    parallel_map(lambda part: kernel(part.start, part.stop), blocks(lanes, -(-lanes // threads())))


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, layer: "Recurrent", learning: bool, x: Tensor, *weights: Tensor) -> Tensor:
        rows, steps, width = x.shape
        directions, units = len(weights) // 4, layer.stock.hidden_size
        lanes = -(-rows // recurrence.LANE_ROWS) * directions
        shape = (lanes if learning else 1, directions, steps, width, units)
        spare = layer.workspaces.setdefault(shape, [])
        try:
            space = spare.pop()
        except IndexError:
            space = recurrence.workspace(*shape)
        arrays = [weight.numpy() for weight in weights]
        for side in range(directions):
            recurrence.pack(layer.lstm, *arrays[4 * side : 4 * side + 4], space.weights[side])
        out = np.empty((rows, steps if layer.sequence else 1, directions, units), np.float32)
        kernel = partial(recurrence.forward, layer.lstm, x.contiguous().numpy(), space, out)
        if learning:
            in_parallel(kernel, lanes)
            ctx.held = (layer.lstm, arrays, space, spare, out.shape)
        else:
            kernel(0, lanes)
            spare.append(space)
        return torch.from_numpy(out.reshape((rows, steps, -1) if layer.sequence else (rows, -1)))

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        lstm, arrays, space, spare, shape = ctx.held
        del ctx.held  # The pass overwrites the activations, so it can run only once.
        lanes, steps, lane_rows, depth = space.inputs.shape
        rows, directions, wanted = shape[0], shape[2], ctx.needs_input_grad[2]
        d_x = np.empty((directions * wanted, lanes // directions * lane_rows, steps, depth - 1), np.float32)
        w_ih, w_hh = (arrays[0], arrays[-4]), (arrays[1], arrays[-3])
        upstream = d_out.contiguous().numpy().reshape(shape)
        in_parallel(partial(recurrence.backward, lstm, upstream, w_ih, w_hh, space, d_x), lanes)
        sides = [
            recurrence.unpack(lstm, space.d_weights, side, directions, depth - 1)
            for side in range(directions)
        ]
        spare.append(space)
        d_input = torch.from_numpy(sum(d_x[1:], d_x[0])[:rows]) if wanted else None
        return None, None, d_input, *(torch.from_numpy(gradient) for side in sides for gradient in side)


class Recurrent(nn.Module):
    """A stock GRU or LSTM layer that gives its whole output `sequence`, or each direction's final state.

    A GPU runs the stock module. A CPU runs the same equations on the same weights in a fused kernel.
    """

    def __init__(
        self,
        kind: type[nn.GRU | nn.LSTM],
        width: int,
        units: int,
        *,
        both: bool = False,
        sequence: bool = False,
    ) -> None:
        super().__init__()
        self.stock = kind(width, units, batch_first=True, bidirectional=both)
        self.lstm, self.sequence = kind is nn.LSTM, sequence
        self.workspaces: dict[tuple[int, ...], list[recurrence.Workspace]] = {}

    def unfused(self, x: Tensor) -> Tensor:
        outputs, final = self.stock(x)
        return outputs if self.sequence else (final[0] if self.lstm else final).transpose(0, 1).flatten(1)

    def forward(self, x: Tensor) -> Tensor:
        if not x.is_cpu:
            return self.unfused(x)
        return _Fused.apply(self, torch.is_grad_enabled(), x, *self.stock.parameters())


class Steps(nn.Module):
    """Cut each row into steps of `width` inputs, padding the last with zeros."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, x: Tensor) -> Tensor:
        padding = -x.shape[1] % self.width
        return (nn.functional.pad(x, (0, padding)) if padding else x).reshape(len(x), -1, self.width)


class EmbeddedSteps(Steps):
    """Steps, each extended by a learnt piecewise-linear function of its inputs (Gorishniy et al., 2022).

    Every input has its own function, with `bins` equal pieces over its training range.
    """

    EXTRA = 16
    low: Tensor
    span: Tensor

    def __init__(self, width: int, inputs: int, bins: int) -> None:
        super().__init__(width)
        self.bins = bins
        self.rises = nn.Parameter(torch.zeros(-(-inputs // width), width * bins, self.EXTRA))
        self.register_buffer("low", torch.zeros(inputs))
        self.register_buffer("span", torch.ones(inputs))

    def forward(self, x: Tensor) -> Tensor:
        places = super().forward((x - self.low) * (self.bins / self.span))
        passed = (places[..., None] - torch.arange(self.bins, device=x.device)).clamp_(0, 1).sub_(0.5)
        extra = torch.einsum("rsp,spe->rse", passed.flatten(2), self.rises) * (2 / self.rises.shape[1] ** 0.5)
        return torch.cat([super().forward(x), extra], dim=2)
