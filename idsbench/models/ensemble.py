"""MM-WMVEDL's classifier: a weighted vote of a BiLSTM, a GRU and an ELM."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from idsbench.models.base import Classifier
from idsbench.models.committee import Committee, Rule, least_squares_weights
from idsbench.models.elm import ELM
from idsbench.models.recurrent import GRU, BiLSTM
from idsbench.models.trained import Trained
from idsbench.support.rows import Rows


def earned_weights(correct: np.ndarray) -> np.ndarray:
    """Dogan and Birant's rule on (member, row) hits: a hit earns the share of members that missed."""
    return 1 + correct @ (1 - correct.mean(axis=0))


@dataclass(kw_only=True)
class Ensemble(Committee, Trained):
    """A BiLSTM with attention, a GRU and an ELM of `elm_units`, which vote under `rule`.

    Members earn their weights on validation rows. The networks' parameters are those of `Trained`, but the
    BiLSTM gets half the `bins`: the two then make different mistakes.
    """

    elm_units: Annotated[int, Field(ge=1, le=8192)] = 512
    rule: Rule = "soft"
    bins: Annotated[int, Field(ge=2, le=256)] | None = 32
    offsets: bool = True

    def members(self) -> list[Classifier]:
        shared = self.network_parameters()
        return [
            replace(BiLSTM(**shared), bins=self.bins and max(2, self.bins // 2)),
            GRU(**shared),
            ELM(units=self.elm_units, seed=self.seed, device=self.device, class_weight=self.class_weight),
        ]

    def weigh(self, validation: Rows) -> np.ndarray:
        if self.rule == "soft":
            found = np.array([member.predict_proba(validation.x) for member in self.members_])
            # Halfway to equal weights for the networks: validation rows alone are too few to rank them.
            return least_squares_weights(found, validation.y)[0] + np.array([0.5, 0.5, 0])
        return earned_weights(
            np.array([member.predict(validation.x) == validation.y for member in self.members_])
        )
