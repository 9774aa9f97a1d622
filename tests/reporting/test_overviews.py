"""What spans cohorts, on results with planted scores."""

import io
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from planted import results
from support import COMPOSER

from idsbench.evaluation import statistics
from idsbench.reporting import cohort_tables
from idsbench.reporting.across_datasets import dataset_sections, level_groups, ranking
from idsbench.reporting.cohorts import cohorts, named
from idsbench.reporting.comparison import compare
from idsbench.reporting.curves import curve_sections
from idsbench.reporting.latex import as_latex
from idsbench.reporting.tables import Number, Table, as_csv, with_best
from idsbench.support.errors import UserError
from idsbench.sweeps.planning import plan

MODELS = ["lightgbm", "gru", "knn"]
MEANS = pd.DataFrame(np.random.default_rng(0).normal([0.9, 0.88, 0.7], 0.02, (8, 3)), columns=MODELS)


def on_dataset(name, overrides, scores):
    made = results(["selector=none", "protocol=holdout", *overrides], scores)
    for result in made:
        result["dataset"] |= {"name": name, "identity": name + str(result["config"]["dataset"]), "files": []}
    return made


def several_datasets(count):
    return [
        result
        for number in range(count)
        for model in MODELS
        for result in on_dataset(
            f"data{number}", [f"model={model}"], MEANS[model][number] + np.array([-0.01, 0.01])
        )
    ]


def sheet(table):
    return pd.read_csv(io.BytesIO(as_csv(table, [])), index_col=0)


def test_datasets_are_the_blocks():
    (section,) = dataset_sections(cohorts(several_datasets(8), "macro_f1"), "macro_f1")
    table = sheet(section.tables[0])
    np.testing.assert_allclose(table.filter(regex=r"synthetic\)$").loc[MODELS], MEANS.T)
    assert table["Mean rank"].to_dict() == MEANS.rank(axis=1, ascending=False).mean().to_dict()
    assert "The methods differ" in section.verdict and section.verdict.endswith("It is ahead of knn.")
    assert "too few datasets" in ranking(MEANS[:3]).verdict and ranking(MEANS[:3]).gap is None


def test_the_critical_difference_is_demsars():
    assert statistics.critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)
    assert level_groups(np.array([1.0, 1.5, 2.2, 2.4, 5.0]), 1.0) == [(0, 1), (1, 3)]
    assert level_groups(np.array([1.0, 2.0, 3.0]), None) == [(0, 2)]


def test_a_sweep_over_a_number_gives_curves_and_no_second_dataset():
    found = [
        result
        for model, rows in ((model, rows) for model in MODELS[:2] for rows in (100, 1000, 5000))
        for result in on_dataset(
            "one", [f"model={model}", f"dataset.rows={rows}"], [rows / 1e4 + len(model) / 100]
        )
    ]
    (section,) = curve_sections(groups := cohorts(found, "macro_f1"), "macro_f1")
    assert sheet(section.tables[0]).loc["gru"].to_dict() == pytest.approx(
        {"100": 0.04, "1,000": 0.13, "5,000": 0.53}
    )
    assert len(section.tables[0].rows) == 2 and not dataset_sections(groups, "macro_f1")
    assert not curve_sections(cohorts(several_datasets(2), "macro_f1"), "macro_f1")


def test_every_method_meets_lightgbm_or_the_chosen_control():
    found = [
        result
        for selector in ("none", "eo")
        for model in MODELS[:2]
        for result in results([f"selector={selector}", f"model={model}"], [0.5])
    ]

    def pairs(runs, names, against=None):
        (cohort,) = named(cohorts(runs, "macro_f1"), names, against)
        return {(arm.label, control.label) for arm, control in cohort.comparisons()}

    assert pairs(found, {}) == {
        ("eo + gru", "gru"),
        *((m, "lightgbm") for m in ("gru", "eo + gru", "eo + lightgbm")),
    }
    assert pairs(found[2:], {}) == {("eo + gru", "eo + lightgbm")}
    assert {(m, "Ours") for m in ("gru", "lightgbm", "eo + lightgbm")} <= pairs(
        found, {"EO+gru": "Ours"}, "Ours"
    )
    with pytest.raises(UserError, match="No method is called 'svm'"):
        pairs(found, {}, "svm")
    with pytest.raises(UserError, match="same name"):
        pairs(found, {"gru": "lightgbm"})


def test_seeds_that_repeat_one_split_and_one_result_are_one_pair():
    found = results(["selector=none", "model=knn"], [0.9] * 10) + results(
        ["selector=none", "model=lightgbm"], [0.8] * 10
    )
    for result in found:
        result["time"] = {"is_calendar": False, "parts": {}, "periods": []}
    (cohort,) = cohorts(found, "macro_f1")
    assert cohort_tables.paired_differences(cohort, "macro_f1").rows[0][-1] == "too few seeds"


def test_the_benchmark_takes_the_datasets_that_are_present_and_keeps_its_control(monkeypatch):
    for name in ("ton_iot", "iot23"):
        Path(name).mkdir()
        Path(name, "flows.csv").write_text("a,label\n1,benign\n")
    monkeypatch.setenv("IDSBENCH_DATA", str(Path.cwd()))
    jobs = plan(COMPOSER, ["study=benchmark", "study.seeds=1", "model=knn", "model.neighbours=3"])
    assert sorted(job.name.rpartition("-")[0] for job in jobs) == [
        f"{data}-strict-{model}-seed0" for data in ("iot23", "ton_iot") for model in ("knn", "lightgbm")
    ]


def test_a_table_for_a_paper_has_a_label_one_sentence_and_the_best_in_bold():
    cells = with_best([Number(0.5), Number(0.75), Number(None)])
    text = as_latex(
        Table("a", "Scores", ["Method", "F1"], [["m", cell] for cell in cells], "A note."), "a_1", "for x"
    )
    assert re.findall(r"\\textbf\{(.*?)\}", text) == [r"75.00\%"] and r"\label{tab:a-1}" in text
    assert r"\caption{Scores, for x.}" in text and "% A note." in text and "table*" not in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.slow
def test_tables_and_figures_compile_within_a_two_column_page():
    files = compare(several_datasets(8)[:12] + several_datasets(8)[12::6], "macro_f1").files
    wide = Table(
        "wide", "Wide", [f"column {n}" for n in range(20)], [["a_long_name" * 9, *[Number(0.5)] * 19]] * 70
    )
    Path("diagram.pdf").write_bytes(files["figures/critical_difference.pdf"])
    Path("paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
        + r"\noindent\includegraphics[width=\linewidth]{diagram}"
        + files["report.tex"].decode()
        + as_latex(wide, "wide")
        + r"\end{document}"
    )
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "paper.tex"], capture_output=True, text=True
    )
    assert done.returncode == 0 and not re.findall(r"Overfull.*\n \[\]|too large", done.stdout)
