"""The element-wise half of PyTorch's GRU and LSTM equations, forwards and backwards, on flat arrays.

`gates` holds four slots. An LSTM's are i, f, g, o; a GRU's are r, z, and the input's and the state's
share of n. Going forwards they turn from sums into activations, and backwards into gradients.
"""

import numpy as np

from idsbench.kernels.compiling import compiled

kernel = compiled(fastmath=True, error_model="numpy")
F = np.float32
ONE, HALF = F(1), F(0.5)


@compiled(inline="always")
def tanh(x: np.float32) -> np.float32:
    """A rational approximation that vectorises, exact to float32 rounding. The coefficients are Eigen's."""
    x = min(max(x, F(-7.9053111)), F(7.9053111))
    s = x * x
    odd = (F(-2.76076847742355e-16) * s + F(2.00018790482477e-13)) * s + F(-8.60467152213735e-11)
    odd = ((odd * s + F(5.12229709037114e-08)) * s + F(1.48572235717979e-05)) * s + F(6.37261928875436e-04)
    even = (F(1.19825839466702e-06) * s + F(1.18534705686654e-04)) * s + F(2.26843463243900e-03)
    return x * (odd * s + F(4.89352455891786e-03)) / (even * s + F(4.89352518554385e-03))


@compiled(inline="always")
def sigmoid(x: np.float32) -> np.float32:
    return HALF * tanh(HALF * x) + HALF


@kernel
def gru_forward(gates: np.ndarray, before: np.ndarray, after: np.ndarray) -> None:
    r, z, n, recurrent = gates[0], gates[1], gates[2], gates[3]
    for j in range(len(after)):
        reset, update = sigmoid(r[j]), sigmoid(z[j])
        new = tanh(n[j] + reset * recurrent[j])
        r[j], z[j], n[j], after[j] = reset, update, new, new + update * (before[j] - new)


@kernel
def gru_backward(gates: np.ndarray, before: np.ndarray, d_state: np.ndarray) -> None:
    r, z, n, recurrent = gates[0], gates[1], gates[2], gates[3]
    for j in range(len(d_state)):
        reset, update, new, d = r[j], z[j], n[j], d_state[j]
        d_new = d * (ONE - update) * (ONE - new * new)
        r[j] = d_new * recurrent[j] * reset * (ONE - reset)
        z[j] = d * (before[j] - new) * update * (ONE - update)
        n[j], recurrent[j], d_state[j] = d_new, d_new * reset, d * update


@kernel
def lstm_forward(gates: np.ndarray, cell_before: np.ndarray, cell: np.ndarray, after: np.ndarray) -> None:
    i, f, g, o = gates[0], gates[1], gates[2], gates[3]
    for j in range(len(after)):
        enter, forget, new = sigmoid(i[j]), sigmoid(f[j]), tanh(g[j])
        i[j], f[j], g[j], cell[j] = enter, forget, new, forget * cell_before[j] + enter * new
    for j in range(len(after)):
        show = sigmoid(o[j])
        o[j], after[j] = show, show * tanh(cell[j])


@kernel
def lstm_backward(
    gates: np.ndarray, cell_before: np.ndarray, cell: np.ndarray, d_state: np.ndarray, d_cell: np.ndarray
) -> None:
    i, f, g, o = gates[0], gates[1], gates[2], gates[3]
    for j in range(len(d_state)):
        show, squashed = o[j], tanh(cell[j])
        d_cell[j] += d_state[j] * show * (ONE - squashed * squashed)
        o[j] = d_state[j] * squashed * show * (ONE - show)
    for j in range(len(d_state)):
        enter, forget, new, d = i[j], f[j], g[j], d_cell[j]
        i[j] = d * new * enter * (ONE - enter)
        f[j] = d * cell_before[j] * forget * (ONE - forget)
        g[j], d_cell[j] = d * enter * (ONE - new * new), d * forget
