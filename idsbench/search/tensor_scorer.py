"""The nearest-neighbour scorer as tensor operations: a whole population at a time, for a GPU."""

from collections.abc import Sequence

import numpy as np
import torch

from idsbench.parallel import blocks
from idsbench.rows import Rows

BLOCK_ELEMENTS = 2**26


class TensorScorer:
    """Keeps the rows on the device. Its sums round differently, so a near-tie can fall the other way."""

    def __init__(self, fit: Rows, score: Rows, k: int, device: str) -> None:
        self.k = min(k, len(fit))
        self.fit, self.score, self.truth = (
            torch.tensor(array, device=device) for array in (fit.x, score.x, score.y)
        )
        self.ballots = torch.nn.functional.one_hot(torch.tensor(fit.y, device=device)).float()

    def __call__(self, masks: Sequence[np.ndarray]) -> list[float]:
        if not masks:
            return []
        population = torch.tensor(np.array(masks), dtype=torch.float32, device=self.fit.device)
        wrong = torch.zeros(len(masks), dtype=torch.int64, device=self.fit.device)
        for block in blocks(
            len(self.score), max(1, BLOCK_ELEMENTS // (len(self.fit) * max(population.shape)))
        ):
            # Squared differences are shared by all subsets: (query, input, row).
            squares = (self.score[block, :, None] - self.fit.T).square_()
            distances = population @ squares
            radius = distances.topk(self.k, largest=False).values[..., -1:]
            votes = (distances <= radius).float() @ self.ballots
            wrong += (votes.argmax(dim=2) != self.truth[block, None]).sum(dim=0)
        return [count / len(self.score) for count in wrong.tolist()]
