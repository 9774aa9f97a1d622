"""The extreme learning machine: a fixed random hidden layer, and output weights by ridge regression."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from idsbench.models.base import ScoringClassifier
from idsbench.models.derived import derived
from idsbench.models.weighing import Weighing
from idsbench.support.bounds import Device, Positive
from idsbench.support.devices import resolve_device
from idsbench.support.parallel import blocks, parallel_map
from idsbench.support.rows import Rows


@dataclass(kw_only=True)
class ELM(ScoringClassifier, Weighing):
    """An extreme learning machine (Huang et al., 2006) of `units` sigmoid units, with the penalty `ridge`."""

    units: Annotated[int, Field(ge=1, le=8192)] = 512
    ridge: Positive = 1e-3
    device: Device = "auto"

    @derived
    def layer(self) -> Tensor:
        return torch.tensor(self.hidden_, device=resolve_device(self.device))

    @derived
    def readout(self) -> Tensor:
        """A row for each class: this way round, the thin product is four times as fast."""
        return torch.tensor(self.output_, device=self.layer.device).T.contiguous()

    def activations(self, x: np.ndarray) -> Tensor:
        rows = torch.tensor(x, device=self.layer.device)
        return torch.addmm(self.layer[-1], rows, self.layer[:-1]).sigmoid_().double()

    def learn_scores(self, train: Rows) -> None:
        """Solve (HᵀWH + λI)β = HᵀWY, summing over blocks of rows."""
        shape = (self.n_features_in_ + 1, self.units)
        self.hidden_ = np.random.default_rng(self.seed).uniform(-1, 1, shape).astype(np.float32)
        identity = torch.eye(self.class_count, dtype=torch.float64, device=self.layer.device)
        labels = torch.tensor(train.y, device=self.layer.device)
        roots = identity.new_tensor(self.class_weights(train.y) ** 0.5)[labels, None]

        def moments(part: slice) -> Tensor:
            total = identity.new_zeros(self.units, self.units + self.class_count)
            for block in blocks(part.stop - part.start, 2048):
                hidden = self.activations(train.x[part][block]).mul_(roots[part][block])
                total[:, : self.units].addmm_(hidden.T, hidden)
                total[:, self.units :].addmm_(hidden.T, identity[labels[part][block]] * roots[part][block])
            return total

        parts = blocks(len(train), max(16384, len(train) // 16))
        total = torch.stack(parallel_map(moments, parts)).sum(dim=0)
        total.diagonal().add_(self.ridge)
        total = total.cpu()  # On a GPU, the first call of `torch.linalg` is not safe beside other threads.
        solved = torch.linalg.solve(total[:, : self.units], total[:, self.units :])
        self.output_ = solved.contiguous().numpy()

    def scores(self, x: np.ndarray) -> np.ndarray:
        return (self.readout @ self.activations(x).T).cpu().numpy().T
