"""The tables that compare a cohort's arms."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd

from idsbench.evaluation import statistics
from idsbench.evaluation.metrics import METRICS, number, per_class
from idsbench.pipeline.result import Result
from idsbench.reporting.cohorts import Arm, Cohort, cost_seconds, data_title
from idsbench.reporting.notes import has_test_file
from idsbench.reporting.tables import Cell, Number, Table, count, measure, with_best
from idsbench.support.errors import listed

MOST_CLASSES = 60


def split_ratio(test_size: float) -> str:
    return f"{100 - 100 * test_size:.0f}:{100 * test_size:.0f}"


def cohort_title(cohort: Cohort) -> str:
    example = cohort.example
    config, files = example["config"], example["dataset"]["files"]
    dataset, split = config["dataset"], split_ratio(config["protocol"]["test_size"])
    if example["transfer"]:
        split = f"{config['protocol']['test_size']:.0%} of the target"
    elif has_test_file(example):
        split = "test file"
    elif example["protocol"] == "kfold":
        split = f"{config['protocol']['folds']} folds"
    source = f" ({files[0]['name']})" if len(files) == 1 else ""
    caps = [
        f"{dataset[key]:,} {key.replace('_', ' ')} at most"
        for key in ("rows", "rows_per_class")
        if dataset[key] and dataset[key] < example["dataset"]["rows"]["read"]
    ]
    task = f"{len(example['dataset']['classes'])} classes"
    protocol, budget = f"{example['protocol']} ({split})", f"budget {config['budget']['name']}"
    name = data_title(example) if example["transfer"] else dataset["name"] + source
    if example["transfer"] and (local := config["protocol"]["local_rows"]):
        protocol += f", {local:,} {config['protocol']['local_choice']} local rows"
    if example["stress"]:
        protocol += "".join(f", stress.{key}={value}" for key, value in config["stress"].items() if value)
    return ", ".join([name, task, *caps, protocol, budget])


def estimate(arm: Arm, metric: str, per_flow: bool = False) -> Number:
    values = arm.values(metric, per_flow)
    return measure(metric, *statistics.mean_and_margin(values)) if len(values) else Number(None)


def _alone(arm: Arm, metric: str) -> pd.Series:
    found = {split: run["transfer"]["local_rows_alone"] for split, run in arm.runs.items() if run["transfer"]}
    return pd.Series(
        {split: alone.get(metric) for split, alone in found.items() if alone}, dtype=float
    ).dropna()


def estimate_alone(arm: Arm, metric: str) -> Number:
    """Of the method on a transfer's local rows, without the source."""
    values = _alone(arm, metric)
    return measure(metric, *statistics.mean_and_margin(values)) if len(values) else Number(None)


def _by_arm(cohort: Cohort, *columns: list[Number]) -> list[list[Cell]]:
    return [[arm.label, *cells] for arm, *cells in zip(cohort.arms, *columns, strict=True)]


def _mean(cohort: Cohort, pattern: str, value: Callable[[Result], float | None]) -> list[Number]:
    """For each arm, over the runs that have the value."""
    means = (pd.Series(map(value, arm.runs.values()), dtype=float).mean() for arm in cohort.arms)
    return [Number(number(mean), pattern) for mean in means]


def _estimates(cohort: Cohort, metric: str, per_flow: bool = False) -> list[Number]:
    return with_best(
        [estimate(arm, metric, per_flow) for arm in cohort.arms], METRICS[metric].lower_is_better
    )


def leaderboard(cohort: Cohort, metric: str) -> Table:
    shown = list(dict.fromkeys([metric, "accuracy", "balanced_accuracy", "false_alarm_rate"]))
    runs = [run for arm in cohort.arms for run in arm.runs.values()]
    has_repeats = any((run["repeats"]["test_flows"] or 0) > run["dataset"]["rows"]["test"] for run in runs)
    per_flow = list(dict.fromkeys([metric, "false_alarm_rate"])) if has_repeats else []
    rows = _by_arm(
        cohort,
        [count(len(arm.runs)) for arm in cohort.arms],
        *(_estimates(cohort, name) for name in shown),
        *(_estimates(cohort, name, per_flow=True) for name in per_flow),
        _mean(cohort, "{:.1f}", lambda run: len(run["features"]["selected"])),
        _mean(cohort, "{:,.1f}", cost_seconds),
    )
    budget = [f"{key} {value}" for key, value in cohort.example["config"]["budget"].items() if key != "name"]
    note = (
        f"Means over seeds on test rows, per {cohort.example['repeats']['test_unit']}, with 95% t intervals. "
        "Seconds count a shared stage at its first "
        f"cost. Budget: {', '.join(budget)}."
    )
    return Table(
        "leaderboard",
        "Leaderboard",
        [
            "Method",
            "Seeds",
            *(METRICS[name].title for name in shown),
            *(f"{METRICS[name].title} per flow" for name in per_flow),
            "Features",
            "Seconds",
        ],
        rows,
        note,
        f"Test scores per {cohort.example['repeats']['test_unit']}, as means over seeds with 95% intervals",
    )


def costs(cohort: Cohort) -> Table:
    def speed(run: Result) -> float | None:
        return (
            run["dataset"]["rows"]["test"] / run["seconds"]["predict_test"]
            if run["seconds"]["predict_test"]
            else None
        )

    rows = _by_arm(
        cohort,
        with_best(
            _mean(cohort, "{:,.1f}", lambda run: cost_seconds(run) - run["seconds"]["predict_test"]), True
        ),
        with_best(_mean(cohort, "{:,.0f}", speed)),
        with_best(
            _mean(cohort, "{:,.0f}", lambda run: run["detector_bytes"] and run["detector_bytes"] / 1000), True
        ),
    )
    note = (
        "Scoring is timed on the encoded test rows. A few rows, or jobs side by side, understate its speed."
    )
    columns = ["Method", "Seconds to build", "Rows scored a second", "Detector, kB"]
    return Table("costs", "Time to build, speed of scoring, and size", columns, rows, note)


def _by_kind(cohort: Cohort, name: str, title: str, kind: str, scores: Callable[[Result], dict]) -> Table:
    """Means over the runs that test each kind. The longer side runs down the page."""
    means = pd.DataFrame([pd.DataFrame(map(scores, arm.runs.values())).mean() for arm in cohort.arms])
    kinds = list(means.columns)
    columns = [
        with_best([Number(number(mean), "{:.1%}") for mean in means[each]]) for each in kinds[:MOST_CLASSES]
    ]
    note = f"Only the first {MOST_CLASSES}." * (len(kinds) > MOST_CLASSES)
    if len(columns) < len(cohort.arms):
        return Table(name, title, ["Method", *kinds], _by_arm(cohort, *columns) if kinds else [], note)
    rows: list[list[Cell]] = [[each, *cells] for each, cells in zip(kinds, columns, strict=False)]
    return Table(name, title, [kind, *(arm.label for arm in cohort.arms)], rows, note)


def by_class(cohort: Cohort) -> Table:
    def scores(run: Result) -> dict:
        found = zip(run["dataset"]["classes"], per_class(np.array(run["confusion"]["test"])), strict=True)
        return {name: own["f1"] for name, own in found if own["rows"]}

    return _by_kind(cohort, "per_class", "F1 by class", "Class", scores)


def by_attack_type(cohort: Cohort) -> Table:
    def scores(run: Result) -> dict:
        types = sorted(run["detection"]["types"], key=lambda found: -found["rows"])
        return {found["type"] + " (unseen)" * (not found["seen"]): found["detection_rate"] for found in types}

    return _by_kind(cohort, "per_type", "Detection rate by attack type", "Type", scores)


def local_rows_alone(cohort: Cohort, metric: str) -> Table:
    is_lower = METRICS[metric].lower_is_better
    rows: list[list[Cell]] = [
        [arm.label, *with_best([estimate(arm, metric), estimate_alone(arm, metric)], is_lower)]
        for arm in cohort.arms
        if len(_alone(arm, metric))
    ]
    columns = ["Method", "Source and local rows", "Local rows alone"]
    return Table("local", f"{METRICS[metric].title}: what the source adds", columns, rows)


def verdict(cohort: Cohort, metric: str, paired: Table) -> str:
    best, title = cohort.arms[0], METRICS[metric].title
    if len(cohort.arms) == 1:
        return f"{title} of {best.label}: {estimate(best, metric)}."
    controls = defaultdict(list)
    for method, control, *_, found in paired.rows:
        if best.label in (method, control):
            turned = (
                {"better": "worse", "worse": "better"}.get(str(found), found)
                if control == best.label
                else found
            )
            controls[turned].append(str(method if control == best.label else control))
    sentences = {
        "better": "It is better than {}.",
        "worse": "But split by split it is worse than {}.",
        "no difference shown": "No difference is shown from {}.",
        "too few seeds": "There are too few seeds to test it against {}.",
    }
    said = [words.format(listed(controls[found], 4)) for found, words in sentences.items() if controls[found]]
    return " ".join(
        [
            f"{best.label} has the best mean {title}, {estimate(best, metric)}.",
            *said,
        ]
    )


def paired_differences(cohort: Cohort, metric: str) -> Table:
    pairs = [
        (
            arm,
            control,
            (arm.values(metric) - control.values(metric)).dropna().round(statistics.DIGITS).to_numpy(),
        )
        for arm, control in cohort.comparisons()
    ]
    pairs = [pair for pair in pairs if len(pair[2])]
    if cohort.example["time"]:  # Seeds share the split, so a method that ignores them only repeats itself.
        pairs = [(arm, control, found if np.ptp(found) else found[:1]) for arm, control, found in pairs]
    tests = statistics.paired_verdicts([found for *_, found in pairs], METRICS[metric].lower_is_better)
    needed = statistics.pairs_needed(max(1, len(pairs)))
    rows: list[list[Cell]] = []
    for (arm, control, differences), (p, adjusted, verdict) in zip(pairs, tests, strict=True):
        mean, margin = statistics.mean_and_margin(differences)
        difference = Number(mean, measure(metric, mean).pattern.replace(":", ":+"), margin)
        p_values = [Number(value, "{:.4f}") for value in (p, adjusted)]
        rows.append([arm.label, control.label, count(len(differences)), difference, *p_values, verdict])
    note = (
        "Runs are paired by split. Wilcoxon signed-rank tests, with Holm's correction over this table; "
        f"with fewer than {needed} pairs, none can reach p below {statistics.LEVEL}. "
        "Seeds resample one dataset, so a verdict holds for this data only."
    )
    return Table(
        "paired",
        f"{METRICS[metric].title}: differences from the controls",
        ["Method", "Control", "Pairs", "Difference", "p", "Holm p", "Verdict"],
        rows,
        note,
        f"Paired differences in {METRICS[metric].title}, with Wilcoxon tests and Holm's correction",
    )


def ranks(cohort: Cohort, metric: str) -> Table:
    complete = cohort.table(metric).dropna()
    rows: list[list[Cell]] = []
    if len(cohort.arms) > 1 and len(complete):
        means, _ = statistics.friedman(complete.to_numpy() * (-1 if METRICS[metric].lower_is_better else 1))
        rows = [
            [complete.columns[at], Number(float(means[at]), "{:.2f}")]
            for at in np.argsort(means, kind="stable")
        ]
    return Table(
        "ranks",
        "Friedman ranks",
        ["Method", "Mean rank"],
        rows,
        f"Over the {len(complete)} splits that all methods share.",
    )


def overall_tests(cohort: Cohort, metric: str) -> Table:
    table = cohort.table(metric)
    complete = table.dropna().to_numpy()
    found = {
        "One-way ANOVA (F)": statistics.anova(
            [values.dropna().to_numpy() for _, values in table.items() if values.notna().any()]
        ),
        "Friedman (chi-squared)": statistics.friedman(complete)[1] if len(complete) else None,
    }
    rows: list[list[Cell]] = [
        [name, Number(test[0], "{:,.2f}"), Number(test[1], "{:.2g}")] for name, test in found.items() if test
    ]
    note = "ANOVA ignores the pairing and assumes normal residuals; the figures show whether they are."
    return Table("tests", "Whether the methods differ at all", ["Test", "Statistic", "p"], rows, note)


def selecting_arms(cohort: Cohort) -> list[Arm]:
    return [arm for arm in cohort.arms if arm.settings["selector.name"] != "none"]


def feature_stability(cohort: Cohort) -> Table:
    rows: list[list[Cell]] = []
    for arm in selecting_arms(cohort):
        subsets = [set(run["features"]["selected"]) for run in arm.runs.values()]
        if len(subsets) > 1:
            always = ", ".join(sorted(set.intersection(*subsets))) or "none"
            rows.append([arm.label, Number(statistics.stability(subsets), "{:.2f}"), always])
    note = "Overlap is the mean Jaccard index between two seeds' subsets."
    return Table(
        "stability",
        "Stability of the chosen features",
        ["Method", "Overlap", "Chosen by every seed"],
        rows,
        note,
    )
