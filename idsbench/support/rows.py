"""Labelled rows of model inputs, and seeded samples of them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Rows:
    x: np.ndarray  # float32, a row per flow
    y: np.ndarray  # class numbers; 0 is benign

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> Rows:
        return Rows(self.x[rows], self.y[rows])

    def inputs(self, keep: np.ndarray) -> Rows:
        """Only the input columns that the mask `keep` marks."""
        return self if keep.all() else Rows(self.x.compress(keep, axis=1), self.y)

    def sample(self, cap: int | None, seed: int) -> Rows:
        return self if cap is None or cap >= len(self) else self.take(stratified_cap(self.y, cap, seed))

    def split(self, share: float, seed: int) -> tuple[Rows, Rows]:
        """The rows to fit on, and a stratified `share` to validate on."""
        held = stratified_share(self.y, share, np.random.default_rng(seed))
        return self.take(~held), self.take(held)


def joined(*parts: Rows) -> Rows:
    return Rows(np.concatenate([part.x for part in parts]), np.concatenate([part.y for part in parts]))


def draw_per_class(labels: np.ndarray, quotas: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A mask of `quotas[c]` random rows of each class c."""
    drawn = np.zeros(len(labels), dtype=bool)
    for label, quota in enumerate(quotas):
        own = labels == label
        among = np.zeros(np.count_nonzero(own), bool)
        among[rng.choice(len(among), quota, replace=False)] = True
        drawn[own] = among
    return drawn


def stratified_share(labels: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """A mask of `share` of each class. A class of two rows or more lands on both sides."""
    counts = np.bincount(labels)
    quotas = np.minimum(np.maximum(np.round(counts * share), 1), np.maximum(counts - 1, 0))
    return draw_per_class(labels, quotas.astype(int), rng)


def stratified_cap(labels: np.ndarray, cap: int, seed: int, least: int = 50) -> np.ndarray:
    """Sorted positions of at most `cap` rows, in the classes' proportions but with `least` rows of each."""
    counts = np.bincount(labels)
    if cap >= len(labels):
        return np.arange(len(labels))
    floor = np.minimum(counts, min(least, max(1, cap // (2 * int(np.count_nonzero(counts))))))
    rest = counts - floor
    # Rounding the running total hands out exactly the rows that are left.
    running = np.round(np.cumsum(rest) * max(0, cap - floor.sum()) / max(1, rest.sum())).astype(int)
    quotas = floor + np.diff(running, prepend=0)
    return np.flatnonzero(draw_per_class(labels, quotas, np.random.default_rng(seed)))


def evened_sample(rows: Rows, cap: int, seed: int) -> tuple[Rows, np.ndarray]:
    """About `cap` rows, rare classes whole; and how many rows one of each class then stands for.

    A class's quota grows as the fourth root of its size.
    """
    counts = np.bincount(rows.y)
    options = np.minimum(counts, np.ceil(np.geomspace(1, cap, 400)[:, None] * counts**0.25)).astype(int)
    quotas = options[np.searchsorted(options.sum(axis=1)[1:], cap, "right")]
    drawn = draw_per_class(rows.y, quotas, np.random.default_rng(seed))
    return rows.take(drawn), counts / np.maximum(quotas, 1)
