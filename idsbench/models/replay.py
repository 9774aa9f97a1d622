"""CUDA graphs. A training step is a hundred tiny kernels, and launching each costs more than running it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

Step = Callable[..., None]
# Recording fails if another thread records or frees a graph meanwhile, so networks take turns on a GPU.
_turn = threading.Lock()


@contextmanager
def replayed(step: Step, device: torch.device) -> Iterator[Step]:
    """`step`, which takes tensors and works in place. A GPU records it once for each size of batch."""
    if device.type != "cuda":
        yield step
        return
    recordings: dict[int, tuple[torch.cuda.CUDAGraph, list[Tensor]]] = {}

    def replay(*tensors: Tensor) -> None:
        if recording := recordings.get(len(tensors[0])):
            for slot, tensor in zip(recording[1], tensors, strict=True):
                slot.copy_(tensor)
            recording[0].replay()
            return
        step(*tensors)  # Recording runs nothing, and libraries must have set themselves up before it.
        graph, slots = torch.cuda.CUDAGraph(), [tensor.clone() for tensor in tensors]
        with torch.cuda.graph(graph, capture_error_mode="thread_local"):
            step(*slots)
        recordings[len(tensors[0])] = graph, slots

    with _turn:
        try:
            yield replay
        finally:
            recordings.clear()
