"""A soft vote of boosted trees and perceptrons, weighted on validation rows and then fitted on those too."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import nnls

from idsbench.models.base import Classifier
from idsbench.models.boosting import LightGBM
from idsbench.models.committee import Committee, Rule
from idsbench.models.feedforward import MLP
from idsbench.models.prediction import Prediction
from idsbench.models.training import Trained
from idsbench.support.bounds import Count
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import Rows, joined

MEMBERS = ("LightGBM", "LightGBM, random cuts", "MLP", "MLP on z-scores")


def fit_standardized(model: MLP, train: Rows, validation: Rows) -> MLP:
    """Learn from z-scores, which magnify faint inputs, then fold the scaling into the first layer."""
    mean = train.x.mean(axis=0, dtype=float).astype(np.float32)
    # The floor keeps the folded weights from magnifying rounding errors.
    spread = np.maximum(train.x.std(axis=0), 1e-3 * abs(train.x).max(axis=0))
    spread[spread == 0] = 1
    model.fit((train.x - mean) / spread, train.y, Rows((validation.x - mean) / spread, validation.y))
    model.weights_["0.weight"] /= spread
    model.weights_["0.bias"] -= model.weights_["0.weight"] @ mean
    return model


@dataclass(kw_only=True)
class _Draft(Committee, Trained):
    """Greedy trees fit sharp rules; random cuts and perceptrons carry over better to new networks."""

    trees: Count = 400
    rule: Rule = "soft"

    def members(self) -> list[Classifier]:
        network = MLP(**self.network_parameters())
        return [
            LightGBM(trees=self.trees, seed=self.seed),
            LightGBM(trees=self.trees, random_cuts=True, column_share=0.3, seed=self.seed),
            network,
            # The last learns from z-scores, on which it would soon overfit.
            replace(network, learning_rate=self.learning_rate / 5, visits=-(-self.visits // 4)),
        ]

    def fit_members(self, members: list, train: Rows, validation: Rows) -> list[Classifier]:
        def fit(member: MLP) -> Classifier:
            if member is members[-1]:
                return fit_standardized(member, train, validation)
            return member.fit(train.x, train.y, validation)

        return parallel_map(fit, members)

    def weigh(self, validation: Rows) -> np.ndarray:
        """Least squares minimises the Brier score. The floor gives each kind a say on unseen attacks."""
        greedy, random, *networks = (member.predict_proba(validation.x).ravel() for member in self.members_)
        kinds = np.column_stack([greedy, random, np.mean(networks, axis=0)])
        weights = 0.05 + nnls(kinds, np.eye(self.class_count)[validation.y].ravel())[0]
        return weights[[0, 1, 2, 2]] / [1, 1, 2, 2]

    def curves(self) -> dict[str, dict[str, list[float]]]:
        return {name: member.losses_ for name, member in zip(MEMBERS, self.members_, strict=True)}


class Blend(_Draft):
    """A soft vote of two kinds of boosted trees and two perceptrons.

    `trees` limits the boosting rounds. The other parameters go to the perceptrons; see `Trained`.
    """

    def learn(self, train: Rows, validation: Rows) -> None:
        """Validation rows set the weights and the numbers of trees, and are then learnt from too."""
        super().learn(train, validation)
        drafts: list = self.members_
        final = [replace(draft, patience=None) for draft in drafts]
        for forest, draft in zip(final[:2], drafts, strict=False):
            forest.trees = draft.booster.current_iteration()
        everything = joined(train, validation).sample(self.max_rows, self.seed)
        self.members_, self.fit_rows_ = self.fit_members(final, everything, validation), len(everything)
        for member, draft in zip(self.members_, drafts, strict=True):
            member.losses_ = draft.losses_  # Only the drafts' validation losses come from unseen rows.

    def trial_prediction(self, train: Rows, validation: Rows, memo: dict) -> Prediction:
        """A trial must not learn from the rows that judge it."""
        return _Draft(**self.get_params()).trial_prediction(train, validation, memo)
