"""k nearest neighbours, where every row tied at the k-th distance votes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from idsbench.kernels.kd_tree import Tree, build_tree
from idsbench.kernels.neighbours import find_neighbours
from idsbench.models.derived import derived
from idsbench.models.weighing import Weighing
from idsbench.support.bounds import Several
from idsbench.support.rows import Rows


@dataclass(kw_only=True)
class KNN(Weighing):
    """An exact vote of the nearest `neighbours` among at most `max_rows` training rows."""

    neighbours: Annotated[int, Field(ge=1, le=1000)] = 5
    max_rows: Several | None = 100_000

    def learn(self, train: Rows, validation: Rows) -> None:
        self.x_, self.y_ = train.x, train.y

    @derived
    def tree(self) -> Tree:
        return build_tree(self.x_, self.y_)

    @derived
    def vote_worth(self) -> np.ndarray:
        return self.class_weights(self.y_)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        votes, _, _ = find_neighbours(self.tree, x, self.neighbours, self.class_count)
        votes = votes * self.vote_worth
        return votes / votes.sum(axis=1, keepdims=True)
