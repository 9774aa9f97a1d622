"""What a run found: its predictions, and the facts of `result.json`. This is the `evaluate` stage."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import without_duplicates
from idsbench.data.near_duplicates import NearDuplicates
from idsbench.detection.detector import Detector
from idsbench.detection.importance import permutation_importance
from idsbench.evaluation import metrics
from idsbench.evaluation.intervals import intervals
from idsbench.evaluation.operating import operating_summary
from idsbench.models.base import VALIDATION_ROWS
from idsbench.pipeline.evaluated import ORDER, Evaluated, EvaluatedFold
from idsbench.pipeline.inputs import Inputs
from idsbench.pipeline.over_time import OverTime, over_time
from idsbench.pipeline.result import Findings, FoldSummary, Frequent, Leaks, Searches, Stressed, Transferred
from idsbench.pipeline.settings import Settings
from idsbench.pipeline.stress import Stress
from idsbench.protocols.split import Split
from idsbench.support.fingerprints import fingerprint
from idsbench.support.memory import release_memory
from idsbench.support.rows import Rows

PROBES = 200


@dataclass(frozen=True)
class FoldOutcome:
    detector: Detector
    predictions: pd.DataFrame
    rows: Evaluated  # Of all parts, the test first.
    evaluated: dict[str, Evaluated]
    summary: FoldSummary
    frequent: Frequent
    suspicious_columns: dict[str, float]
    near_duplicates: NearDuplicates
    validation: Rows
    alarms_unstressed: np.ndarray | None = None  # On the test attacks, before padding and delay.


@dataclass(frozen=True)
class Outcome:
    result: Findings
    predictions: pd.DataFrame
    detector: Detector | None  # None where there were several folds.
    probes: np.ndarray  # Validation inputs, on which a saved detector can be tried.
    split: pd.DataFrame  # The part that each row is in, for each fold.


def _predictions(
    dataset: Dataset, detector: Detector, fold: EvaluatedFold, repeats: np.ndarray
) -> pd.DataFrame:
    """The probabilities are not copied."""
    test, trained, codes = fold.parts["test"], fold.parts["train"].positions, dataset.kinds.codes
    names = pd.Series([*dataset.classes, *dataset.kinds.categories], dtype="str").array
    real, kinds = test.positions >= 0, codes[test.positions].astype(np.int32)
    columns = {
        "row": dataset.source_rows(test.positions).astype(int),
        "true": names.take(test.true),
        "predicted": names.take(test.predicted),
        **{f"p_{dataset.classes[label]}": test.probabilities[:, label] for label in detector.model.classes_},
        **({} if fold.novelty is None else {"novelty": fold.novelty}),
        "type": names.take(np.where(real, len(dataset.classes) + kinds, test.true)),
        "seen": np.isin(kinds, codes[trained[trained >= 0]]) | ~real,
        "flows": test.flows,
        "repeat": repeats,
    }
    if dataset.times:
        times = dataset.times.values[test.positions]
        columns["time"] = (
            pd.to_datetime(times * 1e6, unit="us", utc=True) if dataset.times.is_calendar else times
        )
    return pd.DataFrame(columns, copy=False)


def evaluate_fold(
    dataset: Dataset,
    name: str,
    inputs: Inputs,
    detector: Detector,
    fold: EvaluatedFold,
    available: list[str],
    search: Searches,
    offered_rows: int,
) -> FoldOutcome:
    evaluated, predictions = fold.parts, _predictions(dataset, detector, fold, inputs.test_repeats)
    release_memory()
    if name:
        predictions["fold"] = name
    summary: FoldSummary = {
        "name": name,
        "rows": {part: len(rows.true) for part, rows in evaluated.items()},
        "features": {"available": available, "selected": detector.encoder.names},
        "disguised_labels": inputs.leaks.disguised,
        "search": search,
        "training": {
            "rows": detector.model.fit_rows_,
            "offered_rows": offered_rows,
            "curves": detector.model.curves(),
            "vote": detector.model.vote_weights(),
            "offsets": dict(zip(detector.classes, detector.model.offsets_.tolist(), strict=False)),
        },
        "leaks": {
            "test_rows_in_training": inputs.test_rows_in_training,
            "synthetic_test_rows": int((inputs.positions["test"] < 0).sum()),
        },
        "metrics": evaluated["test"].metrics(),
    }
    common = evaluated["train"].take(inputs.frequent)
    frequent: Frequent = {
        "rows": len(common.flows),
        "flows": int(common.flows.sum()),
        "misjudged_flows": int(common.flows[common.true != common.predicted].sum()),
    }
    return FoldOutcome(
        detector,
        predictions,
        fold.rows,
        evaluated,
        summary,
        frequent,
        inputs.leaks.suspicious,
        inputs.near_duplicates,
        inputs.parts["validation"].sample(VALIDATION_ROWS, 0),
    )


def _pooled(folds: list[FoldOutcome], parts: list[str]) -> Evaluated:
    """Each row counts once, with its prediction in the first of the `parts` and folds that has it."""
    if len(folds) == 1:
        return folds[0].rows if len(parts) > 1 else folds[0].evaluated[parts[0]]
    pieces = [fold.evaluated[part] for part in parts for fold in folds]
    pooled = Evaluated(*map(np.concatenate, zip(*pieces, strict=True)))
    return pooled.take(np.flatnonzero(~pd.Index(pooled.positions).duplicated() | (pooled.positions < 0)))


def _measured(folds: list[FoldOutcome], repeats: np.ndarray) -> dict[str, Any]:
    """Metrics by row as the protocol has them, by flow, and by distinct row. `repeats` marks test rows."""
    pools = {
        name: _pooled(folds, parts)
        for name, parts in {"test": ["test"], "train": ["train"], "entire": list(ORDER)}.items()
    }
    test, by_row = pools["test"], {name: pool.metrics() for name, pool in pools.items()}
    flows = {name: pool.confusion(per_flow=True) for name, pool in pools.items()}
    by_flow = {name: metrics.from_confusion(matrix) for name, matrix in flows.items()}
    by_flow["test"] = test.metrics(test.flows) if test.flows.max() > 1 else by_row["test"]
    return {
        "metrics": by_row,
        "per_flow": {"metrics": by_flow, "confusion": {name: m.tolist() for name, m in flows.items()}},
        "per_distinct_row": test.metrics((~repeats).astype(np.int32)) if repeats.any() else by_row["test"],
        "confusion": {name: pool.confusion().tolist() for name, pool in pools.items()},
        "per_class": {name: metrics.per_class(pool.confusion()) for name, pool in pools.items()},
    }


def _split_frame(dataset: Dataset, folds: list[FoldOutcome]) -> pd.DataFrame:
    pieces = [(fold.summary["name"], part, rows) for fold in folds for part, rows in fold.evaluated.items()]
    names, parts, rows = zip(*pieces, strict=True)
    piece_of_row = np.repeat(np.arange(len(pieces), dtype=np.int32), [len(each.flows) for each in rows])
    positions = np.concatenate([each.positions for each in rows])
    return pd.DataFrame(
        {
            "row": dataset.source_rows(positions).astype(int),
            "part": pd.Categorical(parts)[piece_of_row],
            **({"in_target": positions >= dataset.training_rows} if dataset.target else {}),
            "flows": np.concatenate([each.flows for each in rows]),
            **({"fold": pd.Categorical(names)[piece_of_row]} if len(folds) > 1 else {}),
        },
        copy=False,
    )


def _leaks(folds: list[FoldOutcome], settings: Settings) -> Leaks:
    return {
        "protocol_leaks": settings.protocol.leaks,
        "test_rows_in_training": sum(fold.summary["leaks"]["test_rows_in_training"] for fold in folds),
        "synthetic_test_rows": sum(fold.summary["leaks"]["synthetic_test_rows"] for fold in folds),
        "near_duplicates": folds[0].near_duplicates,
        "suspicious_columns": folds[0].suspicious_columns,
    }


def _over_time(dataset: Dataset, fold: FoldOutcome) -> OverTime | None:
    parts, test = {name: rows.positions for name, rows in fold.evaluated.items()}, fold.evaluated["test"]
    return over_time(dataset.times, parts, test.true, test.predicted) if dataset.times else None


def _stress(dataset: Dataset, folds: list[FoldOutcome], settings: Settings) -> Stressed | None:
    if settings.stress == Stress():
        return None
    known = [folds[0].evaluated[part] for part in ("train", "validation")]
    alarms = [fold.alarms_unstressed for fold in folds if fold.alarms_unstressed is not None]
    return {
        "flipped_rows": sum(int((rows.true != dataset.y[rows.positions]).sum()) for rows in known),
        "detection_rate_unstressed": float(np.concatenate(alarms).mean()) if sum(map(len, alarms)) else None,
    }


def summarize(
    dataset: Dataset, split: Split, folds: list[FoldOutcome], settings: Settings, transfer: Transferred | None
) -> Outcome:
    """With several folds, metrics pool all folds' rows, and the rest is the first fold's."""
    first, alarms = folds[0].summary, folds[0].detector.alarms
    frames = [fold.predictions for fold in folds]
    predictions = pd.concat(frames, ignore_index=True).fillna(0) if len(folds) > 1 else frames[0]
    repeats, tested = predictions["repeat"].to_numpy(), predictions["row"].to_numpy()
    measured = _measured(folds, repeats)
    chosen = {name for fold in folds for name in fold.summary["features"]["selected"]}
    available = first["features"]["available"]
    keeps_repeats = settings.protocol.keeps_duplicates or dataset.has_test_file
    if settings.preprocessing.window and not (
        keeps_repeats or dataset.target
    ):  # It tests the same flows as a run without one.
        tested = without_duplicates(tested, dataset.row_ids(dataset.columns), dataset.y)
    # Rows of one group are not independent, nor are the attacks of one withheld family.
    independent = (dataset.target or dataset).groups is None and settings.protocol.independent_rows
    validation, importance = folds[0].validation, []
    if settings.importance:
        importance = permutation_importance(
            folds[0].detector, validation, len(dataset.classes), settings.seed
        )
    result: Findings = {
        "protocol": settings.protocol.name,
        "seed": settings.seed,
        "code": settings.code(),
        "dataset": {
            "name": dataset.description.name,
            "synthetic": dataset.synthetic,
            "classes": dataset.classes,
            "rows": {"read": len(dataset), **first["rows"], "test": len(predictions)},
            "dropped": split.dropped,
            "identity": dataset.identity,
            "files": dataset.files,
            "bad_cells": dataset.bad_cells,
            "notes": dataset.notes,
        },
        "split": fingerprint([settings.seed, tested]),
        "leaks": _leaks(folds, settings),
        "repeats": {
            "test_unit": "flow" if keeps_repeats else "distinct row",
            "distinct_test_rows": int((~repeats).sum()),
            "test_flows": int(predictions["flows"].sum()),
            "frequent": folds[0].frequent,
        },
        "features": {
            "available": available,
            "selected": [name for name in available if name in chosen],
            "left_out": dataset.left_out | dict.fromkeys(first["disguised_labels"], "gives the label away"),
        },
        "search": first["search"],
        "training": first["training"],
        "metrics": measured["metrics"],
        "per_flow": measured["per_flow"],
        "per_distinct_row": measured["per_distinct_row"],
        "intervals": intervals(np.array(measured["confusion"]["test"])) if independent else {},
        "confusion": measured["confusion"],
        "per_class": measured["per_class"],
        "detection": {
            "false_alarm_budget": settings.false_alarm_budget,
            "threshold": alarms.threshold,
            "novelty_threshold": alarms.novelty_threshold if alarms.novelty else None,
            **operating_summary(predictions, dataset.classes),
        },
        "importance": importance,
        "time": _over_time(dataset, folds[0]),
        "transfer": transfer,
        "stress": _stress(dataset, folds, settings),
        "folds": [fold.summary for fold in folds] if len(folds) > 1 else [],
    }
    return Outcome(
        result,
        predictions,
        folds[0].detector if len(folds) == 1 else None,
        validation.x[:PROBES].copy(),
        _split_frame(dataset, folds),
    )
