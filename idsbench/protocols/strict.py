"""The publisher's test file is the test."""

from idsbench.data.duplicates import positions_of
from idsbench.protocols.base import OuterSplits, Pool
from idsbench.protocols.holdout import Holdout


class Strict(Holdout):
    """Tests on the whole test file where there is one, and else as `Holdout` does."""

    uses_test_file = True

    def outer_splits(self, pool: Pool) -> OuterSplits:
        start = pool.dataset.training_rows
        if start == len(pool.dataset):
            return super().outer_splits(pool)
        return {"": (pool.rows, start + positions_of(pool.y[start:] >= 0))}
