"""The one training loop for all networks: Adam on a one-cycle schedule, with early stopping."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from idsbench.models.base import BLOCK_ROWS, Diverged
from idsbench.models.replay import Replayed, Step, can_replay
from idsbench.models.trained import Trained
from idsbench.support import progress
from idsbench.support.parallel import parallel_map

WARM_UP = 0.15
ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.99, "eps": 1e-8, "weight_decay": 0.0}
ADAM |= {"fused": True, "amsgrad": False, "maximize": False}
Pair = tuple[Tensor, Tensor]  # Inputs and targets.
Loss = Callable[[Tensor, Tensor], Tensor]


def one_cycle(done: float) -> float:
    """The share of the peak learning rate: a linear rise, then a cosine fall to nothing."""
    if done < WARM_UP:
        return 0.04 + 0.96 * done / WARM_UP
    return (1 + math.cos(math.pi * (done - WARM_UP) / (1 - WARM_UP))) / 2


def outputs(network: nn.Module, x: Tensor) -> Tensor:
    return torch.cat(parallel_map(torch.no_grad()(network.__call__), x.split(BLOCK_ROWS)))


def _adam_step(network: nn.Sequential, train: Pair, loss_of: Loss) -> Step:
    """A function that learns from one batch, and returns its loss."""
    (x, y), (*body, head) = train, network
    parameters: list[Tensor] = [each for each in network.parameters() if each.requires_grad]
    means, squares = ([torch.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    counts = [torch.zeros((), device=x.device) for _ in parameters]

    def step(rows: Tensor, kept: Tensor, rate: float | Tensor) -> Tensor:
        hidden = x.index_select(0, rows)
        for layer in body:
            hidden = layer(hidden)
        loss = loss_of(head(hidden * kept), y.index_select(0, rows))
        found = torch.autograd.grad(loss, parameters, materialize_grads=True)
        gradients = [gradient.contiguous() for gradient in found]
        with torch.no_grad():
            # The functional form: torch.optim.Adam costs a second to import its compiler.
            adam(parameters, gradients, means, squares, [], counts, lr=rate, **ADAM)
        return loss.detach()

    return Replayed(step) if x.is_cuda and can_replay(network) else step


def _batches(
    settings: Trained, x: Tensor, width: int, epoch: int, rng: np.random.Generator
) -> Iterator[tuple[Tensor, Tensor, float]]:
    """For each step of an epoch: its rows, its dropout mask of `width` columns, and its learning rate."""
    size, epochs = min(settings.batch_size, len(x)), settings.epochs_for(len(x))
    batches = torch.from_numpy(rng.permutation(len(x))).to(x.device).split(size)
    # Batches are random, so sliding over one sheet of dropout masks is as good as drawing anew.
    sheet = rng.random((2 * size, width), np.float32) >= settings.dropout
    masks = torch.from_numpy(sheet).to(x.device) / (1 - settings.dropout)
    shifts = rng.integers(size, size=len(batches)).tolist()
    for number, (rows, shift) in enumerate(zip(batches, shifts, strict=True)):
        rate = settings.learning_rate * one_cycle((epoch + number / len(batches)) / epochs)
        # A short last batch is noisier, so it takes a shorter step.
        yield rows, masks[shift : shift + len(rows)], rate * len(rows) / size


def train_network(
    settings: Trained,
    network: nn.Sequential,
    train: Pair,
    validation: Pair,
    loss_of: Loss,
    criterion: Callable[[Tensor, Tensor], Tensor | float],
) -> dict[str, list[float]]:
    """Leaves the weights of the epoch with the lowest validation `criterion`, and returns the losses.

    Dropout acts on the input of the network's last layer, if that is linear.
    """
    name, x, rng = type(settings).__name__, train[0], np.random.default_rng(settings.seed)
    epochs, width = settings.epochs_for(len(x)), getattr(network[-1], "in_features", 1)
    losses: dict[str, list[float]] = {"train": [], "validation": []}
    best, best_epoch, best_weights = math.inf, 0, {}
    # Batch normalisation, which keeps buffers, cannot learn from a last batch of one row.
    least_rows = 2 if any(network.named_buffers()) else 1
    step = _adam_step(network, train, loss_of)
    with progress.task(f"Training {name}", epochs) as advance:
        for epoch in range(epochs):
            total, count = torch.zeros((), device=x.device), 0
            network.train()
            for batch in _batches(settings, x, width, epoch, rng):
                if len(batch[0]) >= least_rows:
                    total, count = total + step(*batch), count + 1
            found = outputs(network.eval(), validation[0])
            losses["train"].append(float(total) / max(1, count))
            losses["validation"].append(float(loss_of(found, validation[1])))
            if not all(math.isfinite(curve[-1]) for curve in losses.values()):
                raise Diverged(f"{name} diverged. Lower model.learning_rate, or scale the inputs.")
            if (score := float(criterion(found, validation[1]))) < best:
                best, best_epoch = score, epoch
                best_weights = {key: value.clone() for key, value in network.state_dict().items()}
            advance(1)
            if settings.patience and epoch - best_epoch >= settings.patience:
                break
    network.load_state_dict(best_weights)
    return losses
