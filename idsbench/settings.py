"""Everything that one run is told, checked and ready to use."""

from dataclasses import dataclass, field

from idsbench.bounds import Count, Seed, Share
from idsbench.data.description import Description
from idsbench.data.split import Protocol
from idsbench.fingerprints import package_code, users_code
from idsbench.models.base import Classifier
from idsbench.preprocessing.balancing import Balancer
from idsbench.preprocessing.settings import Preprocessing
from idsbench.search.selection import Selector
from idsbench.search.tuning import Tuner


@dataclass(frozen=True, kw_only=True)
class Settings:
    dataset: Description
    model: Classifier
    protocol: Protocol = field(default_factory=Protocol)
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    balancer: Balancer | None = None
    selector: Selector | None = None
    tuner: Tuner | None = None
    seed: Seed = 0
    false_alarm_budget: Share | None = None
    novelty: bool = False
    novelty_share: Share = 0.5
    threads: Count | None = None
    figures: bool = True

    @property
    def calibrates(self) -> bool:
        return self.novelty or self.false_alarm_budget is not None

    @property
    def balances_first(self) -> bool:
        return self.protocol.leaks and self.protocol.paper_balances_first and self.balancer is not None

    def code(self) -> dict[str, str]:
        """Fingerprints of the code behind the result: idsbench's, and that of each of the user's parts."""
        parts = {name: users_code(getattr(self, name)) for name in ("balancer", "selector", "tuner", "model")}
        return {"idsbench": package_code()} | {name: code for name, code in parts.items() if code}
