"""The tables that compare a cohort's arms."""

import numpy as np

from idsbench.evaluation import statistics
from idsbench.evaluation.metrics import METRICS
from idsbench.reporting.cohorts import Arm, Cohort, cost_seconds
from idsbench.reporting.notes import has_test_file
from idsbench.reporting.tables import Cell, Number, Table, count, measure


def split_ratio(test_size: float) -> str:
    return f"{100 - 100 * test_size:.0f}:{100 * test_size:.0f}"


def cohort_title(cohort: Cohort) -> str:
    example = cohort.example
    config, files = example["config"], example["dataset"]["files"]
    dataset, split = config["dataset"], split_ratio(config["protocol"]["test_size"])
    if has_test_file(example):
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
    return ", ".join([dataset["name"] + source, task, *caps, protocol, budget])


def estimate(arm: Arm, metric: str, per_flow: bool = False) -> Number:
    values = arm.values(metric, per_flow)
    return measure(metric, *statistics.mean_and_margin(values)) if len(values) else Number(None)


def leaderboard(cohort: Cohort, metric: str) -> Table:
    shown = list(dict.fromkeys([metric, "accuracy", "balanced_accuracy", "false_alarm_rate"]))
    runs = [run for arm in cohort.arms for run in arm.runs.values()]
    has_repeats = any((run["repeats"]["test_flows"] or 0) > run["dataset"]["rows"]["test"] for run in runs)
    per_flow = list(dict.fromkeys([metric, "false_alarm_rate"])) if has_repeats else []
    rows: list[list[Cell]] = [
        [
            arm.label,
            count(len(arm.runs)),
            *(estimate(arm, name) for name in shown),
            *(estimate(arm, name, per_flow=True) for name in per_flow),
            Number(float(np.mean([len(run["features"]["selected"]) for run in arm.runs.values()])), "{:.1f}"),
            Number(float(np.mean([cost_seconds(run) for run in arm.runs.values()])), "{:,.1f}"),
        ]
        for arm in cohort.arms
    ]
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
    raw = [statistics.wilcoxon(differences) for _, _, differences in pairs]
    needed = statistics.pairs_needed(max(1, len(pairs)))
    rows: list[list[Cell]] = []
    for (arm, control, differences), p, adjusted in zip(pairs, raw, statistics.holm(raw), strict=True):
        mean, margin = statistics.mean_and_margin(differences)
        if adjusted < statistics.LEVEL:
            higher = np.median(differences[differences != 0]) > 0
            verdict = "better" if higher != METRICS[metric].lower_is_better else "worse"
        else:
            verdict = "too few seeds" if len(differences) < needed else "no difference shown"
        difference = Number(mean, measure(metric, mean).pattern.replace(":", ":+"), margin)
        p_values = [Number(float(value), "{:.4f}") for value in (p, adjusted)]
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
