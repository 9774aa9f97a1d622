"""The one evaluation loop: budget, cache and progress for any optimiser and any cost."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from idsbench.optimizers.base import Optimizer
from idsbench.support import progress
from idsbench.support.parallel import serial_libraries

Candidate = TypeVar("Candidate", bound=Hashable)


@dataclass(frozen=True)
class Minimum(Generic[Candidate]):
    best: Candidate
    best_cost: float
    distinct: int
    convergence: list[float]  # The best cost after each evaluation.

    def summary(self) -> dict:
        return {
            "evaluations": len(self.convergence),
            "distinct": self.distinct,
            "best_cost": self.best_cost,
            "convergence": self.convergence,
        }


def minimize(
    optimizer: Optimizer,
    dimensions: int,
    decode: Callable[[np.ndarray], Candidate],
    score: Callable[[list[Candidate]], Sequence[float]],
    *,
    evaluations: int,
    seed: int,
    name: str,
    given: Sequence[Candidate] = (),
) -> Minimum[Candidate]:
    """Search the unit box. `decode` turns a point into a candidate; `score` gets those not seen before.

    The `given` candidates are scored first and count towards the budget, as cache hits do. Of equal
    costs the earliest wins.
    """
    search = optimizer.start(np.zeros(dimensions), np.ones(dimensions), evaluations - len(given), seed)
    costs: dict[Candidate, float] = {}
    history: list[float] = []
    with progress.task(name, evaluations) as advance, progress.shown_by(), serial_libraries():
        while len(history) < evaluations:
            proposed = [decode(point) for point in search.ask()]
            batch = proposed if history else [*given, *proposed]
            new = [candidate for candidate in dict.fromkeys(batch) if candidate not in costs]
            costs.update(zip(new, map(float, score(new)), strict=True))
            history += [costs[candidate] for candidate in batch]
            if proposed:
                search.tell(np.array([costs[candidate] for candidate in proposed]))
            advance(len(batch))
    best = min(costs, key=costs.__getitem__)
    return Minimum(best, costs[best], len(costs), np.minimum.accumulate(history).tolist())
