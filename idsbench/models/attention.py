"""Multi-head attention over time, as MM-WMVEDL's BiLSTM has it.

In each head, O = outputs·P, s = softmax(o·(O·W)ᵀ) for O's last row o, and the context is s·O. The products
are reordered so that P meets one vector for each row and head, instead of every step's.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from idsbench.kernels.blas import product
from idsbench.kernels.gates import kernel
from idsbench.kernels.recurrence import LANE_ROWS
from idsbench.models.layers import in_parallel


class Trace(NamedTuple):
    """What the backward pass needs, by head and row. Without one to come, all lanes share their rows."""

    keys: np.ndarray  # o·Wᵀ
    queries: np.ndarray  # The keys, taken back through P.
    shares: np.ndarray  # s
    pooled: np.ndarray  # s·outputs


@kernel
def _dots(steps: np.ndarray, vector: np.ndarray, out: np.ndarray) -> None:
    for t in range(len(steps)):
        total = np.float32(0)
        for k in range(len(vector)):
            total += steps[t, k] * vector[k]
        out[t] = total


@kernel
def _mix(steps: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    out[:] = 0
    for t in range(len(steps)):
        for k in range(len(out)):
            out[k] += weights[t] * steps[t, k]


@kernel
def _forward(
    x: np.ndarray, maps: np.ndarray, swapped: np.ndarray, trace: Trace, out: np.ndarray, start: int, stop: int
) -> None:
    """`maps` holds P·Wᵀ and P for each head, and `swapped` their transposes."""
    scratch = np.empty(10, np.int32)
    for top in range(start * LANE_ROWS, stop * LANE_ROWS, LANE_ROWS):
        rows, own = x[top : top + LANE_ROWS], top % trace.keys.shape[1]
        end = own + len(rows)
        for head in range(maps.shape[1]):
            keys, queries = trace.keys[head, own:end], trace.queries[head, own:end]
            shares, pooled = trace.shares[head, own:end], trace.pooled[head, own:end]
            product(rows[:, -1], maps[0, head], keys, False, scratch, False)
            product(keys, swapped[1, head], queries, False, scratch, False)
            for row in range(len(rows)):
                share = shares[row]
                _dots(rows[row], queries[row], share)
                largest, total = share.max(), np.float32(0)
                for t in range(len(share)):
                    share[t] = np.exp(share[t] - largest)
                    total += share[t]
                for t in range(len(share)):
                    share[t] /= total
                _mix(rows[row], share, pooled[row])
            product(pooled, maps[1, head], out[top : top + LANE_ROWS, head], False, scratch, False)


@kernel
def _backward(
    x: np.ndarray,
    maps: np.ndarray,
    swapped: np.ndarray,
    trace: Trace,
    d_out: np.ndarray,
    d_x: np.ndarray,
    d_maps: np.ndarray,
    start: int,
    stop: int,
) -> None:
    scratch, d_scores = np.empty(10, np.int32), np.empty(x.shape[1], np.float32)
    for lane in range(start, stop):
        own = slice(lane * LANE_ROWS, min((lane + 1) * LANE_ROWS, len(x)))
        rows, d_rows = x[own], d_x[own]
        d_rows[:] = 0
        for head in range(maps.shape[1]):
            keys, queries, shares = trace.keys[head, own], trace.queries[head, own], trace.shares[head, own]
            d_keys, d_queries, d_pooled = np.empty_like(keys), np.empty_like(queries), np.empty_like(queries)
            product(d_out[own, head], swapped[1, head], d_pooled, False, scratch, False)
            product(trace.pooled[head, own], d_out[own, head], d_maps[lane, 1, head], False, scratch, True)
            for row in range(len(rows)):
                _dots(rows[row], d_pooled[row], d_scores)
                mean = np.float32(0)
                for t in range(len(d_scores)):
                    mean += shares[row, t] * d_scores[t]
                for t in range(len(d_scores)):
                    share = shares[row, t]
                    d_score = d_scores[t] = share * (d_scores[t] - mean)
                    for k in range(x.shape[2]):
                        d_rows[row, t, k] += share * d_pooled[row, k] + d_score * queries[row, k]
                _mix(rows[row], d_scores, d_queries[row])
            product(d_queries, maps[1, head], d_keys, False, scratch, False)
            product(d_queries, keys, d_maps[lane, 1, head], True, scratch, True)
            product(rows[:, -1], d_keys, d_maps[lane, 0, head], False, scratch, True)
            product(d_keys, swapped[0, head], d_rows[:, -1], True, scratch, False)


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, learning: bool, x: Tensor, maps: Tensor) -> Tensor:
        (rows, steps, width), (_, heads, _, size) = x.shape, maps.shape
        kept, lanes = rows if learning else LANE_ROWS, -(-rows // LANE_ROWS)
        trace = Trace(*(np.empty((heads, kept, last), np.float32) for last in (size, width, steps, width)))
        ctx.held = (*(part.contiguous().numpy() for part in (x, maps, maps.mT)), trace)
        out = np.empty((rows, heads, size), np.float32)
        kernel = partial(_forward, *ctx.held, out)
        in_parallel(kernel, lanes) if learning else kernel(0, lanes)
        return torch.from_numpy(out.reshape(rows, -1))

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[None, Tensor, Tensor]:
        x, maps = ctx.held[:2]
        d_x, d_maps = np.empty_like(x), np.empty((-(-len(x) // LANE_ROWS), *maps.shape), np.float32)
        d_heads = d_out.contiguous().numpy().reshape(len(x), maps.shape[1], -1)
        in_parallel(partial(_backward, *ctx.held, d_heads, d_x, d_maps), len(d_maps))
        return None, torch.from_numpy(d_x), torch.from_numpy(d_maps.sum(axis=0))


class TimeAttention(nn.Module):
    """As with `Recurrent`, a GPU runs PyTorch's own operations and a CPU a fused kernel."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        size = -(-width // heads)
        self.width = size * heads
        self.projection = nn.Parameter(torch.randn(heads, width, size) / width**0.5)
        self.score = nn.Parameter(torch.randn(heads, size, size) / size**0.5)

    def unfused(self, outputs: Tensor) -> Tensor:
        last = outputs[:, -1].expand(len(self.score), -1, -1)
        query = last @ self.projection @ self.score.mT @ self.projection.mT  # (head, row, width)
        shares = (query.transpose(0, 1) @ outputs.mT).softmax(dim=2)
        return ((shares @ outputs).transpose(0, 1) @ self.projection).transpose(0, 1).flatten(1)

    def forward(self, outputs: Tensor) -> Tensor:
        if not outputs.is_cpu:
            return self.unfused(outputs)
        maps = torch.stack([self.projection @ self.score.mT, self.projection])
        return _Fused.apply(torch.is_grad_enabled(), outputs, maps)
