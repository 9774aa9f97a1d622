"""The rows that the benchmarks work on."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from idsbench.config.assembling import assemble
from idsbench.config.composing import Composer
from idsbench.data.dataset import load_dataset
from idsbench.data.fetch import default_folder
from idsbench.pipeline.inputs import normalize
from idsbench.pipeline.settings import Settings
from idsbench.protocols.split import split_rows
from idsbench.support.rows import Rows, joined

COMPOSER = Composer()
# For benchmarks that judge a search by its error rate.
BY_ERROR = [
    "selector.objective=error",
    "selector.keep_classes=false",
    "selector.ranked_start=false",
    "tuner.objective=error",
]


def settings(*overrides: str) -> Settings:
    return assemble(COMPOSER.config(list(overrides)))


def split_of(*overrides: str) -> dict[str, Rows]:
    """Encoded parts of the training file, by default with duplicates kept, as the peers keep them."""
    chosen = settings("protocol=paper", *overrides)
    dataset = load_dataset(chosen.dataset, with_test=False)
    return normalize(dataset, split_rows(dataset, chosen.protocol, chosen.seed).folds[0], chosen).parts


def pooled(*overrides: str) -> Rows:
    return joined(*split_of(*overrides).values())


def look_alike(rows: int) -> Path:
    """Synthetic: eight files of CICIDS2017's 79 columns, 80% benign, real rows with jittered times."""
    folder = Path(f"look_alike_{rows}")
    if folder.exists():
        return folder
    folder.mkdir()
    real, rng = pd.read_csv(default_folder("cicids2017_excerpt") / "excerpt.csv.gz"), np.random.default_rng(0)
    benign = real.iloc[:, -1] == "BENIGN"
    chances = np.where(benign, 0.8 / benign.sum(), 0.2 / (~benign).sum())
    for day in range(8):
        flows = real.iloc[rng.choice(len(real), rows // 8, p=chances)].copy()
        for name in flows.filter(regex="Duration|Flow IAT|/s"):
            jittered = (flows[name] + rng.integers(8, size=len(flows))) * rng.lognormal(0, 0.2, len(flows))
            flows[name] = jittered.round(4) if flows[name].dtype.kind == "f" else jittered.astype(int)
        csv.write_csv(
            pa.Table.from_pandas(flows, preserve_index=False),
            folder / f"{day}.csv",
            csv.WriteOptions(quoting_style="none"),
        )
    return folder
