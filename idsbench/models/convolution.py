"""A convolution over a row's inputs, as PyTorch layers."""

import torch
from torch import Tensor, nn

FILTERS, POOL = 32, 4


class _Filters(nn.Conv1d):
    """Treats a row as an image one pixel high, with channels last: pooling is then several times as fast."""

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight[:, :, None].to(memory_format=torch.channels_last)
        return nn.functional.conv2d(x, weight, self.bias, padding="same")


class AsSteps(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x[:, :, 0].mT


def convolution(inputs: int) -> list[nn.Module]:
    pool = nn.MaxPool2d((1, POOL), ceil_mode=True)
    return [nn.Unflatten(1, (1, 1, inputs)), _Filters(1, FILTERS, kernel_size=5), pool, nn.ReLU()]
