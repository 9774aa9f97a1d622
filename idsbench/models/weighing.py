"""`model.class_weight`: how much a row of each class counts in fitting."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from idsbench.models.base import Classifier
from idsbench.support.errors import UserError

ClassWeight = Literal["sqrt", "balanced"] | None
POWERS = {None: 0.0, "sqrt": 0.5, "balanced": 1.0}


@dataclass(kw_only=True)
class Weighing(Classifier):
    """The base of models that can weigh rows. `learn` takes the weights from `class_weights`.

    Parameters:
        class_weight: `balanced` makes every class weigh the same in all, and `sqrt` goes half way there on a
            logarithmic scale. By default every row weighs the same.
    """

    class_weight: ClassWeight = None

    def class_weights(self, y: np.ndarray) -> np.ndarray:
        """The weight of a row of each class. Over the rows `y`, the mean is 1."""
        if self.class_weight not in list(POWERS):
            raise UserError(f"class_weight must be 'sqrt', 'balanced' or None, not {self.class_weight!r}.")
        weights = np.bincount(y).clip(1) ** -POWERS[self.class_weight]
        return weights / weights[y].mean()
