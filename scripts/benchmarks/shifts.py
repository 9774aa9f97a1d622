"""LightGBM on later traffic, and on another network's."""

import itertools
import warnings
from collections import defaultdict

import numpy as np

import idsbench
from idsbench.reporting.tables import Cell, Number, Table

SEEDS = range(5, 10)
NETFLOW = ("nf_unsw_nb15", "nf_ton_iot", "nf_bot_iot")
COMMON = ("model=lightgbm", "dataset.task=binary", "figures=false", "importance=false")


def _results(*overrides: str) -> list[dict]:
    with warnings.catch_warnings(action="ignore", category=idsbench.ResultWarning):
        return [idsbench.run(*COMMON, *overrides, f"seed={seed}").result for seed in SEEDS]


def _mean(results: list[dict], metric: str = "macro_f1") -> Number:
    return Number(float(np.mean([result["metrics"]["test"][metric] for result in results])), "{:.1%}")


def _transferred(source: str, target: str, *overrides: str) -> list[dict]:
    return _results("protocol=transfer", f"dataset={source}", f"protocol.target={target}", *overrides)


def transfer() -> Table:
    rows: list[list[Cell]] = []
    for source in NETFLOW:
        found = [_transferred(source, target) for target in NETFLOW]
        rows.append([source, *(f"{_mean(each, 'balanced_accuracy')} ({_mean(each)})" for each in found)])
    return Table("transfer", "Balanced accuracy, and macro F1", ["Trained on", *NETFLOW], rows)


def local_rows() -> Table:
    rows: list[list[Cell]] = []
    for source, target in itertools.permutations(NETFLOW[:2]):
        row: list[Cell] = [f"{source} → {target}"]
        for choice in ("random", "active"):
            found = _transferred(source, target, "protocol.local_rows=300", f"protocol.local_choice={choice}")
            alone = np.mean([result["transfer"]["local_rows_alone"]["macro_f1"] for result in found])
            row.append(f"{_mean(found)} ({alone:.1%})")
        rows.append([*row, _mean(_transferred(target, target))])
    columns = ["Data", "Random", "Active", "The whole pool"]
    return Table("local_rows", "Macro F1 with 300 local labels, and on those alone", columns, rows)


def temporal() -> Table:
    cells: dict[tuple[str, str], dict[str, Number]] = defaultdict(dict)
    for data, protocol in itertools.product(("cicids2017_corrected", "ctu_mixed"), ("holdout", "temporal")):
        found, recalls = _results(f"dataset={data}", f"protocol={protocol}"), defaultdict(list)
        for name, metric in {"Macro F1": "macro_f1", "False alarms": "false_alarm_rate"}.items():
            cells[data, name][protocol] = _mean(found, metric)
        for kind in (kind for result in found for kind in result["detection"]["types"]):
            recalls[kind["type"]].append(kind["detection_rate"])
        for kind, rates in recalls.items():
            cells[data, f"Recall: {kind}"][protocol] = Number(float(np.mean(rates)), "{:.1%}")
    rows: list[list[Cell]] = [
        [*key, *(own.get(protocol, Number(None)) for protocol in ("holdout", "temporal"))]
        for key, own in cells.items()
    ]
    return Table(
        "temporal", "A random split beside a split by time", ["Data", "", "holdout", "temporal"], rows
    )
