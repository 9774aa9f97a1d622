"""The tables of docs/papers.md and the README's picture, from the runs that `scripts/papers` has made."""

from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.measuring import tenths
from idsbench import load_results
from idsbench.config.composing import Composer
from idsbench.evaluation import statistics
from idsbench.evaluation.metrics import METRICS
from idsbench.reporting.drawing import COLOURS, Sketch, rendered
from idsbench.reporting.tables import Cell, Number, Table, measure

ROOT = Path(__file__).parents[2]
RUNS = ROOT / "outputs/papers"
DEFAULTS = "Its parts with idsbench's defaults"


def _role(run: pd.Series, system: dict[str, str]) -> str:
    if run["preprocessing"] == "stretched":
        return DEFAULTS
    if run["model"] != system["model"]:
        return "LightGBM" if run["model"] == "lightgbm" else run["model"]
    if run["selector"] != system["selector"]:
        return "All features" if run["selector"] == "none" else "Random search"
    return "The system" if run["tuner"] == system["tuner"] else "Untuned"


def _published(paper: str) -> dict:
    return Composer().config([f"experiment={paper}"], parts=[])["published"]


def _runs(paper: str, folder: str) -> pd.DataFrame:
    runs, system = load_results(RUNS / folder), _published(paper)["method"]
    return runs.assign(role=[_role(run, system) for _, run in runs.iterrows()])


def _mean(runs: pd.DataFrame, metric: str) -> Number:
    return measure(metric, *statistics.mean_and_margin(runs[metric]))


def _claims(paper: str, runs: pd.DataFrame) -> Table:
    """At the split ratio that was run, and on the data that was run if the paper has it."""
    example, claims = runs.iloc[0], _published(paper)["claims"]
    claims = [claim for claim in claims if claim["dataset"] == example["dataset"]] or claims
    system = runs[runs["role"] == "The system"]
    columns = dict(list(system.groupby("protocol")))
    columns |= {"Defaults, strict": runs[runs["role"] == DEFAULTS]} if DEFAULTS in set(runs["role"]) else {}
    rows: list[list[Cell]] = [
        [
            METRICS[claim["metric"]].title,
            measure(claim["metric"], claim["value"]),
            *(_mean(own, claim["metric"]) for own in columns.values()),
        ]
        for claim in claims
        if claim["test_size"] in (None, example["protocol.test_size"])
    ]
    return Table("claims", f"{paper} on {example['dataset']}", ["", "Claimed", *columns], rows)


def _controls(paper: str, runs: pd.DataFrame) -> Table:
    strict = runs[runs["protocol"] == "strict"]
    scores = strict.pivot(index="split", columns="role", values="macro_f1")
    assert not scores.isna().any(axis=None), "Some runs are missing, or on other splits."
    named = ["All features", "Random search", "Untuned", "LightGBM", DEFAULTS]
    rivals = [role for role in named if role in scores]
    leads = {role: (scores["The system"] - scores[role]).to_numpy() for role in rivals}
    p_values = dict(zip(rivals, statistics.holm(list(map(statistics.wilcoxon, leads.values()))), strict=True))
    rows: list[list[Cell]] = []
    for role in dict.fromkeys(["The system", *rivals, *scores.mean().sort_values(ascending=False).index]):
        own, verdict = strict[strict["role"] == role], ""
        if role in rivals:
            side = "better" if leads[role].mean() > 0 else "worse"
            verdict = f"{side if p_values[role] < statistics.LEVEL else 'level'} (p = {p_values[role]:.2f})"
        rows.append([role, _mean(own, "macro_f1"), tenths(own["features"].mean()), verdict])
    title = f"{paper} under strict, over {len(scores)} seeds"
    return Table("controls", title, ["Method", "Macro F1", "Features", "The system is"], rows)


def _draw(panels: dict[str, dict[str, float]], *all_axes: Any) -> None:
    for axes, (title, bars) in zip(all_axes, panels.items(), strict=True):
        colours = ["#999999", *[COLOURS[0]] * (len(bars) - 1)]
        drawn = axes.barh(list(bars), [100 * value for value in bars.values()], 0.6, color=colours)
        axes.bar_label(drawn, fmt="%.1f%%", padding=3)
        axes.axvline(50, color=COLOURS[1], linestyle=":")
        axes.set(title=title, xlabel="Balanced accuracy; 50% is chance", xlim=(0, 115), ylim=(3.6, -0.6))
        axes.set_xticks(range(0, 101, 25))


def _picture(nsl_kdd: pd.DataFrame, cicids: pd.DataFrame) -> None:
    names = {"paper": "Replicated", "strict": "Strict", "transfer": "Another network"}
    claims, panels = _published("eodrnn_id")["claims"], {}
    for title, runs in {"EODRNN-ID on a CICIDS2017 sample": cicids, "EODRNN-ID on NSL-KDD": nsl_kdd}.items():
        claimed = next(claim["value"] for claim in claims if claim["dataset"] == runs["dataset"].iloc[0])
        means = runs[runs["role"] == "The system"].groupby("protocol")["balanced_accuracy"].mean()
        panels[title] = {"Claimed": claimed, **means.rename(names)}
    sketch = Sketch("claims", "", lambda *axes: _draw(panels, *axes), 2, (8.4, 2.5))
    (ROOT / "docs/claims.png").write_bytes(rendered([sketch], [])[0].png)


def tables() -> list[Table]:
    """It also draws docs/claims.png."""
    found = []
    for paper in ("mm_wmvedl", "imvo_dlids", "dto_woa", "eodrnn_id"):
        runs = _runs(paper, paper)
        found += [_claims(paper, runs), _controls(paper, runs)]
    nsl_kdd = _runs("eodrnn_id", "eodrnn_id_nsl_kdd")
    _picture(nsl_kdd, runs)
    return [*found, _claims("eodrnn_id", nsl_kdd)]
