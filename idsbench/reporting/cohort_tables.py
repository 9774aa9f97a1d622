"""The tables that compare a cohort's arms."""

import numpy as np

from idsbench.evaluation import statistics
from idsbench.evaluation.cohorts import LOWER_IS_BETTER, Arm, Cohort, cost_seconds, is_published_system
from idsbench.reporting.run_tables import claim_setting, claims_for
from idsbench.reporting.tables import METRICS, Cell, Number, Table, count, measure


def cohort_title(cohort: Cohort) -> str:
    example = cohort.example
    config, files = example["config"], example["dataset"]["files"]
    dataset, share = config["dataset"], config["protocol"]["test_size"]
    split = f"{100 - 100 * share:.0f}:{100 * share:.0f}"
    if any(file["role"] == "test" for file in files):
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
    return ", ".join(
        [
            dataset["name"] + source,
            task,
            *caps,
            f"{example['protocol']} ({split})",
            f"budget {config['budget']['name']}",
        ]
    )


def _estimate(arm: Arm, metric: str) -> Number:
    values = arm.values(metric)
    return measure(metric, *statistics.mean_and_margin(values)) if len(values) else Number(None)


def leaderboard(cohort: Cohort, metric: str) -> Table:
    shown = list(dict.fromkeys([metric, "accuracy", "balanced_accuracy", "false_alarm_rate"]))
    rows: list[list[Cell]] = [
        [
            arm.label,
            count(len(arm.runs)),
            *(_estimate(arm, name) for name in shown),
            Number(float(np.mean([len(run["features"]["selected"]) for run in arm.runs.values()])), "{:.1f}"),
            Number(float(np.mean([cost_seconds(run) for run in arm.runs.values()])), "{:,.1f}"),
        ]
        for arm in cohort.arms
    ]
    budget = [f"{key} {value}" for key, value in cohort.example["config"]["budget"].items() if key != "name"]
    note = (
        "Means over seeds on test rows, with 95% t intervals. Seconds count a shared stage at its first "
        f"cost. Budget: {', '.join(budget)}."
    )
    return Table(
        "leaderboard",
        "Leaderboard",
        ["Method", "Seeds", *(METRICS[name] for name in shown), "Features", "Seconds"],
        rows,
        note,
    )


def paired_differences(cohort: Cohort, metric: str) -> Table:
    pairs = [
        (arm, control, (arm.values(metric) - control.values(metric)).dropna().to_numpy())
        for arm, control in cohort.comparisons()
    ]
    pairs = [pair for pair in pairs if len(pair[2])]
    raw = [statistics.wilcoxon(differences) for _, _, differences in pairs]
    needed = statistics.pairs_needed(max(1, len(pairs)))
    rows: list[list[Cell]] = []
    for (arm, control, differences), p, adjusted in zip(pairs, raw, statistics.holm(raw), strict=True):
        mean, margin = statistics.mean_and_margin(differences)
        if adjusted < statistics.LEVEL:
            verdict = (
                "better"
                if (np.median(differences[differences != 0]) > 0) != (metric in LOWER_IS_BETTER)
                else "worse"
            )
        else:
            verdict = "too few seeds" if len(differences) < needed else "no difference shown"
        difference = Number(mean, measure(metric, mean).pattern.replace(":", ":+"), margin)
        rows.append(
            [
                arm.label,
                control.label,
                count(len(differences)),
                difference,
                Number(p, "{:.4f}"),
                Number(float(adjusted), "{:.4f}"),
                verdict,
            ]
        )
    note = (
        "Runs are paired by split. Wilcoxon signed-rank tests, with Holm's correction over this table; "
        f"with fewer than {needed} pairs, none can reach p below {statistics.LEVEL}. "
        "Seeds resample one dataset, so a verdict holds for this data only."
    )
    return Table(
        "paired",
        f"{METRICS[metric]}: differences from the controls",
        ["Method", "Control", "Pairs", "Difference", "p", "Holm p", "Verdict"],
        rows,
        note,
    )


def ranks(cohort: Cohort, metric: str) -> Table:
    complete = cohort.table(metric).dropna()
    rows: list[list[Cell]] = []
    if len(cohort.arms) > 1 and len(complete):
        means, _ = statistics.friedman(complete.to_numpy() * (-1 if metric in LOWER_IS_BETTER else 1))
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
    return Table("tests", "Do the methods differ at all?", ["Test", "Statistic", "p"], rows, note)


def selecting_arms(cohort: Cohort) -> list[Arm]:
    return [arm for arm in cohort.arms if arm.settings["selector.name"] != "none"]


def feature_stability(cohort: Cohort) -> Table:
    rows: list[list[Cell]] = []
    for arm in selecting_arms(cohort):
        subsets = [set(run["features"]["selected"]) for run in arm.runs.values()]
        if len(subsets) > 1:
            rows.append(
                [
                    arm.label,
                    Number(statistics.stability(subsets), "{:.2f}"),
                    ", ".join(sorted(set.intersection(*subsets))) or "none",
                ]
            )
    note = "Overlap is the mean Jaccard index between two seeds' subsets."
    return Table(
        "stability",
        "Stability of the chosen features",
        ["Method", "Overlap", "Chosen by every seed"],
        rows,
        note,
    )


def claimed_and_measured(cohorts: list[Cohort]) -> Table:
    rows: list[list[Cell]] = []
    notes = {}
    for cohort in cohorts:
        for arm in cohort.arms:
            for config in {
                run["config"]["published"]["system"]: run["config"]
                for run in arm.runs.values()
                if is_published_system(run["config"])
            }.values():
                published = config["published"]
                notes[published["system"]] = f"{published['system']}: {published['note']}"
                here = cohort_title(cohort) + ", synthetic" * cohort.example["dataset"]["synthetic"]
                name = published["system"] + "".join(arm.label.partition(" [")[1:])
                rows += [
                    [
                        name,
                        claim_setting(claim),
                        METRICS[claim["metric"]],
                        measure(claim["metric"], claim["value"]),
                        _estimate(arm, claim["metric"]),
                        here,
                    ]
                    for claim in claims_for(config)
                ]
    columns = ["System", "Paper's setting", "Metric", "Claimed", "Measured", "Measured on"]
    return Table(
        "claims",
        "Claimed beside measured",
        columns,
        sorted(rows, key=lambda row: list(map(str, row[:3]))),
        " ".join(notes.values()),
    )


def quoted_baselines(cohort: Cohort) -> Table:
    plain = {
        arm.settings["model.name"]: arm
        for arm in cohort.arms
        if arm.settings["selector.name"] == arm.settings["tuner.name"] == "none"
    }
    papers = {paper["system"]: paper for arm in cohort.arms if (paper := arm.config.get("published"))}
    rows: list[list[Cell]] = []
    for system, paper in papers.items():
        for quoted in paper["baselines"]:
            arm, metric = plain.get(quoted["model"]), quoted["metric"]
            measured = _estimate(arm, metric) if arm else "not run" if quoted["model"] else "quoted only"
            rows.append([system, quoted["name"], METRICS[metric], measure(metric, quoted["value"]), measured])
    note = "Quoted as the papers print them. Most come from other studies, with other data and protocols."
    return Table(
        "baselines",
        "The papers' baselines",
        ["Paper", "Baseline", "Metric", "Quoted", "Measured"],
        rows if plain else [],
        note,
    )
