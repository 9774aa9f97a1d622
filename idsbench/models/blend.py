"""A soft vote of boosted trees and perceptrons, weighted on validation rows and then fitted on those too."""

from dataclasses import dataclass, replace

import numpy as np

from idsbench.models.base import Classifier
from idsbench.models.boosting import LightGBM
from idsbench.models.committee import Committee, Rule, least_squares_weights
from idsbench.models.feedforward import MLP
from idsbench.models.prediction import Prediction
from idsbench.models.trained import Trained
from idsbench.models.weighing import ClassWeight
from idsbench.support.bounds import Count
from idsbench.support.parallel import parallel_map
from idsbench.support.rows import Rows, joined

MEMBERS = ("LightGBM", "LightGBM, random cuts", "MLP", "MLP on z-scores")
EARNING = 0.01  # A member stays if the Brier score is this much larger without it, as a share.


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
    class_weight: ClassWeight = "sqrt"
    offsets: bool = True

    def members(self) -> list[Classifier]:
        trees = LightGBM(trees=self.trees, column_share=0.4, class_weight=self.class_weight, seed=self.seed)
        network = MLP(**self.network_parameters())
        return [
            trees,
            replace(trees, trees=-(-self.trees // 2), learning_rate=0.15, column_share=0.5, random_cuts=True),
            network,
            # The last learns from z-scores, on which it would soon overfit.
            replace(network, learning_rate=self.learning_rate / 5, visits=-(-self.visits // 4)),
        ]

    def member_names(self) -> list[str]:
        return self.names_

    def fit_members(self, members: list, train: Rows, validation: Rows) -> list[Classifier]:
        def fit(name: str, member: MLP) -> Classifier:
            if name == MEMBERS[-1]:
                return fit_standardized(member, train, validation)
            return member.fit(train.x, train.y, validation)

        return parallel_map(lambda pair: fit(*pair), zip(self.names_, members, strict=True))

    def learn(self, train: Rows, validation: Rows) -> None:
        """Members that add nothing to the others on validation rows are dropped, the last first."""
        self.names_ = list(MEMBERS)
        members = self.fit_members(self.members(), train, validation)
        found = np.array([member.predict_proba(validation.x) for member in members])
        kept, allowed = (
            list(range(len(members))),
            (1 + EARNING) * least_squares_weights(found, validation.y)[1],
        )
        for tried in kept[::-1]:
            rest = [at for at in kept if at != tried]
            if rest and least_squares_weights(found[rest], validation.y)[1] <= allowed + 1e-7:
                kept = rest
        weights = least_squares_weights(found[kept], validation.y)[0]
        self.names_, self.members_ = [MEMBERS[at] for at in kept], [members[at] for at in kept]
        self.weights_ = weights / weights.sum()

    def curves(self) -> dict[str, dict[str, list[float]]]:
        return {name: member.losses_ for name, member in zip(self.names_, self.members_, strict=True)}


class Blend(_Draft):
    """A soft vote of two kinds of boosted trees and two perceptrons, or of those that earn a place.

    `trees` limits the boosting rounds. The other parameters go to the perceptrons; see `Trained`.
    """

    def refit(self, train: Rows, validation: Rows) -> None:
        """Validation rows have set the weights and the numbers of trees, and are now learnt from too."""
        drafts: list = self.members_
        final = [replace(draft, patience=None) for draft in drafts]
        for member, draft in zip(final, drafts, strict=True):
            if isinstance(draft, LightGBM):
                member.trees = draft.forest.rounds
        everything = joined(train, validation).sample(self.max_rows, self.seed)
        self.members_, self.fit_rows_ = self.fit_members(final, everything, validation), len(everything)
        for member, draft in zip(self.members_, drafts, strict=True):
            member.losses_ = draft.losses_  # Only the drafts' validation losses come from unseen rows.

    def trial_prediction(self, train: Rows, validation: Rows, memo: dict) -> Prediction:
        """A trial must not learn from the rows that judge it."""
        return _Draft(**self.get_params()).trial_prediction(train, validation, memo)
