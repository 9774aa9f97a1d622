"""The nearest-neighbour scorer as tensor operations: a whole population at a time, for a GPU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from idsbench.search.objectives import Objective, cost_of_votes
from idsbench.support.parallel import blocks
from idsbench.support.rows import Rows

BLOCK_ELEMENTS = 2**26
RUN = 64


def kth_smallest(values: Tensor, k: int) -> Tensor:
    """Along the last axis. The k smallest lie in the k runs with the smallest minima."""
    runs = values.unflatten(-1, (-1, RUN))
    chosen = runs.amin(dim=-1).topk(min(k, runs.shape[-2]), largest=False, sorted=False).indices
    few = runs.gather(-2, chosen[..., None].expand(*chosen.shape, RUN)).flatten(-2)
    return few.topk(k, largest=False, sorted=False).values.amax(dim=-1, keepdim=True)


class TensorScorer:
    """Keeps the rows on the device. Its sums round differently, so a near-tie can fall the other way."""

    def __init__(
        self,
        fit: Rows,
        score: Rows,
        k: int,
        device: str,
        objective: Objective = "error",
        class_weights: np.ndarray | None = None,
    ) -> None:
        self.objective, self.class_weights = objective, class_weights
        self.k, self.count = min(k + (class_weights is not None), len(fit)), len(fit)
        self.score, self.truth = torch.tensor(score.x, device=device), score.y
        # Rows are padded to whole runs, with rows that cast no vote.
        padding = ((0, -len(fit) % RUN), (0, 0))
        self.columns = torch.tensor(np.pad(fit.x, padding).T, device=device).contiguous()
        ballots = np.eye(max(fit.y.max(), score.y.max()) + 1, dtype=np.float32)[fit.y]
        self.ballots = torch.tensor(np.pad(ballots, padding), device=device)

    def __call__(self, masks: Sequence[np.ndarray]) -> list[float]:
        if not masks:
            return []
        population = self.columns.new_tensor(np.array(masks))
        votes = []
        queries = max(1, BLOCK_ELEMENTS // (self.count * max(population.shape)))
        for block in blocks(len(self.score), queries):
            # Squared differences are shared by all subsets: (query, input, row).
            squares = (self.score[block, :, None] - self.columns).square_()
            distances = population.expand(len(squares), -1, -1).bmm(squares)
            distances[..., self.count :] = torch.inf
            votes.append(distances.le_(kth_smallest(distances, self.k)) @ self.ballots)
        by_subset = torch.cat(votes).transpose(0, 1).cpu().numpy().astype(float)
        once = np.ones(len(self.truth), int)
        return [
            cost_of_votes(self.objective, each, self.truth, once, self.class_weights) for each in by_subset
        ]
