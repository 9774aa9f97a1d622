"""Any scikit-learn feature selector as a selector."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from idsbench.search.selection import Selector
from idsbench.support.estimators import blaming, seeded
from idsbench.support.parallel import library_pools, serial_libraries
from idsbench.support.rows import Rows


@dataclass(kw_only=True)
class EstimatorSelector(Selector):
    """Runs an estimator with `get_support` on the training rows. A feature stays if any input does."""

    estimator: Any

    def choose(
        self, fit: Rows, score: Rows, owners: np.ndarray, categorical: np.ndarray
    ) -> tuple[np.ndarray, dict]:
        with serial_libraries(), library_pools(), blaming(self.estimator):
            kept = seeded(self.estimator, self.seed).fit(fit.x, fit.y).get_support()
        return np.bincount(owners, kept) > 0, {"score_rows": 0}
