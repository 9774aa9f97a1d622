"""The papers' own split, to replicate a published figure."""

from dataclasses import dataclass

from idsbench.protocols.holdout import Holdout


@dataclass(frozen=True, kw_only=True)
class Paper(Holdout):
    """Tests on a random share of all rows. Equal rows and groups cross the split, so it leaks.

    Parameters:
        paper_deduplicates: Drop repeated rows first.
        paper_balances_first: Balance the classes before the split, so that test rows are synthetic too.
    """

    paper_deduplicates: bool = False
    paper_balances_first: bool = False

    leaks = True

    @property
    def keeps_duplicates(self) -> bool:
        return not self.paper_deduplicates

    @property
    def balances_first(self) -> bool:
        return self.paper_balances_first
