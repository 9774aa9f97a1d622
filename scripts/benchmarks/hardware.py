"""The same stages with more cores, and with a GPU."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.material import settings, split_of
from benchmarks.measuring import timed
from idsbench.reporting.tables import Cell, Table, seconds
from idsbench.support.devices import resolve_device
from idsbench.support.parallel import thread_limit, threads
from idsbench.support.rows import Rows


def _stages(device: str, train: Rows, validation: Rows) -> dict[str, Callable[[], object]]:
    chosen = partial(settings, f"device={device}")
    width = train.x.shape[1]
    selector, tuning = chosen("selector=hho_efdm").selector, chosen("model=bigru", "tuner=mvo")
    stages = {
        "selector=hho_efdm": partial(
            selector.select, train, validation, np.arange(width), np.zeros(width, bool)
        ),
        "tuner=mvo model=bigru": partial(
            replace(tuning.tuner, visits=50_000).tune, tuning.model, train, validation
        ),
    }
    for name in ("elm", "gru", "ensemble"):
        model = chosen(f"model={name}", "model.epochs=4").model
        stages[f"model={name}"] = partial(model.fit, train.x, train.y, validation)
    stages["Scoring with the ensemble"] = partial(model.predict, np.tile(train.x, (4, 1)))
    return stages


def scaling() -> Table:
    parts, most = split_of("dataset=nsl_kdd"), threads()
    ways = {f"{count} cores": ("cpu", count) for count in (2, 4, 8, 16) if count <= most}
    if resolve_device("auto") == "cuda":
        ways["GPU"] = ("cuda", most)
    taken: dict[str, list[Cell]] = {}
    for device in dict.fromkeys(device for device, _ in ways.values()):
        for work in _stages(
            device, parts["train"].sample(600, 0), parts["validation"].sample(200, 0)
        ).values():
            work()
    for device, count in ways.values():
        with thread_limit(count):
            for name, work in _stages(device, parts["train"], parts["validation"]).items():
                taken.setdefault(name, [name]).append(seconds(timed(work)[0]))
    return Table("hardware", "Seconds on NSL-KDD", ["Stage", *ways], list(taken.values()))
