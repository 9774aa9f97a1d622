"""Where tensors live."""

from idsbench.bounds import Device
from idsbench.errors import UserError


def resolve_device(device: Device) -> str:
    if device == "cpu":
        return "cpu"
    import torch  # Takes a second, which runs without a network or a GPU need not pay.

    if torch.cuda.is_available():
        return "cuda"
    if device == "cuda":
        raise UserError("device=cuda, but PyTorch finds no GPU. Use device=cpu or device=auto.")
    return "cpu"
