"""The summary of a stream of scored rows."""

from idsbench.data.cells import bad_cells_note
from idsbench.detection.tally import Tally
from idsbench.reporting.tables import METRICS, Cell, Number, Table, count, measure


def tally_tables(tally: Tally) -> list[Table]:
    detector, total = tally.detector, int(tally.decisions.sum())
    classes: list[list[Cell]] = [
        [name, count(rows), Number(rows / total)]
        for name, rows in zip(detector.classes, tally.decisions.tolist(), strict=True)
    ]
    title = f"{total:,} rows, {total - tally.decisions[0]:,} alarms"
    note = f"{tally.novel:,} alarms were raised by novelty alone." if detector.alarms.novelty else ""
    metrics = tally.metrics() if tally.labelled else {}
    measured: list[list[Cell]] = [[METRICS[name], measure(name, value)] for name, value in metrics.items()]
    return [
        Table("classes", title, ["Class", "Rows", "Share"], classes, note),
        Table("metrics", f"Against the labels of {tally.labelled:,} rows", ["Metric", "Value"], measured),
    ]


def tally_notes(tally: Tally) -> list[str]:
    notes = ["This detector was trained on SYNTHETIC DATA."] if tally.detector.synthetic else []
    if tally.label_problem:
        notes.append(f"No metrics: {tally.label_problem}")
    if tally.bad_cells:
        notes.append(bad_cells_note(tally.bad_cells))
    if drifted := tally.drifted():
        worst = ", ".join(f"{name} ({index:.2f})" for name, index in list(drifted.items())[:5])
        notes.append(
            f"DRIFT: {len(drifted)} of {len(tally.detector.encoder.names)} features are far from the "
            f"training data, so error rates may differ from the run's. By stability index: {worst}."
        )
    return notes
