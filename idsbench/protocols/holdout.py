"""One random share of the rows is the test."""

from idsbench.protocols.base import OuterSplits, Pool, Protocol


class Holdout(Protocol):
    """Tests on a stratified share of the training files, with equal rows and groups kept whole."""

    def outer_splits(self, pool: Pool) -> OuterSplits:
        return {"": pool.hold_out(pool.rows, self.test_size)}
