"""What every optimiser shares: the budget, the bounds, the best point so far, and ask/tell."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

Steps = Generator[np.ndarray, np.ndarray, None]


@dataclass(frozen=True, kw_only=True)
class Optimizer(ABC):
    """The base of every optimiser. Write `steps`; it can then select features and tune models.

    The parameters are dataclass fields, which become the keys of its YAML file. The budget, the bounds, the
    cache and the threads are taken care of.

    Parameters:
        population: By default the square root of the budget, from 4 to 30.

    Example:
        >>> class HillClimb(Optimizer):
        ...     def steps(self, search):
        ...         yield search.uniform()
        ...         while True:
        ...             yield search.best + 0.2 * (search.per_coordinate() - 0.5) * search.span
        >>> search = HillClimb().start(np.zeros(2), np.ones(2), budget=200, seed=0)
        >>> while not search.done:
        ...     search.tell(np.square(search.ask() - 0.3).sum(axis=1))
        >>> search.best.round(1).tolist()
        [0.3, 0.3]
    """

    population: Annotated[int, Field(ge=2)] | None = None

    @abstractmethod
    def steps(self, search: Search) -> Steps:
        """Search for ever: `costs = yield points`. The points are clipped to the box in place."""

    def start(self, lower: np.ndarray, upper: np.ndarray, budget: int, seed: int) -> Search:
        return Search(self, lower, upper, budget, seed)


class Search:
    """One minimisation in progress. Call `ask` and `tell` in turn until it is `done`."""

    def __init__(
        self, optimizer: Optimizer, lower: np.ndarray, upper: np.ndarray, budget: int, seed: int
    ) -> None:
        self.lower, self.upper = np.asarray(lower, dtype=float), np.asarray(upper, dtype=float)
        self.span = self.upper - self.lower
        self.dimensions = len(self.span)
        self.size = optimizer.population or int(np.clip(round(budget**0.5), 4, 30))
        self.rng = np.random.default_rng(seed)
        self.budget, self.used = budget, 0
        self.best, self.best_cost = self.lower + self.span / 2, np.inf
        self._steps = optimizer.steps(self)
        self._points = next(self._steps)

    @property
    def done(self) -> bool:
        return self.used >= self.budget

    @property
    def tau(self) -> float:
        """The share of the budget that is spent: the papers' t/T."""
        return self.used / self.budget

    def uniform(self) -> np.ndarray:
        """A population drawn uniformly from the box."""
        return self.lower + self.per_coordinate() * self.span

    def per_agent(self) -> np.ndarray:
        """One U(0, 1) draw for each agent, shaped to broadcast over its coordinates."""
        return self.rng.random((self.size, 1))

    def per_coordinate(self) -> np.ndarray:
        return self.rng.random((self.size, self.dimensions))

    def ask(self) -> np.ndarray:
        np.clip(self._points, self.lower, self.upper, out=self._points)
        return self._points[: self.budget - self.used].copy()

    def tell(self, costs: np.ndarray) -> None:
        costs = np.array(costs, dtype=float)
        leader = int(np.argmin(costs))
        if costs[leader] < self.best_cost:
            self.best, self.best_cost = self._points[leader].copy(), float(costs[leader])
        self.used += len(costs)
        if not self.done:
            self._points = self._steps.send(costs)


def offer(
    x: np.ndarray, costs: np.ndarray, agents: np.ndarray, trials: np.ndarray, tried: np.ndarray
) -> None:
    """Move each of the agents to its trial point where that is strictly better."""
    better = tried < costs[agents]
    x[agents[better]], costs[agents[better]] = trials[better], tried[better]


def fittest(
    count: int, kept: np.ndarray, kept_costs: np.ndarray, new: np.ndarray, new_costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` best of the kept and the new points, best first, with their costs."""
    costs = np.r_[kept_costs, new_costs]
    top = np.argsort(costs, kind="stable")[:count]
    return np.vstack([kept, new])[top], costs[top]
