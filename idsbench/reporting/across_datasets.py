"""Methods over several datasets: a table, mean ranks, and a critical-difference diagram (Demšar, 2006)."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from idsbench.evaluation import statistics
from idsbench.evaluation.metrics import METRICS
from idsbench.reporting.cohort_tables import estimate
from idsbench.reporting.cohorts import Cohort, data_files
from idsbench.reporting.drawing import COLOURS, Sketch, rendered, short
from idsbench.reporting.notes import short_caveats
from idsbench.reporting.page import Section
from idsbench.reporting.tables import Cell, Number, Table, with_best
from idsbench.support.errors import listed
from idsbench.support.fingerprints import fingerprint


@dataclass(frozen=True)
class Ranking:
    ranks: pd.Series  # By method, the best first.
    datasets: int
    gap: float | None  # The least difference in mean rank that counts. None if no difference does.
    verdict: str


def _comparable(cohorts: list[Cohort]) -> list[list[Cohort]]:
    """Cohorts of one protocol and budget, in which no rows occur twice."""
    of_files = defaultdict(list)
    for cohort in cohorts:
        of_files[data_files(cohort.example)].append(cohort.example["config"]["dataset"])
    swept = {"rows", "rows_per_class"} | {
        key
        for first, *others in of_files.values()
        for other in others
        for key in first | other
        if first.get(key) != other.get(key) and key not in ("path", "test_path")
    }
    groups: dict[str, dict] = defaultdict(dict)
    for cohort in (cohort for cohort in cohorts if not cohort.example["transfer"]):
        config = cohort.example["config"]
        shared = [config.get(part) for part in ("protocol", "budget", "stress")]
        key = fingerprint([shared, {key: config["dataset"].get(key) for key in swept}])
        groups[key].setdefault(data_files(cohort.example), cohort)
    return [list(group.values()) for group in groups.values() if len(group) > 1]


def dataset_names(cohorts: list[Cohort]) -> list[str]:
    """Where names repeat, a file's name tells them apart, and then a number."""
    found = [cohort.example["dataset"] for cohort in cohorts]
    plain = [data["name"] for data in found]
    names = [
        data["files"][0]["name"] if data["files"] and (name == "file" or plain.count(name) > 1) else name
        for name, data in zip(plain, found, strict=True)
    ]
    return [
        name + f" ({at + 1})" * (names.count(name) > 1) + " (synthetic)" * data["synthetic"]
        for at, (name, data) in enumerate(zip(names, found, strict=True))
    ]


def ranking(means: pd.DataFrame) -> Ranking:
    """Of a table of (dataset, method) with no gaps, where more is better."""
    datasets, methods = means.shape
    values, friedman = statistics.friedman(means.to_numpy())
    ranks = pd.Series(values, means.columns).sort_values(kind="stable")
    firsts = ranks.index[ranks == ranks.min()]
    leader = f"{' and '.join(firsts)} {'ranks' if len(firsts) == 1 else 'rank'} first"
    verdict = f"{leader} over {datasets} datasets, with a mean rank of {ranks.min():.2f}."
    if datasets < (needed := statistics.datasets_needed(methods)):
        return Ranking(
            ranks, datasets, None, f"{verdict} That is too few datasets for a test, which needs {needed}."
        )
    if methods == 2:
        test, p, gap = "Wilcoxon's", statistics.wilcoxon(np.diff(means.to_numpy())[:, 0]), 1e-9
    else:
        test, p = "Friedman's", friedman[1] if friedman else 1.0
        gap = statistics.critical_difference(methods, datasets)
    if p >= statistics.LEVEL:
        return Ranking(ranks, datasets, None, f"{verdict} {test} test shows no difference (p = {p:.2g}).")
    behind = ranks.index[ranks >= ranks.min() + gap]
    ahead = (
        f"It is ahead of {'; '.join(behind)}"
        if len(behind)
        else "But no pair is far enough apart to say which"
    )
    return Ranking(ranks, datasets, gap, f"{verdict} The methods differ ({test} test, p = {p:.2g}). {ahead}.")


def level_groups(ranks: np.ndarray, gap: float | None) -> list[tuple[int, int]]:
    """The first and last of each longest run of sorted ranks that cannot be told apart."""
    lasts = np.searchsorted(ranks, ranks + (gap or np.inf)) - 1
    return [
        (first, int(last))
        for first, last in enumerate(lasts)
        if last > first and not (first and lasts[first - 1] == last)
    ]


def _diagram(found: Ranking, axes: Any) -> None:
    ranks, methods = found.ranks.to_numpy(), len(found.ranks)
    groups, left = level_groups(ranks, found.gap), (methods + 1) // 2
    top, margin = 0.45 * len(groups) + 0.9, 0.04 * methods
    for at, (name, rank) in enumerate(found.ranks.items()):
        is_left = at < left
        depth, end = top + (at if is_left else methods - 1 - at), 1 - margin if is_left else methods + margin
        axes.plot(
            [rank, rank, end], [0, depth, depth], color="#333333", linestyle="-", linewidth=0.8, clip_on=False
        )
        text = f"{short(name, 36)} ({rank:.2f}) " if is_left else f" {short(name, 36)} ({rank:.2f})"
        axes.text(end, depth, text, ha="right" if is_left else "left", va="center")
    for number, (first, last) in enumerate(groups, 1):
        span = [ranks[first] - margin / 4, ranks[last] + margin / 4]
        axes.plot(span, [0.45 * number] * 2, color=COLOURS[0], linestyle="-", linewidth=3, clip_on=False)
    axes.set(xlim=(1, methods), ylim=(top + left - 0.5, 0), yticks=[])
    axes.set_xticks(range(1, methods + 1, 1 + methods // 12))
    is_shown = found.gap and methods > 2
    axes.set_xlabel("Mean rank" + f" (critical difference {found.gap or 0:.2f})" * bool(is_shown))
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)


def _unlike_settings(cohorts: list[Cohort]) -> list[str]:
    found = defaultdict(list)
    for arm in (arm for cohort in cohorts for arm in cohort.arms):
        found[arm.label].append(arm.settings)
    keys = {
        label: [key for key in first if any(other.get(key) != first[key] for other in others)]
        for label, (first, *others) in found.items()
    }
    return [f"{label} differs between datasets in {listed(own)}." for label, own in keys.items() if own]


def _section(cohorts: list[Cohort], metric: str) -> Section:
    names, title, is_lower = dataset_names(cohorts), METRICS[metric].title, METRICS[metric].lower_is_better
    cells = [{arm.label: estimate(arm, metric) for arm in cohort.arms} for cohort in cohorts]
    means = pd.DataFrame(
        [{label: cell.value for label, cell in own.items()} for own in cells], names, dtype=float
    )
    # Ranks need a table without gaps. Datasets give way first, unless too few would be left.
    whole = means.dropna() if len(means.dropna()) > 1 else means.dropna(axis=1)
    found = ranking(whole * (-1 if is_lower else 1)) if whole.shape[1] > 1 else None
    ranks = found.ranks if found else pd.Series()
    methods = list(dict.fromkeys([*ranks.index, *means.columns]))
    columns = [with_best([own.get(method, Number(None)) for method in methods], is_lower) for own in cells]
    columns += [with_best([Number(ranks.get(method), "{:.2f}") for method in methods], True)] if found else []
    rows: list[list[Cell]] = [[method, *row] for method, *row in zip(methods, *columns, strict=True)]
    table = Table(
        "datasets",
        f"{title} by method and dataset",
        ["Method", *names, *["Mean rank"] * bool(found)],
        rows,
        "Means over seeds, with 95% t intervals. Each dataset counts once in the ranks.",
        f"{title} by method and dataset, as means over seeds with 95% intervals",
    )
    notes = _unlike_settings(cohorts)
    if found and whole.shape != means.shape:
        gaps = [*means.index.difference(whole.index), *means.columns.difference(whole.columns)]
        notes.append(f"Left out of the ranks, for lack of some runs: {listed(gaps)}.")
    caveats = short_caveats(*(cohort.example for cohort in cohorts))
    sketches = []
    if found:
        caption = "Mean ranks over the datasets. A bar joins methods that no test tells apart."
        size = (7.0, 1.3 + 0.16 * len(ranks))
        sketches.append(Sketch("critical_difference", caption, partial(_diagram, found), 1, size))
    example = cohorts[0].example
    return Section(
        f"{len(cohorts)} datasets, {example['protocol']}, budget {example['config']['budget']['name']}",
        notes,
        [table],
        rendered(sketches, caveats),
        found.verdict if found else "",
        caveats,
    )


def dataset_sections(cohorts: list[Cohort], metric: str) -> list[Section]:
    return [_section(group, metric) for group in _comparable(cohorts)]
