"""`model.class_weight`: how much a row of each class counts in fitting."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from idsbench.models.base import Classifier
from idsbench.support.bounds import Positive
from idsbench.support.errors import UserError

ClassWeight = Literal["sqrt", "balanced"] | list[Positive] | None
POWERS = {None: 0.0, "sqrt": 0.5, "balanced": 1.0}


@dataclass(kw_only=True)
class Weighing(Classifier):
    """The base of models that can weigh rows. `learn` takes the weights from `class_weights`.

    Parameters:
        class_weight: `balanced` makes every class weigh the same in all, and `sqrt` goes half way there on a
            logarithmic scale. A list has the weight of a row of each class, benign first. By default every
            row weighs the same.
    """

    class_weight: ClassWeight = None

    def _weights(self, counts: np.ndarray) -> np.ndarray:
        given = self.class_weight
        if isinstance(given, list) and len(given) == len(counts):
            return np.array(given, float)
        if isinstance(given, list) or given not in list(POWERS):
            raise UserError(
                f"class_weight must be 'sqrt', 'balanced', None or {len(counts)} numbers, not {given!r}."
            )
        return counts.clip(1) ** -POWERS[given]

    def class_weights(self, y: np.ndarray) -> np.ndarray:
        """The weight of a row of each class. Over the rows `y`, the mean is 1."""
        weights = self._weights(np.bincount(y))
        return weights / weights[y].mean()

    def for_sample(self, y: np.ndarray, stands_for: np.ndarray) -> Self:
        classes, counts = np.unique(y, return_counts=True)
        weights = stands_for[classes] * self._weights(counts * stands_for[classes])
        return (
            self
            if np.allclose(weights, weights[0], 0.01, 0)
            else replace(self, class_weight=weights.tolist())
        )
