"""The tables of docs/papers.md and the README's picture, from the runs that `scripts/papers` has made."""

import sys
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.measuring import tenths
from idsbench.evaluation import statistics
from idsbench.evaluation.metrics import METRICS
from idsbench.reporting.claim_tables import claims_for
from idsbench.reporting.drawing import COLOURS, Sketch, rendered
from idsbench.reporting.tables import Cell, Number, Table, as_markdown, measure
from idsbench.runs.collection import collect, results_frame
from idsbench.runs.folder import find_runs

SYSTEM, DEFAULTS = "The system", "Its parts with idsbench's defaults"
RIVALS = ("All features", "Random search", "Untuned", "LightGBM", DEFAULTS)
PANELS = {"eodrnn_id": "EODRNN-ID on a CICIDS2017 sample", "eodrnn_id_nsl_kdd": "EODRNN-ID on NSL-KDD"}


def _role(config: dict) -> str:
    if not config.get("published"):
        return DEFAULTS
    system = config["published"]["method"]
    selector, tuner, model = (config[part]["name"] for part in ("selector", "tuner", "model"))
    if model != system["model"]:
        return "LightGBM" if model == "lightgbm" else model
    if selector != system["selector"]:
        return "All features" if selector == "none" else "Random search"
    return SYSTEM if tuner == system["tuner"] else "Untuned"


def _study(folder: Path) -> tuple[pd.DataFrame, list[dict]]:
    """Its runs with their roles, and the paper's claims for their data and split."""
    collection = collect(find_runs([folder]))
    if collection.left_out:
        sys.exit(f"{folder} is not complete: {collection.left_out[0]}")
    configs = [result["config"] for result in collection.results.values()]
    replica = next(config for config in configs if config["protocol"]["name"] == "paper")
    return results_frame(collection).assign(role=list(map(_role, configs))), claims_for(replica)


def _mean(runs: pd.DataFrame, metric: str) -> Number:
    return measure(metric, *statistics.mean_and_margin(runs[metric]))


def _claims(name: str, runs: pd.DataFrame, claims: list[dict]) -> Table:
    columns = dict(list(runs[runs["role"] == SYSTEM].groupby("protocol")))
    columns["Defaults, strict"] = runs[runs["role"] == DEFAULTS]
    rows: list[list[Cell]] = [
        [
            METRICS[claim["metric"]].title,
            measure(claim["metric"], claim["value"]),
            *(_mean(own, claim["metric"]) for own in columns.values()),
        ]
        for claim in claims
    ]
    return Table("claims", f"{name}: claimed beside measured", ["", "Claimed", *columns], rows)


def _controls(name: str, runs: pd.DataFrame) -> Table:
    strict = runs[runs["protocol"] == "strict"]
    scores = strict.pivot(index="seed", columns="role", values="macro_f1")
    if scores.isna().any(axis=None) or strict.groupby("seed")["split"].nunique().max() > 1:
        sys.exit(f"Some runs of {name} are missing, or on other splits.")
    rivals = [role for role in RIVALS if role in scores]
    tests = statistics.paired_verdicts([(scores[SYSTEM] - scores[role]).to_numpy() for role in rivals])
    verdicts = {role: f"{verdict} (p = {p:.2f})" for role, (_, p, verdict) in zip(rivals, tests, strict=True)}
    rows: list[list[Cell]] = []
    for role in dict.fromkeys([SYSTEM, *rivals, *scores.mean().sort_values(ascending=False).index]):
        own = strict[strict["role"] == role]
        rows.append([role, _mean(own, "macro_f1"), tenths(own["features"].mean()), verdicts.get(role, "")])
    title = f"{name} under strict, over {len(scores)} seeds"
    return Table("controls", title, ["Method", "Macro F1", "Features", "The system against it"], rows)


def _bars(runs: pd.DataFrame, claims: list[dict]) -> dict[str, float]:
    names = {"paper": "Replicated", "strict": "Strict", "transfer": "Another network"}
    means = runs[runs["role"] == SYSTEM].groupby("protocol")["balanced_accuracy"].mean()
    claimed = next(claim["value"] for claim in claims if claim["metric"] == "balanced_accuracy")
    return {"Claimed": claimed, **means.rename(names)}


def _draw(panels: dict[str, dict[str, float]], *all_axes: Any) -> None:
    for axes, (title, bars) in zip(all_axes, panels.items(), strict=True):
        colours = ["#777777", *[COLOURS[0]] * (len(bars) - 1)]
        drawn = axes.barh(list(bars), [100 * value for value in bars.values()], 0.7, color=colours)
        axes.bar_label(drawn, fmt="%.1f%%", padding=-34, color="white")
        axes.axvline(50, color=COLOURS[1], linestyle=":")
        axes.set(title=title, xlabel="Balanced accuracy; 50% is chance", xlim=(0, 100), ylim=(3.6, -0.6))


def show(folder: Path, names: list[str]) -> None:
    """Print the named studies' tables. With both of EODRNN-ID's, also draw claims.png in the folder."""
    studies = {name: _study(folder / name) for name in names}
    for name, (runs, claims) in studies.items():
        print(as_markdown(_claims(name, runs, claims)), as_markdown(_controls(name, runs)), sep="\n")
    if PANELS.keys() <= studies.keys():
        panels = {title: _bars(*studies[name]) for name, title in PANELS.items()}
        sketch = Sketch("claims", "", lambda *axes: _draw(panels, *axes), 2, (8.4, 2.5))
        (folder / "claims.png").write_bytes(rendered([sketch], [])[0].png)


if __name__ == "__main__":
    show(Path(sys.argv[1]), sys.argv[2:])
