"""Cross-validation."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from idsbench.protocols.base import OuterSplits, Pool, Protocol


@dataclass(frozen=True, kw_only=True)
class KFold(Protocol):
    """Tests on each of `folds` stratified parts in turn, with the whole pipeline fitted again."""

    folds: Annotated[int, Field(ge=2, le=100)] = 5

    def outer_splits(self, pool: Pool) -> OuterSplits:
        rows = pool.rows
        unit_of_row, strata = pool.strata(rows)
        # Units are shuffled within their class, and dealt out in turn.
        turns = np.lexsort((pool.rng.random(len(strata)), strata)).argsort()
        dealt = turns[unit_of_row] % self.folds
        return {str(fold + 1): (rows[dealt != fold], rows[dealt == fold]) for fold in range(self.folds)}
