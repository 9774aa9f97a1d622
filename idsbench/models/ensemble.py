"""MM-WMVEDL's classifier: a weighted majority vote of a BiLSTM, a GRU and an ELM."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from idsbench.models.base import Classifier
from idsbench.models.committee import Committee, Rule
from idsbench.models.elm import ELM
from idsbench.models.recurrent import GRU, BiLSTM
from idsbench.models.training import Trained
from idsbench.support.rows import Rows


def earned_weights(correct: np.ndarray) -> np.ndarray:
    """Dogan and Birant's rule on (member, row) hits: a hit earns the share of members that missed."""
    return 1 + correct @ (1 - correct.mean(axis=0))


@dataclass(kw_only=True)
class Ensemble(Committee, Trained):
    """A BiLSTM with attention, a GRU and an ELM of `elm_units`, which vote under `rule`.

    Members earn their weights on validation rows. The networks' parameters are those of `Trained`.
    """

    elm_units: Annotated[int, Field(ge=1, le=8192)] = 512
    rule: Rule = "majority"

    def members(self) -> list[Classifier]:
        shared = self.network_parameters()
        return [
            BiLSTM(**shared),
            GRU(**shared),
            ELM(units=self.elm_units, seed=self.seed, device=self.device),
        ]

    def weigh(self, validation: Rows) -> np.ndarray:
        return earned_weights(
            np.array([member.predict(validation.x) == validation.y for member in self.members_])
        )
