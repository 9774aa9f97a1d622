"""The readable files of a run folder."""

import pandas as pd

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.result import Result
from idsbench.reporting import run_tables as tables
from idsbench.reporting.claim_tables import published_table
from idsbench.reporting.feature_tables import importance_table, search_table
from idsbench.reporting.page import Picture, Section, page
from idsbench.reporting.tables import Cell, Table, as_csv, count, measure

HEADLINE = ("accuracy", "balanced_accuracy", "macro_f1", "detection_rate", "false_alarm_rate")
PARTS = ("preprocessing", "balancer", "selector", "tuner", "model", "budget")


def run_pictures(result: Result, predictions: pd.DataFrame) -> list[Picture]:
    # Matplotlib takes half a second to import, which jobs without figures are spared.
    from idsbench.reporting.drawing import rendered
    from idsbench.reporting.run_figures import run_sketches

    return rendered(run_sketches(result, predictions), tables.caveats(result))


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
                published_table(result),
                tables.folds_table(result),
                tables.fitted_table(result),
            ],
            pictures,
        ),
        Section("Features", tables=[search_table(result), importance_table(result)]),
        Section("Alarms", tables=tables.detection_tables(result)),
        Section(
            "Method",
            tables=[
                tables.setup_table(result),
                Table("files", "Files", ["File", "Role", "Rows", "Release", "SHA-256"], files),
                tables.timing_table(result),
                Table("environment", "Software and hardware", ["", ""], facts),
            ],
        ),
    ]
    parts = [f"{part} {config[part]['name']}" for part in PARTS if config[part]["name"] != "none"]
    html = page(
        f"{config['model']['name']} on {result['dataset']['name']}, protocol {result['protocol']}",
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
    return {
        **{f"{table.name}.csv": as_csv(table, tables.caveats(result)) for table in sheets},
        **{f"figures/{picture.name}.png": picture.png for picture in pictures},
        "report.html": html,
    }
