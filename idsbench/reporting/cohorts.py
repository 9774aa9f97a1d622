"""Sort finished runs into what may be compared.

A cohort is the runs on the same data, under the same protocol and budget. An arm is those of a cohort that
differ only by seed.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.result import Result
from idsbench.support.fingerprints import fingerprint
from idsbench.support.trees import flat

METHOD = ("selector", "tuner", "model")
CONTROL_SEARCHES = ("none", "random_search")
# Settings that belong to the cohort, or that change no result.
NOT_OF_AN_ARM = {
    "dataset",
    "protocol",
    "budget",
    "seed",
    "published",
    "recipe",
    "study",
    "threads",
    "figures",
}
COSTED_STAGES = ("normalize", "select", "tune", "train", "predict_test")


def cost_seconds(result: Result) -> float:
    """What the method takes on its own: a reused stage counts at its first cost, and reading not at all."""
    return sum(result["reused"].get(stage, result["seconds"][stage]) for stage in COSTED_STAGES)


def is_published_system(config: dict) -> bool:
    published = config.get("published")
    return bool(published and all(config[part]["name"] == name for part, name in published["method"].items()))


def _arm_settings(config: dict) -> dict[str, Any]:
    kept = {key: value for key, value in config.items() if key not in NOT_OF_AN_ARM}
    for group in ("balancer", "selector", "tuner"):
        if kept[group]["name"] == "none":  # Its other keys then change nothing.
            kept[group] = {"name": "none"}
    return flat(kept)


@dataclass(frozen=True)
class Arm:
    label: str
    settings: dict[str, Any]
    runs: dict[str, Result]  # By split.

    @property
    def config(self) -> dict:
        return next(iter(self.runs.values()))["config"]

    def values(self, metric: str, per_flow: bool = False) -> pd.Series:
        """By split."""
        sources = {split: run["per_flow"] if per_flow else run for split, run in self.runs.items()}
        found = {split: source["metrics"]["test"].get(metric) for split, source in sources.items() if source}
        return pd.Series(found, dtype=float).dropna()

    def is_control_for(self, other: "Arm") -> bool:
        """Plain LightGBM, or the other arm with a search left out or replaced by random search."""
        selector, tuner, model = (self.settings[f"{part}.name"] for part in METHOD)
        if self is other or (selector, tuner, model) == ("none", "none", "lightgbm"):
            return self is not other
        swapped = tuple(
            f"{part}."
            for part in METHOD[:2]
            if self.settings[f"{part}.name"] in CONTROL_SEARCHES
            and other.settings[f"{part}.name"] not in ("none", self.settings[f"{part}.name"])
        )
        budgets = [key for part in swapped if (key := part + "evaluations") in self.settings]
        keys = [key for key in self.settings | other.settings if not key.startswith(swapped)] + budgets
        return bool(swapped) and all(self.settings.get(key) == other.settings.get(key) for key in keys)


@dataclass(frozen=True)
class Cohort:
    arms: list[Arm]  # The best first.

    @property
    def example(self) -> Result:
        return next(iter(self.arms[0].runs.values()))

    def table(self, metric: str) -> pd.DataFrame:
        """A row for each split, and a column for each arm."""
        return pd.DataFrame({arm.label: arm.values(metric) for arm in self.arms})

    def comparisons(self) -> list[tuple[Arm, Arm]]:
        """Each method with each of its controls; where there are none, the best arm with the others."""
        pairs = [(arm, control) for arm in self.arms for control in self.arms if control.is_control_for(arm)]
        controls = {control.label for _, control in pairs}
        return [pair for pair in pairs if pair[0].label not in controls] or [
            (self.arms[0], arm) for arm in self.arms[1:]
        ]


def _label(settings: dict[str, Any], everyone: list[dict[str, Any]]) -> str:
    """The method's parts, then each setting that tells this arm from others with the same option."""
    parts = [
        prefix + settings[f"{part}.name"]
        for part, prefix in (("selector", ""), ("model", ""), ("tuner", "tuned by "))
        if settings[f"{part}.name"] != "none"
    ]
    rivals = [
        other
        for other in everyone
        if all(other[f"{part}.name"] == settings[f"{part}.name"] for part in METHOD)
    ]
    details = []
    for key, value in settings.items():
        option = key.partition(".")[0] + ".name"
        peers = (
            rivals
            if key == option
            else [other for other in rivals if other.get(option) == settings.get(option)]
        )
        if any(other.get(key) != value for other in peers):
            details.append(f"{key.removesuffix('.name')}={value}")
    method = " + ".join(parts).replace(" + tuned by", ", tuned by")
    return f"{method} [{', '.join(details)}]" if details else method


def _cohort(results: list[Result], metric: str) -> Cohort:
    runs: dict[str, dict[str, Result]] = defaultdict(dict)
    settings = {}
    for result in results:
        # A release, or an edit to the code, may change what a method does.
        own = _arm_settings(result["config"]) | {"version": result["environment"]["versions"]["idsbench"]}
        own |= {f"{part}.code".removeprefix("idsbench."): code for part, code in result["code"].items()}
        settings[fingerprint(own)] = own
        runs[fingerprint(own)].setdefault(result["split"], result)  # A repeat of a run is no new evidence.
    arms = []
    for key, own in settings.items():
        label = _label(own, list(settings.values()))
        papers = [
            run["config"]["published"]["system"]
            for run in runs[key].values()
            if is_published_system(run["config"])
        ]
        arms.append(Arm(f"{papers[0]}: {label}" if papers else label, own, runs[key]))
    sign = 1 if METRICS[metric].lower_is_better else -1
    return Cohort(
        sorted(arms, key=lambda arm: (np.nan_to_num(sign * arm.values(metric).mean(), nan=2), arm.label))
    )


def cohorts(results: list[Result], metric: str) -> list[Cohort]:
    found = defaultdict(list)
    for result in results:
        config = result["config"]
        protocol = {
            k: v
            for k, v in config["protocol"].items()
            if k != "_target_" and (result["leaks"]["protocol_leaks"] or not k.startswith("paper_"))
        }
        # It changes the test rows only where there are frequent ones, and their count then shows it.
        protocol["frequent_share"] = result["repeats"]["frequent"]["flows"]
        # Balancing before the split changes the test rows themselves.
        balancer = config["balancer"] if protocol.get("paper_balances_first") else None
        key = fingerprint([protocol, result["code"].get("protocol"), config["budget"], balancer])
        data = result["dataset"]
        found[data["name"], data["identity"], result["protocol"], protocol["test_size"], key].append(result)
    return [_cohort(found[key], metric) for key in sorted(found)]
