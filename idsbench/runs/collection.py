"""Read many run folders: for a report, or as one data frame."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from idsbench.evaluation.metrics import METRICS, all_metrics
from idsbench.pipeline.result import GROUPS, Result
from idsbench.runs.folder import PREDICTIONS, detector_bytes, read_result
from idsbench.support.trees import flat


@dataclass(frozen=True)
class Collection:
    results: dict[Path, Result]
    left_out: list[str]  # Each run that is failed, damaged or unfinished, with the cause.


def _complete(result: Result, folder: Path) -> None:
    """Compute the test metrics that are newer than the run from its saved predictions."""
    test, classes = result["metrics"]["test"], pd.Index(result["dataset"]["classes"])
    if test.keys() >= METRICS.keys():
        return
    with suppress(OSError, ValueError, KeyError):  # Without them, the metric is missing for this run.
        saved = pd.read_parquet(folder / PREDICTIONS)
        true, predicted = (classes.get_indexer(saved[name]) for name in ("true", "predicted"))
        probabilities = saved.reindex(columns="p_" + classes, fill_value=0.0).to_numpy(float)
        result["metrics"]["test"] = all_metrics(true, predicted, probabilities) | test
        if per_flow := result["per_flow"]:
            rows = np.repeat(np.arange(len(saved)), saved["flows"])
            found = all_metrics(true[rows], predicted[rows], probabilities[rows])
            per_flow["metrics"]["test"] = found | per_flow["metrics"]["test"]


def collect(runs: list[Path]) -> Collection:
    results, left_out = {}, []
    for folder in runs:
        if isinstance(result := read_result(folder), dict):
            _complete(result, folder)
            result["detector_bytes"] = result["detector_bytes"] or detector_bytes(folder)
            results[folder] = result
        else:
            left_out.append(f"{folder.name}: {result or 'unfinished'}")
    return Collection(results, left_out)


def _row(folder: Path, result: Result) -> dict:
    config, per_flow = result["config"], result["per_flow"]
    settings = flat(
        {key: value for key, value in config.items() if key not in ("published", "recipe", "study")}
    )
    return {
        "folder": folder,
        **{group: config[group]["name"] for group in GROUPS},
        "seed": result["seed"],
        **result["metrics"]["test"],
        "features": len(result["features"]["selected"]),
        "seconds": result["seconds"]["total"],
        "detector_bytes": result["detector_bytes"],
        "synthetic": result["dataset"]["synthetic"],
        "test_unit": result["repeats"]["test_unit"],
        "split": result["split"],
        "version": result["environment"]["versions"]["idsbench"],
        **flat({"per_flow": per_flow["metrics"]["test"] if per_flow else {}}),
        **flat({"transfer": result["transfer"] or {}}),
        **flat({"seconds": result["seconds"], "code": result["code"]}),
        **{key: value for key, value in settings.items() if not key.endswith(".name")},
    }


def results_frame(collection: Collection) -> pd.DataFrame:
    return pd.DataFrame([_row(folder, result) for folder, result in collection.results.items()])
