"""LightGBM, the control that a new method has to beat."""

from dataclasses import dataclass

import numpy as np

from idsbench.kernels.boosted_trees import BoostedTrees
from idsbench.models.derived import derived
from idsbench.models.weighing import Weighing
from idsbench.preprocessing.binning import boost, training_library
from idsbench.support import progress
from idsbench.support.bounds import Count, NonNegative, Positive, Probability, Several
from idsbench.support.rows import Rows


@dataclass(kw_only=True)
class LightGBM(Weighing):
    """Gradient-boosted trees (Ke et al., 2017), stopped early on validation rows.

    Parameters:
        trees, patience: The most boosting rounds, and how many may pass without progress.
        leaves, leaf_rows: A tree's most leaves, and a leaf's fewest rows.
        column_share: The share of the inputs that each tree may use.
        ridge: The L2 penalty on leaves.
        random_cuts: Try one random threshold for each input, as extremely randomised trees do.

    Example:
        >>> x = np.random.default_rng(0).random((400, 2))
        >>> LightGBM().fit(x, np.where(x[:, 0] > 0.5, "dos", "benign")).predict([[0.9, 0.2]]).tolist()
        ['dos']
    """

    trees: Count = 400
    leaves: Several = 31
    learning_rate: Positive = 0.1
    leaf_rows: Count = 20
    column_share: Probability = 1.0
    ridge: NonNegative = 0.1  # Without it, the leaves of a rare class can blow up.
    random_cuts: bool = False
    patience: Count | None = 25

    def learn(self, train: Rows, validation: Rows) -> None:
        lightgbm = training_library()
        record: dict = {}
        settings = {
            "min_data_in_leaf": self.leaf_rows,
            "num_leaves": self.leaves,
            "learning_rate": self.learning_rate,
            "feature_fraction": max(self.column_share, 1e-6),
            "lambda_l2": self.ridge,
            "extra_trees": self.random_cuts,
            "seed": self.seed,
        }
        weights = self.class_weights(train.y) if self.class_weight else None
        stopping = [lightgbm.early_stopping(self.patience, verbose=False)] if self.patience else []
        with progress.task("Training LightGBM", self.trees) as advance:
            callbacks = [*stopping, lightgbm.record_evaluation(record), lambda _: advance(1)]
            self.text_ = boost(
                train, self.trees, settings, class_weights=weights, validation=validation, callbacks=callbacks
            )
        self.losses_ = {"validation": [float(loss) for loss in next(iter(record["validation"].values()))]}

    @derived
    def forest(self) -> BoostedTrees:
        return BoostedTrees.from_text(self.text_)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return self.forest.probabilities(x)
