"""AE-RF: a random forest on an autoencoder's code."""

import numpy as np
import torch
from torch import nn

from idsbench.models.forests import RandomForest
from idsbench.models.network import Network
from idsbench.models.training import outputs, train_network
from idsbench.support.rows import Rows

ENCODER_LAYERS = 3


class AutoencoderForest(Network):
    """Trains an autoencoder on the inputs, and a random forest on its code of `units` / 4 numbers."""

    def layers(self, inputs: int, outputs: int) -> list[nn.Module]:
        code = max(2, self.units // 4)
        encoder = [nn.Linear(inputs, self.units), nn.ReLU(), nn.Linear(self.units, code)]
        return [*encoder, nn.Linear(code, self.units), nn.ReLU(), nn.Linear(self.units, inputs)]

    def learn(self, train: Rows, validation: Rows) -> None:
        network, error = self.build(), nn.functional.mse_loss
        fit, check = self.tensor(train.x), self.tensor(validation.x)
        self.losses_ = train_network(self, network, (fit, fit), (check, check), error, error)
        self.keep(network)
        codes, checked = (outputs(network[:ENCODER_LAYERS], x).cpu().numpy() for x in (fit, check))
        self.forest_ = RandomForest(seed=self.seed, class_weight=self.class_weight).fit(
            codes, train.y, Rows(checked, validation.y)
        )

    @torch.no_grad()
    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return self.forest_.probabilities(self.network[:ENCODER_LAYERS](self.tensor(x)).cpu().numpy())
