"""Synthetic traffic of any size: real rows, drawn again and again with jittered counters, and marked."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.material import settings
from idsbench.data.demo import MARK
from idsbench.data.fetch import default_folder
from idsbench.support.parallel import blocks, parallel_map

CHUNK_ROWS = 250_000


def _write(path: Path, real: pd.DataFrame, rows: int, jittered: str, seed: int = 0) -> Path:
    names = list(real.filter(regex=jittered))
    table = pa.Table.from_pandas(real.assign(**{MARK: "yes"}), preserve_index=False)

    def text(chunk: slice) -> pa.Buffer:
        rng, sink = np.random.default_rng([seed, chunk.start]), pa.BufferOutputStream()
        flows = table.take(rng.integers(len(real), size=chunk.stop - chunk.start))
        for name in names:
            values = flows[name].to_numpy()
            changed = (values + rng.integers(64, size=len(values))) * rng.lognormal(0, 0.2, len(values))
            changed = changed.round(4) if values.dtype.kind == "f" else changed.astype(int)
            flows = flows.set_column(flows.column_names.index(name), name, pa.array(changed))
        csv.write_csv(flows, sink, csv.WriteOptions(include_header=not chunk.start, quoting_style="none"))
        return sink.getvalue()

    chunks = blocks(rows, CHUNK_ROWS)
    with path.open("wb") as file:
        for some in blocks(len(chunks), 8):
            file.writelines(parallel_map(text, chunks[some]))
    return path


def cicids(rows: int) -> Path:
    """Eight files of CICIDS2017's 79 columns, 80% benign."""
    if not (folder := Path(f"cicids_{rows}")).exists():
        folder.mkdir()
        real = pd.read_csv(default_folder("cicids2017_excerpt") / "excerpt.csv.gz")
        benign = real.iloc[:, -1] == "BENIGN"
        weights = np.where(benign, 0.8 / benign.sum(), 0.2 / (~benign).sum())
        real = real.sample(100_000, replace=True, weights=weights, random_state=0)
        for day in range(8):
            _write(folder / f"{day}.csv", real, rows // 8, "Duration|Flow IAT|/s", day)
    return folder


def nsl_kdd(rows: int) -> Path:
    if not (path := Path(f"nsl_kdd_{rows}.csv")).exists():
        names = settings("dataset=nsl_kdd").dataset.columns
        real = pd.read_csv(default_folder("nsl_kdd") / "KDDTrain+.txt", names=names)
        _write(path, real, rows, "^(duration|src_bytes|dst_bytes|count)$")
    return path


def netflow(rows: int) -> Path:
    """One file in the layout of NF-UNSW-NB15, with its ten classes and 96% benign rows."""
    if not (path := Path(f"netflow_{rows}.csv")).exists():
        real = pd.read_parquet(default_folder("nf_unsw_nb15") / "NF-UNSW-NB15-v2.parquet")
        numbers = real.select_dtypes("number")
        real = real.astype(dict.fromkeys(numbers.columns[(numbers % 1 == 0).all()], int))
        hosts = np.random.default_rng(0).integers(1, 255, (2, len(real))).astype(str)
        real.insert(0, "IPV4_SRC_ADDR", np.char.add("192.0.2.", hosts[0]))
        real.insert(2, "IPV4_DST_ADDR", np.char.add("198.51.100.", hosts[1]))
        _write(path, real, rows, "^(IN|OUT)_BYTES|THROUGHPUT")
    return path
