"""A soft vote of three unlike learners, weighted on validation rows."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from idsbench.bounds import Count
from idsbench.models.base import Classifier
from idsbench.models.boosting import LightGBM
from idsbench.models.committee import Committee, Rule
from idsbench.models.feedforward import MLP
from idsbench.models.training import Trained
from idsbench.rows import Rows


@dataclass(kw_only=True)
class Blend(Committee, Trained):
    """Greedy trees fit sharp rules; random cuts and a perceptron carry over better to new networks."""

    trees: Count = 400
    rule: Rule = "soft"

    def members(self) -> list[Classifier]:
        return [
            MLP(**self.network_parameters()),
            LightGBM(trees=self.trees, random_cuts=True, column_share=0.3, seed=self.seed),
            LightGBM(trees=self.trees, seed=self.seed),
        ]

    def weigh(self, validation: Rows) -> np.ndarray:
        """Least squares minimises the Brier score. The floor gives each member a say on unseen attacks."""
        found = np.column_stack([member.predict_proba(validation.x).ravel() for member in self.members_])
        return 0.05 + nnls(found, np.eye(self.class_count)[validation.y].ravel())[0]
