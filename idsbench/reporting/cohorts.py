"""Sort finished runs into what may be compared.

A cohort is the runs on the same data, under the same protocol and budget. An arm is those of a cohort that
differ only by seed.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.result import Result
from idsbench.support.errors import UserError, listed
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
    "importance",
    "stress",
    "target",
}
COSTED_STAGES = ("normalize", "select", "tune", "train", "predict_test")


def cost_seconds(result: Result) -> float:
    """What the method takes on its own: a reused stage counts at its first cost, and reading not at all."""
    return sum(result["reused"].get(stage, result["seconds"][stage]) for stage in COSTED_STAGES)


def is_published_system(config: dict) -> bool:
    published = config.get("published")
    return bool(published and all(config[part]["name"] == name for part, name in published["method"].items()))


def data_files(result: Result) -> str:
    """The same for runs that read the same files, however they take them."""
    data = result["dataset"]
    return fingerprint([file["sha256"] for file in data["files"]] or data["name"])


def side_name(result: Result, role: str) -> str:
    """Of the `training` side or of the `target`: the dataset's name, or else its first file's."""
    name = (
        result["transfer"]["target"] if result["transfer"] and role == "target" else result["dataset"]["name"]
    )
    files = (file["name"] for file in result["dataset"]["files"] if file["role"] == role)
    return next(files, name) if name == "file" else name


def data_title(result: Result) -> str:
    return " → ".join(
        side_name(result, role) for role in ("training", "target")[: 1 + bool(result["transfer"])]
    )


def method_name(settings: dict[str, Any]) -> str:
    selector, tuner, model = (settings[f"{part}.name"] for part in METHOD)
    return f"{selector} + " * (selector != "none") + model + f", tuned by {tuner}" * (tuner != "none")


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
    method: str  # The label without its details.
    is_chosen_control: bool = False

    @property
    def example(self) -> Result:
        return next(iter(self.runs.values()))

    @property
    def config(self) -> dict:
        return self.example["config"]

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.settings[f"{part}.name"] for part in METHOD)

    def values(self, metric: str, per_flow: bool = False) -> pd.Series:
        """By split."""
        sources = {split: run["per_flow"] if per_flow else run for split, run in self.runs.items()}
        found = {split: source["metrics"]["test"].get(metric) for split, source in sources.items() if source}
        return pd.Series(found, dtype=float).dropna()

    def is_control_for(self, other: "Arm") -> bool:
        """Whether it is the other arm with a search left out, or replaced by random search."""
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
        return self.arms[0].example

    def table(self, metric: str) -> pd.DataFrame:
        """A row for each split, and a column for each arm."""
        return pd.DataFrame({arm.label: arm.values(metric) for arm in self.arms})

    def _baselines(self, arm: Arm) -> list[Arm]:
        """The chosen control, or plain LightGBM; failing that, LightGBM after the arm's own searches."""
        for found in (
            [other for other in self.arms if other.is_chosen_control],
            [other for other in self.arms if other.parts == ("none", "none", "lightgbm")],
            [other for other in self.arms if other.parts == (*arm.parts[:2], "lightgbm")],
        ):
            if found:
                return [] if any(other is arm for other in found) else found
        return []

    def comparisons(self) -> list[tuple[Arm, Arm]]:
        """Each method with its baseline and its controls; where there are none, the best with the others."""
        searches = [(arm, other) for arm in self.arms for other in self.arms if other.is_control_for(arm)]
        controls = {other.label for _, other in searches}
        pairs = [pair for pair in searches if pair[0].label not in controls]
        pairs += [(arm, other) for arm in self.arms for other in self._baselines(arm)]
        distinct = {frozenset((arm.label, other.label)): (arm, other) for arm, other in pairs}
        order = [arm.label for arm in self.arms]
        return sorted(distinct.values(), key=lambda pair: order.index(pair[0].label)) or [
            (self.arms[0], arm) for arm in self.arms[1:]
        ]


def _label(settings: dict[str, Any], everyone: list[dict[str, Any]]) -> str:
    """The method's parts, then each setting that tells this arm from others with the same option."""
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
    return method_name(settings) + f" [{', '.join(details)}]" * bool(details)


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
        arms.append(Arm(f"{papers[0]}: {label}" if papers else label, own, runs[key], method_name(own)))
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
        protocol["sample_rows"] = (
            protocol["sample_rows"] if "not_sampled" in result["dataset"]["dropped"] else None
        )
        # Balancing before the split changes the test rows themselves.
        balancer = config["balancer"] if protocol.get("paper_balances_first") else None
        key = fingerprint(
            [
                protocol,
                result["code"].get("protocol"),
                config["budget"],
                balancer,
                result["stress"] and config["stress"],
            ]
        )
        data = result["dataset"]
        order = data_title(result), data["identity"], result["protocol"], protocol["test_size"]
        found[(*order, protocol.get("local_rows") or 0, key)].append(result)
    return [_cohort(found[key], metric) for key in sorted(found)]


def _squeezed(name: str) -> str:
    return "".join(name.split()).casefold()


def named(found: list[Cohort], names: Mapping[str, str], against: str | None) -> list[Cohort]:
    """With display names, and with the method `against`, by either name, as every method's control."""
    new = {_squeezed(old): name for old, name in names.items()}
    against = against and new.get(_squeezed(against), against)

    def renamed(arm: Arm) -> Arm:
        method = new.get(_squeezed(arm.method))
        label = new.get(
            _squeezed(arm.label), arm.label.replace(arm.method, method, 1) if method else arm.label
        )
        is_control = bool(against) and _squeezed(against or "") in map(
            _squeezed, (label, method or arm.method)
        )
        return replace(arm, label=label, method=method or arm.method, is_chosen_control=is_control)

    labels = dict.fromkeys(arm.label for cohort in found for arm in cohort.arms)
    known = {_squeezed(name) for cohort in found for arm in cohort.arms for name in (arm.label, arm.method)}
    found = [Cohort(list(map(renamed, cohort.arms))) for cohort in found]
    unknown = [name for name in names if _squeezed(name) not in known]
    if against and not any(arm.is_chosen_control for cohort in found for arm in cohort.arms):
        unknown.append(against)
    if unknown:
        raise UserError(f"No method is called {listed(unknown)}. The methods are {listed(labels, 40)}.")
    if names and any(len({arm.label for arm in cohort.arms}) < len(cohort.arms) for cohort in found):
        raise UserError("Two methods would have the same name. Give each its own.")
    return found
