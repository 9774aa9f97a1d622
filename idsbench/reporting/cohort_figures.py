"""The figures that compare a cohort's arms."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from idsbench.evaluation.metrics import METRICS
from idsbench.reporting.cohort_tables import selecting_arms
from idsbench.reporting.cohorts import Cohort, cost_seconds
from idsbench.reporting.drawing import COLOURS, Sketch, detection_axes, heat_map, legend, logarithmic, short

WIDE = 11


def _boxes(table: pd.DataFrame, name: str, axes: Any) -> None:
    columns = [values.dropna() for _, values in table.items()]
    axes.boxplot(
        columns, orientation="horizontal", tick_labels=list(map(short, table)), showfliers=False, widths=0.6
    )
    for place, values in enumerate(columns, 1):
        axes.scatter(values, [place] * len(values), s=9, color=COLOURS[0], alpha=0.6)
    axes.invert_yaxis()
    axes.set_xlabel(name)


def _residuals(table: pd.DataFrame, name: str, histogram: Any, quantiles: Any, scatter: Any) -> None:
    residuals = (table - table.mean()).stack().dropna()
    histogram.hist(residuals, bins=20, range=(residuals.min() - 1e-9, residuals.max() + 1e-9))
    histogram.set(title="Histogram", xlabel="Residual", ylabel="Runs")
    expected, found = stats.probplot(residuals, fit=False)
    quantiles.scatter(expected, found, s=9)
    quantiles.plot(expected, expected * residuals.std(), color=COLOURS[1])
    quantiles.set(title="Normal QQ plot", xlabel="Normal quantile", ylabel="Residual")
    scatter.scatter(table.mean()[residuals.index.get_level_values(1)], residuals, s=9)
    scatter.axhline(0, color=COLOURS[1])
    scatter.set(title="Residuals", xlabel=f"Method's mean: {name}", ylabel="Residual")


def _by_seed(cohort: Cohort, table: pd.DataFrame, axes: Any) -> None:
    seeds = {split: run["seed"] for arm in cohort.arms for split, run in arm.runs.items()}
    values = table.loc[sorted(table.index, key=seeds.__getitem__)].T
    cells = values.map(lambda value: "" if np.isnan(value) else f"{value:.4f}").to_numpy()
    heat_map(
        axes,
        values.rank(pct=True).to_numpy(),
        list(values.index),
        [f"seed {seeds[s]}" for s in values],
        "Rank in the seed",
        cells,
    )


def _detection_and_cost(cohort: Cohort, metric: str, curves: Any, costs: Any) -> None:
    for arm, marker in zip(cohort.arms, "o" * 8 + "s" * 8 + "^" * len(cohort.arms), strict=False):
        runs = list(arm.runs.values())
        rates = runs[0]["detection"]["false_alarm_rates"]
        found = [curve for run in runs if (curve := run["detection"]["attacks"]["all"]["curve"])]
        # A rate that any run cannot resolve is NaN, and is not drawn.
        (line,) = curves.plot(rates, np.array(found or [[None] * len(rates)], float).mean(axis=0))
        point = np.mean([cost_seconds(run) for run in runs]), arm.values(metric).mean()
        costs.plot(
            *point, marker=marker, color=line.get_color(), linestyle=line.get_linestyle(), label=arm.label
        )
    detection_axes(curves)
    costs.set(xlabel="Seconds", ylabel=METRICS[metric].title)
    logarithmic(costs, "x")
    legend(costs, beside=True)


def _costs(run: Any, stage: str) -> list[float]:
    return run["search"][stage]["convergence"]


def _convergence(cohort: Cohort, stage: str, axes: Any) -> None:
    drawn: list[list[float]] = []
    for arm in cohort.arms:
        # A search that stopped early keeps its last cost.
        curves = pd.DataFrame([costs for run in arm.runs.values() if (costs := _costs(run, stage))]).ffill(
            axis=1
        )
        if len(curves) and (mean := curves.mean().tolist()) not in drawn:
            drawn.append(mean)
            axes.step(np.arange(1, len(mean) + 1), mean, where="post", label=arm.label)
    axes.set(xlabel="Evaluations", ylabel="Best cost")
    legend(axes)


def _features(cohort: Cohort, axes: Any) -> None:
    shares = pd.DataFrame(
        {
            arm.label: pd.Series(
                [name for run in arm.runs.values() for name in run["features"]["selected"]]
            ).value_counts()
            / len(arm.runs)
            for arm in selecting_arms(cohort)
        }
    ).fillna(0)
    shares = shares.loc[shares.mean(axis=1).nlargest(80).index].T
    heat_map(axes, shares.to_numpy(), list(shares.index), list(shares.columns), "Share of seeds")


def cohort_sketches(cohort: Cohort, metric: str) -> list[Sketch]:
    table, name = cohort.table(metric), METRICS[metric].title
    tall = (WIDE, min(1.2 + 0.27 * len(cohort.arms), 20))
    sketches = [
        Sketch(
            "roc_and_cost",
            "Mean ROC curves of attack against benign, and quality against cost.",
            partial(_detection_and_cost, cohort, metric),
            2,
            (WIDE, 3.8),
        )
    ]
    if table.count().max() > 1:
        sketches = [
            Sketch("box", f"{name} on test rows; a dot is a seed.", partial(_boxes, table, name), 1, tall),
            *sketches,
            Sketch(
                "heat_map",
                f"{name} by seed, shaded by rank within the seed.",
                partial(_by_seed, cohort, table),
                1,
                tall,
            ),
        ]
    for stage, title in {"select": "Feature selection", "tune": "Tuning"}.items():
        if any(_costs(run, stage) for arm in cohort.arms for run in arm.runs.values()):
            sketches.append(
                Sketch(
                    f"convergence_{stage}",
                    f"{title}: mean cost on validation rows.",
                    partial(_convergence, cohort, stage),
                )
            )
    if arms := selecting_arms(cohort):
        size = (WIDE, min(1.9 + 0.27 * len(arms), 20))
        sketches.append(
            Sketch(
                "features",
                "How often each feature was chosen.",
                partial(_features, cohort),
                1,
                size,
            )
        )
    return sketches


def residual_sketches(cohort: Cohort, metric: str) -> list[Sketch]:
    """Whether ANOVA's assumptions hold."""
    table, caption = cohort.table(metric), "Each run's distance from its method's mean."
    if table.count().max() < 2:
        return []
    return [Sketch("residuals", caption, partial(_residuals, table, METRICS[metric].title), 3, (WIDE, 3))]
