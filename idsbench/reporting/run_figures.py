"""The figures of one run."""

from functools import partial
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_curve, roc_curve

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.over_time import written_time
from idsbench.pipeline.result import Result
from idsbench.reporting.drawing import COLOURS, Sketch, detection_axes, heat_map, legend, logarithmic
from idsbench.reporting.feature_tables import size_scores
from idsbench.support.rows import draw_per_class

PARTS = {"test": "Test rows", "train": "Training rows", "entire": "All rows"}
CURVE_ROWS = 500_000  # Of a class, and of the rest. Beyond that a curve is drawn from a weighted sample.


def _confusion(result: Result, *panels: Any) -> None:
    classes, matrices = result["dataset"]["classes"], cast(dict, result["confusion"])
    for axes, (part, title) in zip(panels, PARTS.items(), strict=True):
        matrix = np.array(matrices[part])
        shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
        heat_map(axes, shares, classes, classes, "Share of the true class" * (axes is panels[-1]), matrix)
        axes.set(title=title, xlabel="Predicted")
        if part != "test":
            axes.set_yticks([])
    panels[0].set_ylabel("True")


def _class_curves(result: Result, predictions: pd.DataFrame, roc: bool, axes: Any) -> None:
    classes = result["dataset"]["classes"]
    for name in classes[len(classes) == 2 : 24]:
        positive = (predictions["true"] == name).to_numpy()
        if f"p_{name}" in predictions and 0 < positive.sum() < len(positive):
            sizes = np.bincount(positive)
            quotas = np.minimum(sizes, CURVE_ROWS)
            drawn = draw_per_class(positive, quotas, np.random.default_rng(0))
            rows = (positive[drawn], predictions[f"p_{name}"].to_numpy()[drawn])
            weights = (sizes / quotas)[rows[0].astype(int)]
            x, y = (
                roc_curve(*rows, sample_weight=weights)[:2]
                if roc
                else precision_recall_curve(*rows, sample_weight=weights, drop_intermediate=True)[1::-1]
            )
            axes.plot(x, y, label=name, drawstyle="default" if roc else "steps-post")
    names = ("False-positive rate", "True-positive rate") if roc else ("Recall", "Precision")
    axes.set(xlabel=names[0], ylabel=names[1], xlim=(-0.02, 1.02), ylim=(0, 1.02))
    legend(axes)


def _detection(result: Result, axes: Any) -> None:
    detection: Any = result["detection"]
    attacks, least = detection["attacks"], 1 / max(1, sum(result["confusion"]["test"][0]))
    false_alarms = max(result["metrics"]["test"]["false_alarm_rate"] or 0, least, 1e-4)
    for colour, (kind, found) in zip(COLOURS, attacks.items(), strict=False):
        if found["curve"] and (kind == "all" or (attacks["unseen"]["rows"] and attacks["seen"]["rows"])):
            curve = np.array(found["curve"], float)
            axes.plot(detection["false_alarm_rates"], curve, color=colour, label=f"{kind} attack types")
            axes.scatter(false_alarms, found["detection_rate"], color=colour, clip_on=False)
    detection_axes(axes)
    legend(axes)


def _convergence(searches: dict[str, list[float]], *panels: Any) -> None:
    for axes, (name, costs) in zip(panels, searches.items(), strict=True):
        axes.step(np.arange(1, len(costs) + 1), costs, where="post")
        axes.set(title=name, xlabel="Evaluations", ylabel="Best cost")


def _sizes(result: Result, axes: Any) -> None:
    metric, scores = size_scores(result)
    axes.plot(list(scores), list(scores.values()), marker="o", markersize=3)
    axes.axvline(len(result["features"]["selected"]), color="grey", linestyle=":")
    axes.set(xlabel=f"Features, of {len(result['features']['available'])}", ylabel=METRICS[metric].title)
    axes.locator_params(axis="x", integer=True)


def _training(curves: dict, axes: Any) -> None:
    for colour, (name, losses) in zip(COLOURS, curves.items(), strict=False):
        for part, values in losses.items():
            style = {
                "color": colour,
                "linestyle": "--" if part == "train" else "-",
                "marker": "." * (len(values) < 5),
            }
            axes.plot(
                np.arange(1, len(values) + 1), np.maximum(values, 1e-9), label=f"{name}, {part}", **style
            )
    units = dict.fromkeys("boosting round" if name.startswith("LightGBM") else "epoch" for name in curves)
    axes.set(xlabel=" or ".join(units).capitalize(), ylabel="Loss")
    logarithmic(axes, "y")
    legend(axes)


def _over_time(result: Result, axes: Any) -> None:
    assert result["time"]
    periods = pd.DataFrame(result["time"]["periods"], dtype=float)
    for metric in ("detection_rate", "false_alarm_rate", "accuracy"):
        axes.plot(
            np.arange(len(periods)) + 0.5,
            periods[metric],
            marker="o",
            markersize=3,
            label=METRICS[metric].title,
            clip_on=False,
        )
    edges = [*periods["start"], periods["end"].iloc[-1]]
    labels = [written_time(edge, result["time"]["is_calendar"]).replace(" ", "\n") for edge in edges]
    axes.set_xticks(range(0, len(edges), 3), labels[::3], fontsize=7)
    axes.set(xlabel="Time, in steps of equally many test rows", xlim=(0, len(periods)), ylim=(0, 1))
    legend(axes)


def run_sketches(result: Result, predictions: pd.DataFrame) -> list[Sketch]:
    sketches = [
        Sketch(
            "confusion",
            "Confusion matrices.",
            partial(_confusion, result),
            3,
            (11, 3.9),
        ),
        Sketch(
            "roc",
            "ROC curves on the test rows, each class against the rest.",
            partial(_class_curves, result, predictions, True),
        ),
        Sketch(
            "precision_recall",
            "Precision and recall on the test rows.",
            partial(_class_curves, result, predictions, False),
        ),
        Sketch(
            "detection",
            "Lines vary the threshold on the model's attack score. Dots are the detector's own decisions.",
            partial(_detection, result),
        ),
    ]
    if result["time"]:
        caption = "The test rows in order of time. A rate is missing where no row supports it."
        sketches.insert(0, Sketch("over_time", caption, partial(_over_time, result), 1, (7, 3.2)))
    stages = {"Feature selection": result["search"]["select"], "Tuning": result["search"]["tune"]}
    if searches := {name: search["convergence"] for name, search in stages.items() if search["convergence"]}:
        sketches.append(
            Sketch(
                "convergence",
                "Searches, scored on held-out rows.",
                partial(_convergence, searches),
                len(searches),
            )
        )
    if result["search"]["select"]["by_size"]:
        caption = (
            "The search's best subset of each size, by its own scorer. The dotted line is the size used."
        )
        sketches.append(Sketch("sizes", caption, partial(_sizes, result)))
    if curves := result["training"]["curves"]:
        sketches.append(Sketch("training", "Training curves.", partial(_training, curves)))
    return sketches
