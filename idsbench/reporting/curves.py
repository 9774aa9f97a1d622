"""Score against a number that a sweep varies, with all else equal."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from idsbench.evaluation.metrics import METRICS
from idsbench.reporting.cohort_tables import estimate, estimate_alone
from idsbench.reporting.cohorts import Arm, Cohort, data_files, data_title
from idsbench.reporting.drawing import Sketch, legend, logarithmic, rendered
from idsbench.reporting.notes import short_caveats
from idsbench.reporting.page import Section
from idsbench.reporting.tables import Cell, Number, Table, with_best
from idsbench.support.fingerprints import fingerprint
from idsbench.support.trees import flat


@dataclass(frozen=True)
class Curve:
    fixed: dict[str, Any]  # The settings that all its points share.
    points: dict[float, Arm]

    @property
    def first(self) -> Arm:
        return next(iter(self.points.values()))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _settings(arm: Arm) -> dict[str, Any]:
    """The budget comes first, since other keys follow it."""
    shared = flat({part: arm.config.get(part) or {} for part in ("budget", "dataset", "protocol", "stress")})
    return shared | arm.settings | {"dataset.path": data_files(arm.example), "dataset.test_path": None}


def _curves(arms: list[Arm]) -> dict[str, list[Curve]]:
    """By key. Keys that change in step are one."""
    alike, found = defaultdict(list), defaultdict(list)
    for arm in arms:
        words = {
            key: value for key, value in _settings(arm).items() if not (value is None or _is_number(value))
        }
        alike[fingerprint(words)].append(arm)
    for group in alike.values():
        numbers = pd.DataFrame(
            [{k: v for k, v in _settings(arm).items() if _is_number(v)} for arm in group], dtype=float
        )
        patterns = numbers.apply(lambda values: pd.factorize(values, use_na_sentinel=False)[0]).T
        swept = patterns[patterns.any(axis=1)].drop_duplicates()
        for key in swept.index:
            lines: dict[tuple, dict[float, Arm]] = defaultdict(dict)
            for at in numbers[key].dropna().sort_values().index:
                lines[tuple(swept[at].drop(key))][numbers[key][at]] = group[at]
            for points in (points for points in lines.values() if len(points) > 1):
                first, *others = map(_settings, points.values())
                fixed = {
                    name: value for name, value in first.items() if all(o.get(name) == value for o in others)
                }
                found[key].append(Curve(fixed, points))
    return found


def _label(curve: Curve, everyone: list[Curve]) -> str:
    """The method, then whatever else tells the curve from the others."""
    words, peers = (
        [curve.first.method],
        [other for other in everyone if other.first.method == curve.first.method],
    )
    if len({data_title(other.first.example) for other in everyone}) > 1:
        words.append(data_title(curve.first.example))
        peers = [other for other in peers if data_title(other.first.example) == words[-1]]
    for key, value in curve.fixed.items():
        if len(rest := [other for other in peers if other.fixed.get(key) == value]) < len(peers):
            words.append(f"{key.removesuffix('.name')}={value}")
            peers = rest
    return ", ".join(words)


def _draw(lines: dict[str, dict[float, Number]], key: str, metric: str, axes: Any) -> None:
    bands = []
    for label, points in lines.items():
        means, margins = np.array([(cell.value, cell.margin) for cell in points.values()], float).T
        (line,) = axes.plot(list(points), means, marker="o", markersize=3, label=label)
        bands.append((list(points), means - margins, means + margins, line.get_color()))
    axes.set_ylim(axes.get_ylim())  # The wide interval of a few seeds must not flatten the curves.
    for *band, colour in bands:
        axes.fill_between(*band, color=colour, alpha=0.12, linewidth=0)
    places = [place for points in lines.values() for place in points]
    if 0 < 20 * min(places) <= max(places):
        logarithmic(axes, "x", "{:,.10g}")
    axes.set(xlabel=key, ylabel=METRICS[metric].title)
    legend(axes, most_letters=80)


def _section(key: str, curves: list[Curve], metric: str) -> Section:
    lines, title, examples = {}, METRICS[metric].title, [curve.first.example for curve in curves]
    for curve in curves:
        label = _label(curve, curves)
        lines[label] = {place: estimate(arm, metric) for place, arm in curve.points.items()}
        alone = {place: estimate_alone(arm, metric) for place, arm in curve.points.items()}
        if any(cell.value is not None for cell in alone.values()):
            lines[f"{label}, local rows alone"] = alone
    places = sorted({place for points in lines.values() for place in points})
    is_lower = METRICS[metric].lower_is_better
    columns = [
        with_best([points.get(x, Number(None)) for points in lines.values()], is_lower) for x in places
    ]
    rows: list[list[Cell]] = [[label, *cells] for label, *cells in zip(lines, *columns, strict=True)]
    note = "Means over seeds, with 95% t intervals."
    if key.startswith("dataset.rows"):
        note += " The cap comes before the split, so without a test file it changes the test rows too."
    caption = f"{title} against {key}, as means over seeds with 95% intervals"
    table = Table(
        "curve", f"{title} against {key}", ["Method", *(f"{x:,.10g}" for x in places)], rows, note, caption
    )
    caveats = [
        mark
        for mark in short_caveats(*examples)
        if not (key.startswith("stress.") and mark.startswith("stress"))
    ]
    sketch = Sketch(
        "curve", caption + ".", partial(_draw, lines, key, metric), 1, (5.3, 3.2 + 0.15 * min(len(lines), 24))
    )
    data = ", ".join(dict.fromkeys(map(data_title, examples)))
    return Section(
        f"The sweep over {key} on {data}", [], [table], rendered([sketch], caveats), "", caveats, data
    )


def curve_sections(cohorts: list[Cohort], metric: str) -> list[Section]:
    found = _curves([arm for cohort in cohorts for arm in cohort.arms])
    return [_section(key, curves, metric) for key, curves in found.items()]
