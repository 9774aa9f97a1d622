"""Attacks of a kind that training has never seen."""

from dataclasses import replace

import numpy as np

from idsbench.data.description import Description
from idsbench.data.duplicates import also_in
from idsbench.protocols.base import OuterSplits, Pool, Protocol
from idsbench.support.errors import UserError, listed


class UnseenAttack(Protocol):
    """Withholds each attack family in turn, and tests on it and on held-out benign rows. Always binary."""

    independent_rows = False

    def describe(self, description: Description) -> Description:
        return replace(description, task="binary")

    def frequent_in(self, pool: Pool, fold: str) -> np.ndarray:
        return pool.frequent[pool.dataset.families[pool.frequent] != fold]

    def outer_splits(self, pool: Pool) -> OuterSplits:
        known, test = pool.hold_out(pool.rows, self.test_size)
        families = sorted(pool.dataset.families[pool.rows[pool.y[pool.rows] > 0]].unique())
        if len(families) < 2:
            raise UserError(
                f"protocol=unseen_attack needs two attack families or more, not only {listed(families)}."
            )
        # The benign test rows are dealt out, so that each counts once in the pooled figures.
        splits, benign, rows = {}, test[pool.y[test] == 0], np.union1d(pool.rows, pool.frequent)
        for number, family in enumerate(families):
            member = np.asarray(pool.dataset.families == family)
            rest, withheld = known[~member[known]], rows[member[rows]]
            is_known = also_in(withheld, np.r_[rest, self.frequent_in(pool, family)], pool.units)
            splits[family] = (rest, np.union1d(benign[number :: len(families)], withheld[~is_known]))
        return splits
