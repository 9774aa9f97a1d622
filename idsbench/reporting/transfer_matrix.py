"""Each method's score for every source and target."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from idsbench.evaluation.metrics import METRICS
from idsbench.reporting.cohort_tables import estimate
from idsbench.reporting.cohorts import Cohort, side_name
from idsbench.reporting.drawing import Sketch, heat_map, rendered
from idsbench.reporting.notes import short_caveats
from idsbench.reporting.page import Section
from idsbench.reporting.tables import Cell, Number, Table, measure
from idsbench.support.fingerprints import fingerprint


def _draw(values: pd.DataFrame, metric: str, axes: Any) -> None:
    cells = values.map(lambda value: "" if np.isnan(value) else str(measure(metric, value))).to_numpy()
    heat_map(axes, values.to_numpy(), list(values.index), list(values.columns), METRICS[metric].title, cells)
    axes.set(xlabel="Tested on", ylabel="Trained on")


def _section(label: str, pairs: dict[tuple[str, str], tuple[Cohort, Number]], metric: str) -> Section:
    examples, title = [cohort.example for cohort, _ in pairs.values()], METRICS[metric].title
    values = pd.Series({pair: cell.value for pair, (_, cell) in pairs.items()}, dtype=float).unstack()
    rows: list[list[Cell]] = [
        [source, *(pairs.get((source, target), (None, Number(None)))[1] for target in values.columns)]
        for source in values.index
    ]
    protocol = examples[0]["config"]["protocol"]
    kinds = [
        "within a dataset"
        if example["transfer"] and example["transfer"]["target_is_source"]
        else "from one to another"
        for example in examples
    ]
    means = pd.Series([cell.value for _, cell in pairs.values()], dtype=float).groupby(kinds).mean()[::-1]
    local = f", with {protocol['local_rows']:,} {protocol['local_choice']} local rows" * bool(
        protocol["local_rows"]
    )
    table = Table(
        "transfer",
        f"{title} by source and target",
        ["Trained on", *values.columns],
        rows,
        "Means over seeds, with 95% t intervals. Where the target is the source, its whole pool trains.",
        f"{title} by source (rows) and target (columns), as means over seeds with 95% intervals",
    )
    caveats = short_caveats(*examples)
    sketch = Sketch("transfer", f"{title} by source and target.", partial(_draw, values, metric))
    averages = (f"{measure(metric, mean)} {words}" for words, mean in means.items())
    verdict = f"{title} averages {' and '.join(averages)}."
    return Section(
        f"Transfer of {label}{local}",
        [],
        [table],
        rendered([sketch], caveats),
        verdict,
        caveats,
        label + local,
    )


def transfer_sections(cohorts: list[Cohort], metric: str) -> list[Section]:
    groups: dict[tuple[str, str], dict] = defaultdict(dict)
    for cohort in (cohort for cohort in cohorts if cohort.example["transfer"]):
        example = cohort.example
        config, pair = example["config"], (side_name(example, "training"), side_name(example, "target"))
        shared = [config["protocol"] | {"target": None}, config["budget"], config["stress"]]
        shared += [config["dataset"][key] for key in ("rows", "rows_per_class", "features", "drop")]
        for arm in cohort.arms:
            groups[arm.label, fingerprint([shared, arm.settings])][pair] = (cohort, estimate(arm, metric))
    return [_section(label, pairs, metric) for (label, _), pairs in groups.items() if len(pairs) > 1]
