"""Scoring feature subsets with five nearest neighbours."""

import os
from pathlib import Path

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.material import pooled
from benchmarks.measuring import isolated, ratio, tenths, timed
from idsbench.reporting.tables import Cell, Table, count
from idsbench.search.knn_scorer import knn_costs
from idsbench.support.rows import Rows


def ours(subsets: list[list[int]]) -> float:
    data = np.load("rows.npz")
    fit, score = map(Rows, np.split(data["x"], [data["cut"]]), np.split(data["y"], [data["cut"]]))
    masks = [np.isin(np.arange(fit.x.shape[1]), columns) for columns in subsets]
    knn_costs(fit, score, masks[:2])
    return float(np.median([timed(knn_costs, fit, score, masks)[0] for _ in range(3)]))


def against_peers() -> Table:
    rows: list[list[Cell]] = []
    everything = pooled("dataset=nsl_kdd")
    for size, population, rounds in [(25_000, 10, 4), (len(everything), 5, 1)]:
        fit, score = everything.sample(size, 0).split(0.2, 0)
        np.savez("rows.npz", x=np.vstack([fit.x, score.x]), y=np.r_[fit.y, score.y], cut=len(fit))
        for peer in ("mafese", "zoofs"):
            theirs = isolated(
                "peers.search",
                peer,
                population,
                rounds,
                python=Path(os.environ["IDSBENCH_PEERS"]) / "bin/python",
            )
            subsets = theirs.value["subsets"]
            own = isolated("subsets.ours", subsets)
            slow, fast = (1000 * seconds / len(subsets) for seconds in (theirs.value["seconds"], own.value))
            rows.append(
                [
                    count(size),
                    peer,
                    count(len(subsets)),
                    tenths(slow),
                    tenths(fast),
                    ratio(slow / fast),
                    count(theirs.mebibytes),
                    count(own.mebibytes),
                ]
            )
    columns = ["Rows", "Peer", "Subsets", "Peer, ms", "Ours, ms", "Ratio", "Peer, MiB", "Ours, MiB"]
    return Table("subsets", "A subset scored on NSL-KDD, beside the peers", columns, rows)


def _refitting(fit: Rows, score: Rows, masks: list[np.ndarray]) -> None:
    for mask in masks:
        KNeighborsClassifier(n_jobs=-1).fit(fit.x[:, mask], fit.y).predict(score.x[:, mask])


def by_size() -> Table:
    rng, rows = np.random.default_rng(0), []
    for name in ("nsl_kdd", "cicids2017_corrected", "unsw_nb15", "ton_iot"):
        fit, score = pooled(f"dataset={name}").sample(25_000, 0).split(0.2, 0)
        width, row = fit.x.shape[1], [name]
        knn_costs(fit, score, [np.ones(width, bool)])
        for size in (3, 8, width // 2, width * 9 // 10):
            masks = [rng.permutation(width) < size for _ in range(10)]
            theirs = timed(_refitting, fit, score, masks)[0]
            own = np.median([timed(knn_costs, fit, score, masks)[0] for _ in range(3)])
            row.append(f"{theirs / own:.0f}× ({100 * own:.1f} ms)")
        rows.append(row)
    columns = ["Data", "3 features", "8 features", "Half", "Nine tenths"]
    return Table("sizes", "Beside refitting scikit-learn, on 25,000 rows", columns, rows)
