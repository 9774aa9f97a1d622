"""A whole GRU or LSTM layer, forwards and backwards, without the interpreter.

The work is cut into lanes: a block of rows in one direction. A lane's matrices stay in cache, and each
lane keeps its own weight gradient, so the sum does not depend on which thread ran what.
"""

from typing import NamedTuple

import numpy as np

from idsbench.kernels.blas import product
from idsbench.kernels.gates import gru_backward, gru_forward, kernel, lstm_backward, lstm_forward

LANE_ROWS = 64
Sides = tuple[np.ndarray, np.ndarray]  # A PyTorch weight of the first direction and of the last.


class Workspace(NamedTuple):
    weights: np.ndarray  # (direction, slot, input + bias + state, unit)
    # By lane, then by step. Lanes that keep nothing for a backward pass share the first entry.
    inputs: np.ndarray  # With a last column of ones for the bias.
    gates: np.ndarray
    states: np.ndarray  # Step 0 is the zero state.
    cells: np.ndarray
    d_weights: np.ndarray


def workspace(lanes: int, directions: int, steps: int, width: int, units: int) -> Workspace:
    depth = width + 1 + units
    shapes = [
        (directions, 4, depth, units),
        (lanes, steps, LANE_ROWS, width + 1),
        (lanes, steps, 4, LANE_ROWS * units),
        (lanes, steps + 1, LANE_ROWS * units),
        (lanes, steps + 1, LANE_ROWS * units),
        (lanes, 4, depth, units),
    ]

    def aligned(shape: tuple[int, ...]) -> np.ndarray:
        """Vectors that straddle cache lines load at half speed."""
        size = int(np.prod(shape))
        spare = np.zeros(size + 16, np.float32)
        return spare[-spare.ctypes.data % 64 // 4 :][:size].reshape(shape)

    return Workspace(*map(aligned, shapes))


@kernel
def _slots(lstm: bool, gate: int) -> tuple[int, int]:
    """Where a PyTorch gate's input part and state part go."""
    return gate, gate if lstm or gate < 2 else 3


@kernel
def pack(
    lstm: bool, w_ih: np.ndarray, w_hh: np.ndarray, b_ih: np.ndarray, b_hh: np.ndarray, weights: np.ndarray
) -> None:
    """Transpose one direction's PyTorch weights into slots."""
    width, units = w_ih.shape[1], w_hh.shape[1]
    for gate in range(len(w_ih) // units):
        (first, second), top = _slots(lstm, gate), gate * units
        for k in range(width):
            for unit in range(units):
                weights[first, k, unit] = w_ih[top + unit, k]
        for k in range(units):
            for unit in range(units):
                weights[second, width + 1 + k, unit] = w_hh[top + unit, k]
        for unit in range(units):
            weights[second, width, unit] = b_hh[top + unit]
            weights[first, width, unit] = b_ih[top + unit] + (b_hh[top + unit] if first == second else 0)


@kernel
def unpack(
    lstm: bool, d_weights: np.ndarray, direction: int, directions: int, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Sum one direction's gradients over its lanes, in PyTorch's layout."""
    total, units = d_weights[direction], d_weights.shape[3]
    flat = total.reshape(-1)
    for lane in range(direction + directions, len(d_weights), directions):
        other = d_weights[lane].reshape(-1)
        for j in range(len(flat)):
            flat[j] += other[j]
    rows = (4 if lstm else 3) * units
    w_ih, w_hh = np.empty((rows, width), np.float32), np.empty((rows, units), np.float32)
    b_ih, b_hh = np.empty(rows, np.float32), np.empty(rows, np.float32)
    for row in range(rows):
        gate, unit = divmod(row, units)
        first, second = _slots(lstm, gate)
        for k in range(width):
            w_ih[row, k] = total[first, k, unit]
        for k in range(units):
            w_hh[row, k] = total[second, width + 1 + k, unit]
        b_ih[row], b_hh[row] = total[first, width, unit], total[second, width, unit]
    return w_ih, w_hh, b_ih, b_hh


@kernel
def forward(lstm: bool, x: np.ndarray, space: Workspace, out: np.ndarray, start: int, stop: int) -> None:
    """Run some lanes. `out` is (row, step, direction, unit); with one step, it takes the final states."""
    steps, width, directions, units = x.shape[1], x.shape[2], out.shape[2], out.shape[3]
    scratch = np.empty(10, np.int32)
    for lane in range(start, stop):
        block, direction = divmod(lane, directions)
        top, own = block * LANE_ROWS, lane % len(space.gates)
        count = min(LANE_ROWS, len(x) - top)
        inputs, gates, states = space.inputs[own], space.gates[own], space.states[own]
        cells, weights = space.cells[own], space.weights[direction]
        sums = gates.reshape(steps, 4, LANE_ROWS, units)
        matrices = states.reshape(steps + 1, LANE_ROWS, units)
        for t in range(steps):
            step = steps - 1 - t if direction else t
            for row in range(LANE_ROWS):
                source = top + min(row, count - 1)
                for k in range(width):
                    inputs[t, row, k] = x[source, step, k]
                inputs[t, row, width] = 1
            for slot in range(4):
                product(inputs[t], weights[slot, : width + 1], sums[t, slot], False, scratch, False)
                if t and (lstm or slot != 2):
                    product(matrices[t], weights[slot, width + 1 :], sums[t, slot], True, scratch, False)
            if lstm:
                lstm_forward(gates[t], cells[t], cells[t + 1], states[t + 1])
            else:
                gru_forward(gates[t], states[t], states[t + 1])
            if out.shape[1] == steps or t == steps - 1:
                place = step % out.shape[1]
                for row in range(count):
                    for k in range(units):
                        out[top + row, place, direction, k] = matrices[t + 1, row, k]


@kernel
def backward(
    lstm: bool,
    d_out: np.ndarray,
    w_ih: Sides,
    w_hh: Sides,
    space: Workspace,
    d_x: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Fill each lane's weight gradient, and `d_x` (direction, padded row, step, input) unless it is empty."""
    steps, width = space.inputs.shape[1], space.inputs.shape[3] - 1
    directions, units = d_out.shape[2], d_out.shape[3]
    scratch = np.empty(10, np.int32)
    for lane in range(start, stop):
        block, direction = divmod(lane, directions)
        top = block * LANE_ROWS
        inputs, gates, states = space.inputs[lane], space.gates[lane], space.states[lane]
        cells, d_weights = space.cells[lane], space.d_weights[lane]
        d_sums = gates.reshape(steps, 4, LANE_ROWS, units)
        matrices = states.reshape(steps + 1, LANE_ROWS, units)
        d_state, d_cell = np.zeros(LANE_ROWS * units, np.float32), np.zeros(LANE_ROWS * units, np.float32)
        d_matrix = d_state.reshape(LANE_ROWS, units)
        d_weights[:] = 0
        for t in range(steps - 1, -1, -1):
            step = steps - 1 - t if direction else t
            if d_out.shape[1] == steps or t == steps - 1:
                place = step % d_out.shape[1]
                for row in range(min(LANE_ROWS, len(d_out) - top)):
                    for k in range(units):
                        d_matrix[row, k] += d_out[top + row, place, direction, k]
            if lstm:
                lstm_backward(gates[t], cells[t], cells[t + 1], d_state, d_cell)
            else:
                gru_backward(gates[t], states[t], d_state)
            for slot in range(4):
                product(inputs[t], d_sums[t, slot], d_weights[slot, : width + 1], True, scratch, True)
            for gate in range(4 if lstm else 3):
                (first, second), part = _slots(lstm, gate), slice(gate * units, (gate + 1) * units)
                if len(d_x):
                    d_input = d_x[direction, top : top + LANE_ROWS, step]
                    product(d_sums[t, first], w_ih[direction][part], d_input, gate > 0, scratch, False)
                if t:
                    d_sum = d_sums[t, second]
                    product(matrices[t], d_sum, d_weights[second, width + 1 :], True, scratch, True)
                    product(d_sum, w_hh[direction][part], d_matrix, gate > 0 or not lstm, scratch, False)
