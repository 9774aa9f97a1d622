"""What a run found: its predictions, and the content of `result.json`. This is the `evaluate` stage."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from idsbench.data.cells import bad_cells_note
from idsbench.data.dataset import Dataset
from idsbench.data.split import Split
from idsbench.detection.alarms import Judgement
from idsbench.detection.detector import Detector, verdict_frame
from idsbench.evaluation import metrics
from idsbench.evaluation.operating import operating_summary
from idsbench.fingerprints import fingerprint
from idsbench.inputs import Inputs
from idsbench.settings import Settings

NO_SELECTION = {"evaluations": 0, "distinct": 0, "fit_rows": 0, "score_rows": 0, "best_cost": None}
NO_TUNING: dict = {"evaluations": 0, "best_cost": None, "best_params": {}}


class Verdicts(NamedTuple):
    """In terms of the dataset's classes, of which a detector may know only some."""

    true: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray


@dataclass(frozen=True)
class FoldOutcome:
    detector: Detector
    predictions: pd.DataFrame
    verdicts: dict[str, Verdicts]
    summary: dict


@dataclass(frozen=True)
class Outcome:
    result: dict
    predictions: pd.DataFrame
    detector: Detector | None  # None where there were several folds.


def judged(
    dataset: Dataset,
    name: str,
    inputs: Inputs,
    detector: Detector,
    test: Judgement,
    available: list[str],
    search: dict,
    offered_rows: int,
) -> FoldOutcome:
    known, verdicts = detector.model.classes_, {}
    for part, rows in inputs.parts.items():
        judgement = test if part == "test" else detector.judge(rows.x)
        probabilities = np.zeros((len(rows), len(dataset.classes)))
        probabilities[:, known] = judgement.probabilities
        verdicts[part] = Verdicts(rows.y, known[judgement.decisions], probabilities)

    positions, trained = inputs.positions["test"], inputs.positions["train"]
    real = positions >= 0
    in_source = np.where(positions >= dataset.training_rows, positions - dataset.training_rows, positions)
    predictions = verdict_frame(in_source, test, detector.classes)
    predictions.insert(1, "true", pd.Series(dataset.classes, dtype="str").array.take(verdicts["test"].true))
    kinds = dataset.kinds.codes[positions]
    predictions["type"] = predictions["true"].mask(
        real, dataset.kinds.categories.astype("str").array.take(kinds)
    )
    predictions["seen"] = np.isin(kinds, dataset.kinds.codes[trained[trained >= 0]]) | ~real
    if name:
        predictions["fold"] = name
    summary = {
        "name": name,
        "rows": {part: len(rows) for part, rows in inputs.parts.items()},
        "features": {"available": available, "selected": detector.encoder.names},
        "disguised_labels": inputs.disguised_labels,
        "search": search,
        "training": {
            "rows": detector.model.fit_rows_,
            "offered_rows": offered_rows,
            "curves": detector.model.curves(),
        },
        "leaks": {
            "test_rows_in_training": inputs.test_rows_in_training,
            "synthetic_test_rows": int((~real).sum()),
        },
        "metrics": metrics.all_metrics(*verdicts["test"]),
    }
    return FoldOutcome(detector, predictions, verdicts, summary)


def _notes(
    dataset: Dataset, settings: Settings, first: dict, leaks: dict[str, int], test_rows: int
) -> list[str]:
    overlap = f"{leaks['test_rows_in_training']:,} of {test_rows:,} test rows also occur in training"
    notes = ["SYNTHETIC DATA: these figures say nothing about real traffic."] if dataset.synthetic else []
    if settings.protocol.leaks:
        notes.append(f"The paper protocol LEAKS: rows are split at random, and {overlap}.")
    elif leaks["test_rows_in_training"]:
        why = "the test file is used whole" if len(dataset) > dataset.training_rows else "their groups differ"
        notes.append(f"{overlap}. They are scored, since {why}.")
    if made := leaks["synthetic_test_rows"]:
        notes.append(f"Classes were balanced before the split: {made:,} test rows are synthetic.")
    if (fitted := first["training"]["rows"]) < (offered := first["training"]["offered_rows"]):
        notes.append(f"The model was fitted on a sample: {fitted:,} of {offered:,} rows (model.max_rows).")
    if dataset.bad_cells:
        notes.append(bad_cells_note(dataset.bad_cells))
    return notes + dataset.notes


def summarize(dataset: Dataset, split: Split, folds: list[FoldOutcome], settings: Settings) -> Outcome:
    """With several folds, metrics pool all folds' rows, and `search` and `training` are the first fold's."""
    first, classes = folds[0].summary, dataset.classes
    predictions = pd.concat([fold.predictions for fold in folds], ignore_index=True).fillna(0)
    measured, matrices = {}, {}
    for name, parts in {"test": ["test"], "train": ["train"], "entire": list(first["rows"])}.items():
        pieces = [fold.verdicts[part] for fold in folds for part in parts]
        pooled = Verdicts(*map(np.concatenate, zip(*pieces, strict=True)))
        measured[name] = metrics.all_metrics(*pooled)
        matrices[name] = metrics.confusion(pooled.true, pooled.predicted, len(classes))
    leaks = {name: sum(fold.summary["leaks"][name] for fold in folds) for name in first["leaks"]}
    chosen = Counter(name for fold in folds for name in fold.summary["features"]["selected"])
    available = first["features"]["available"]
    alarms = folds[0].detector.alarms
    # Resampling rows of one group, or benign rows that every fold tests again, would promise too much.
    independent = dataset.groups is None and settings.protocol.name != "unseen_attack"
    result = {
        "protocol": settings.protocol.name,
        "seed": settings.seed,
        "notes": _notes(dataset, settings, first, leaks, len(predictions)),
        "dataset": {
            "name": dataset.description.name,
            "synthetic": dataset.synthetic,
            "classes": classes,
            "rows": {"read": len(dataset), **first["rows"], "test": len(predictions)},
            "dropped": split.dropped,
            "identity": dataset.identity,
            "files": dataset.files,
            "bad_cells": dataset.bad_cells,
        },
        "split": fingerprint([settings.seed, predictions["row"].to_numpy()]),
        "leaks": {"protocol_leaks": settings.protocol.leaks, **leaks},
        "features": {
            "available": available,
            "selected": [name for name in available if chosen[name]],
            "left_out": dataset.left_out | dict.fromkeys(first["disguised_labels"], "gives the label away"),
        },
        "search": first["search"],
        "training": first["training"],
        "metrics": measured,
        "intervals": metrics.intervals(matrices["test"]) if independent else {},
        "confusion": {name: matrix.tolist() for name, matrix in matrices.items()},
        "per_class": {name: metrics.per_class(matrix) for name, matrix in matrices.items()},
        "detection": {
            "false_alarm_budget": settings.false_alarm_budget,
            "threshold": alarms.threshold,
            "novelty_threshold": alarms.novelty_threshold if alarms.novelty else None,
            **operating_summary(predictions, classes),
        },
        "folds": [fold.summary for fold in folds] if len(folds) > 1 else [],
    }
    return Outcome(result, predictions, folds[0].detector if len(folds) == 1 else None)
