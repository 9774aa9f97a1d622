"""The summary of a stream of scored rows."""

from idsbench.detection.tally import Tally
from idsbench.evaluation.metrics import METRICS, from_confusion
from idsbench.reporting.tables import Cell, Number, Table, count, measure
from idsbench.support.errors import UserError


def tally_summary(tally: Tally) -> tuple[list[Table], list[str]]:
    """Tables, and notes."""
    detector, total = tally.detector, int(tally.decisions.sum())
    classes: list[list[Cell]] = [
        [name, count(rows), Number(rows / total)]
        for name, rows in zip(detector.classes, tally.decisions.tolist(), strict=True)
    ]
    title = f"{total:,} rows, {total - tally.decisions[0]:,} alarms"
    note = f"{tally.novel:,} alarms were raised by novelty alone." if detector.alarms.novelty else ""
    tables = [Table("classes", title, ["Class", "Rows", "Share"], classes, note)]
    notes = ["This detector was trained on SYNTHETIC DATA."] if detector.synthetic else []
    try:
        matrix = tally.confusion()
    except UserError as error:  # The rows were still worth scoring.
        return tables, [*notes, f"No metrics: {error}", *tally.check.warnings()]
    if labelled := int(matrix.sum()):
        rows: list[list[Cell]] = [
            [METRICS[name].title, measure(name, value)]
            for name, value in from_confusion(matrix).items()
            if METRICS[name].in_terminal
        ]
        title = f"Against the labels of {labelled:,} rows, each flow counted"
        tables.append(Table("metrics", title, ["Metric", "Value"], rows))
    if tally.by_label and labelled < total:
        left = f"{total - labelled:,} rows are unlabelled or have an ignored label"
        notes.append(f"{left}, and count in no metric." if labelled else f"No metrics: all {left}.")
    return tables, notes + tally.check.warnings()
