"""Everything that one run is told, checked and ready to use."""

from dataclasses import dataclass

import pandas as pd

from idsbench.data.description import Description
from idsbench.models.base import Classifier
from idsbench.pipeline.stress import Stress
from idsbench.preprocessing.balancing import Balancer
from idsbench.preprocessing.settings import Preprocessing
from idsbench.protocols.base import Protocol
from idsbench.search.selection import Selector
from idsbench.search.tuning import Tuner
from idsbench.support.bounds import Count, Seed, Share
from idsbench.support.fingerprints import package_code, users_code


@dataclass(frozen=True, kw_only=True)
class Settings:
    dataset: Description
    model: Classifier
    protocol: Protocol
    preprocessing: Preprocessing
    balancer: Balancer | None
    selector: Selector | None
    tuner: Tuner | None
    seed: Seed
    false_alarm_budget: Share | None
    novelty: bool
    novelty_share: Share
    threads: Count | None
    figures: bool
    importance: bool = True
    stress: Stress
    data: pd.DataFrame | None  # In place of the training files.

    @property
    def calibrates(self) -> bool:
        return self.novelty or self.false_alarm_budget is not None

    @property
    def balances_first(self) -> bool:
        return self.protocol.balances_first and self.balancer is not None

    @property
    def splitting(self) -> tuple[int, bool, int | None]:
        """The arguments of `protocol.split`, after the dataset."""
        return self.seed, self.calibrates, self.preprocessing.window

    def code(self) -> dict[str, str]:
        """Fingerprints of the code behind the result: idsbench's, and that of each of the user's parts."""
        parts = {
            name: users_code(getattr(self, name))
            for name in ("protocol", "balancer", "selector", "tuner", "model")
        }
        return {"idsbench": package_code()} | {name: code for name, code in parts.items() if code}
