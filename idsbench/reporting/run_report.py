"""The readable files of a run folder."""

import pandas as pd

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.result import Result
from idsbench.reporting import run_tables as tables
from idsbench.reporting.claim_tables import published_table
from idsbench.reporting.cohorts import data_title, method_name
from idsbench.reporting.feature_tables import importance_table, search_table
from idsbench.reporting.latex import as_latex
from idsbench.reporting.notes import caveats
from idsbench.reporting.page import Picture, Section, page
from idsbench.reporting.tables import Cell, Table, as_csv, count, measure
from idsbench.support.trees import flat

HEADLINE = ("accuracy", "balanced_accuracy", "macro_f1", "detection_rate", "false_alarm_rate")
PARTS = ("preprocessing", "balancer", "selector", "tuner", "model", "budget")


def run_pictures(result: Result, predictions: pd.DataFrame) -> list[Picture]:
    # Matplotlib takes half a second to import, which jobs without figures are spared.
    from idsbench.reporting.drawing import rendered
    from idsbench.reporting.run_figures import run_sketches

    return rendered(run_sketches(result, predictions), caveats(result))


def _verdict(result: Result) -> str:
    test, rows = result["metrics"]["test"], result["dataset"]["rows"]["test"]
    detected, false = (measure(name, test[name]) for name in ("detection_rate", "false_alarm_rate"))
    return (
        f"It detects {detected} of attacks, with false alarms on {false} of benign rows ({rows:,} test rows)."
    )


def run_files(result: Result, pictures: list[Picture]) -> dict[str, bytes]:
    config, machine = result["config"], result["environment"]
    files: list[list[Cell]] = [
        [file["name"], file["role"], count(file["rows"]), file["release"] or "", file["sha256"][:16]]
        for file in result["dataset"]["files"][:20]
    ]
    facts: list[list[Cell]] = [
        [name, str(value)] for name, value in (machine["versions"] | machine).items() if name != "versions"
    ]
    sections = [
        Section(
            "Results",
            result["notes"],
            [
                tables.test_table(result, in_terminal=False),
                tables.class_table(result),
                tables.types_table(result),
                tables.local_table(result),
                tables.time_table(result),
                published_table(result),
                tables.folds_table(result),
            ],
            pictures,
            _verdict(result),
            caveats(result),
        ),
        Section("Features", tables=[search_table(result), importance_table(result)]),
        Section("Alarms", tables=tables.detection_tables(result)),
        Section(
            "Method",
            tables=[
                tables.setup_table(result),
                tables.fitted_table(result),
                Table("files", "Files", ["File", "Role", "Rows", "Release", "SHA-256"], files),
                tables.stages_table(result),
                Table("environment", "Software and hardware", ["", ""], facts),
            ],
        ),
    ]
    parts = [f"{part} {config[part]['name']}" for part in PARTS if config[part]["name"] != "none"]
    title = f"{method_name(flat(config))} on {data_title(result)}, protocol {result['protocol']}"
    html = page(
        title,
        " · ".join(
            [
                "idsbench run",
                *parts,
                f"seed {result['seed']}",
                f"test figures per {result['repeats']['test_unit']}",
            ]
        ),
        {METRICS[name].title: str(measure(name, result["metrics"]["test"][name])) for name in HEADLINE},
        sections,
    )
    sheets = [tables.confusion_table(result), tables.per_class_table(result), tables.timing_table(result)]
    sheets += [importance_table(result, None)] if result["importance"] else []
    context = f"for {title}" + f" ({'; '.join(caveats(result))})" * bool(caveats(result))
    return {
        **{f"{table.name}.csv": as_csv(table, caveats(result)) for table in sheets},
        **{name: content for picture in pictures for name, content in picture.files().items()},
        **{
            f"tables/{table.name}.tex": as_latex(table, table.name, context, tuple(result["notes"])).encode()
            for section in sections
            for table in section.shown
        },
        "report.html": html,
    }
