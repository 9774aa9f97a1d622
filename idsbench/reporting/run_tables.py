"""The tables of one run, from its result alone."""

from collections import defaultdict
from typing import Any, cast

from idsbench.evaluation.metrics import METRICS, Metrics
from idsbench.pipeline.over_time import written_time
from idsbench.pipeline.result import Result
from idsbench.reporting.notes import recalls
from idsbench.reporting.tables import Cell, Number, Table, count, measure, seconds, with_best

PARTS = ("test", "train", "entire")


def _test_figures(result: Result) -> dict[str, Metrics]:
    """By column heading: `metrics.test`, and the figures in the other unit where those differ."""
    repeats, per_flow = result["repeats"], result["per_flow"]
    figures = {f"Per {repeats['test_unit']}": result["metrics"]["test"]}
    if per_flow and result["per_distinct_row"] and repeats["test_flows"] != repeats["distinct_test_rows"]:
        figures |= {"Per flow": per_flow["metrics"]["test"], "Per distinct row": result["per_distinct_row"]}
    return figures


def test_table(result: Result, in_terminal: bool = True) -> Table:
    (unit, own), *others = _test_figures(result).items()
    intervals = result["intervals"]
    rows: list[list[Cell]] = [
        [
            METRICS[metric].title,
            measure(metric, own[metric]),
            *[" to ".join(str(measure(metric, end)) for end in intervals.get(metric, []))] * bool(intervals),
            *(measure(metric, figures[metric]) for _, figures in others),
        ]
        for metric in METRICS
        if METRICS[metric].in_terminal or not in_terminal
    ]
    repeats, note = result["repeats"], "No test row is repeated, so each is one flow."
    if others:
        note = (
            f"{repeats['test_flows']:,} test flows, of which {repeats['distinct_test_rows']:,} are distinct."
        )
    columns = ["Metric", unit, *["95% interval"] * bool(intervals), *(name for name, _ in others)]
    return Table("metrics", f"Test metrics, protocol {result['protocol']}", columns, rows, note)


def fitted_table(result: Result) -> Table:
    """On rows that the model has seen, which some papers report."""
    columns = {"Training": result["metrics"]["train"], "All rows": result["metrics"]["entire"]}
    if result["per_flow"] and result["dataset"]["dropped"]["duplicate"]:
        columns["All rows, per flow"] = result["per_flow"]["metrics"]["entire"]
    rows: list[list[Cell]] = [
        [METRICS[metric].title, *(measure(metric, figures.get(metric)) for figures in columns.values())]
        for metric in METRICS
    ]
    note = "These include rows that the model was fitted on, so they promise nothing about new traffic."
    return Table("fitted", "Metrics on training rows, and on all rows", ["Metric", *columns], rows, note)


def stages_table(result: Result) -> Table:
    """For a reader: only the stages that took any time."""
    rows: list[list[Cell]] = [
        [stage + " (reused)" * (stage in result["reused"]), seconds(took)]
        for stage, took in result["seconds"].items()
        if took
    ]
    return Table("timing", "Timing", ["Stage", "Seconds"], rows)


def timing_table(result: Result) -> Table:
    """For `timing.csv`."""
    rows: list[list[Cell]] = [
        [
            stage,
            seconds(took),
            seconds(result["reused"].get(stage, took)),
            "yes" if stage in result["reused"] else "",
        ]
        for stage, took in result["seconds"].items()
    ]
    return Table("timing", "Timing", ["stage", "seconds", "first_cost", "reused"], rows)


def per_class_table(result: Result) -> Table:
    scores = ["precision", "recall", "f1", "ovr_accuracy"]
    rows: list[list[Cell]] = [
        [part, name, count(found["rows"]), *(Number(found[score]) for score in scores)]
        for part in PARTS
        for name, found in zip(result["dataset"]["classes"], result["per_class"][part], strict=True)
    ]
    return Table("per_class", "By class", ["split", "class", "rows", *scores], rows)


def class_table(result: Result) -> Table:
    rows = [row[1:-1] for row in per_class_table(result).rows if row[0] == "test"]
    columns = ["Class", f"{result['repeats']['test_unit'].capitalize()}s", "Precision", "Recall", "F1"]
    if (per_flow := result["per_flow"]) and per_flow["confusion"]["test"] != result["confusion"]["test"]:
        matrix = per_flow["confusion"]["test"]
        columns += ["Flows", "Recall per flow"]
        for row, flows, recall in zip(rows, matrix, recalls(matrix), strict=True):
            row += [count(sum(flows)), Number(recall)]
    return Table("classes", "Test rows by class", columns, rows)


def confusion_table(result: Result) -> Table:
    classes = result["dataset"]["classes"]
    rows: list[list[Cell]] = [
        [part, name, *map(count, row)]
        for part in PARTS
        for name, row in zip(classes, cast(dict, result["confusion"])[part], strict=True)
    ]
    return Table("confusion_matrix", "Confusion matrices", ["split", "true", *classes], rows)


def detection_tables(result: Result) -> list[Table]:
    detection: Any = result["detection"]
    rates = [0.001, 0.01, 0.05]
    places = [detection["false_alarm_rates"].index(rate) for rate in rates]
    kinds: list[list[Cell]] = [
        [
            kind,
            count(found["rows"]),
            Number(found["detection_rate"]),
            *(Number(found["curve"] and found["curve"][at]) for at in places),
        ]
        for kind, found in detection["attacks"].items()
        if found["rows"]
    ]
    shares: list[list[Cell]] = [
        [f"{float(share):.1%}", Number(value)]
        for share, value in detection["precision_at_attack_share"].items()
    ]
    return [
        Table(
            "detection",
            "Detection of attack types seen and unseen in training",
            ["Types", "Rows", "Detected", *(f"At {rate:.1%} false alarms" for rate in rates)],
            kinds,
            "The last three columns are read off the test rows' curve, and set no threshold. "
            "A dash marks a rate that amounts to less than one benign test row.",
        ),
        Table(
            "precision",
            "Precision where attacks are rare",
            ["Share of attacks in traffic", "Alarms that are real"],
            shares,
            "Per flow. Where no test row raised a false alarm, one is supposed.",
        ),
    ]


def types_table(result: Result) -> Table:
    rows: list[list[Cell]] = [
        [
            found["type"],
            "yes" if found["seen"] else "no",
            count(found["rows"]),
            Number(found["detection_rate"]),
        ]
        for found in sorted(result["detection"]["types"], key=lambda found: -found["rows"])
    ]
    return Table("types", "Detection by attack type", ["Type", "Seen in training", "Rows", "Detected"], rows)


def time_table(result: Result) -> Table:
    time, rows = result["time"], list[list[Cell]]()
    for part, span in time["parts"].items() if time else ():
        assert time
        ends = [written_time(end, time["is_calendar"]) for end in span]
        rows.append([part, count(result["dataset"]["rows"][part]), *ends])
    return Table("time", "The parts in time", ["Part", "Rows", "First", "Last"], rows)


def local_table(result: Result) -> Table:
    transfer, shown = (
        result["transfer"],
        ("macro_f1", "balanced_accuracy", "detection_rate", "false_alarm_rate"),
    )
    alone, test = transfer and transfer["local_rows_alone"], result["metrics"]["test"]
    rows: list[list[Cell]] = [
        [
            METRICS[name].title,
            *with_best(
                [measure(name, test[name]), measure(name, alone[name])], METRICS[name].lower_is_better
            ),
        ]
        for name in shown
        if alone
    ]
    return Table(
        "local", "What the source adds", ["Metric", "Source and local rows", "Local rows alone"], rows
    )


def folds_table(result: Result) -> Table:
    shown = ["accuracy", "macro_f1", "detection_rate", "false_alarm_rate"]
    rows: list[list[Cell]] = [
        [
            fold["name"],
            count(fold["rows"]["test"]),
            count(len(fold["features"]["selected"])),
            *(Number(fold["metrics"][name]) for name in shown),
        ]
        for fold in result["folds"]
    ]
    unit = "withheld family" if result["protocol"] == "unseen_attack" else "fold"
    columns = [unit.capitalize(), "Test rows", "Features", *(METRICS[name].title for name in shown)]
    return Table("folds", f"By {unit}", columns, rows)


def left_out_lines(left_out: dict[str, str]) -> list[list[Cell]]:
    by_reason = defaultdict(list)
    for name, reason in left_out.items():
        by_reason[reason].append(name)
    return [[f"Left out ({reason})", ", ".join(names)] for reason, names in by_reason.items()]


def setup_table(result: Result) -> Table:
    dataset, features = result["dataset"], result["features"]
    selected, available = features["selected"], features["available"]

    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{rows:,} {name.replace('_', ' ')}" for name, rows in counts.items() if rows)

    added = result["search"]["select"]["added_features"]
    twins = result["leaks"]["near_duplicates"]
    tuned = result["search"]["tune"]["best_params"]
    rows: list[list[Cell]] = [
        ["Rows", counted(dataset["rows"])],
        ["Rows dropped", counted(dataset["dropped"])],
        [
            "Near-duplicates",
            f"{twins['share']:.0%} of test rows have one in training" if twins and twins["share"] else "",
        ],
        ["Features", f"{len(selected)} of {len(available)}"],
        ["Selected", ", ".join(selected) if selected != available else ""],
        ["Added to keep a class", ", ".join(name for at, name in enumerate(available) if at in added)],
        *left_out_lines(features["left_out"]),
        ["Tuned", ", ".join(f"{name}={value}" for name, value in tuned.items())],
        ["Vote", ", ".join(f"{name} {share:.0%}" for name, share in result["training"]["vote"].items())],
        [
            "Offsets",
            ", ".join(f"{name} {shift:+.1f}" for name, shift in result["training"]["offsets"].items()),
        ],
    ]
    return Table("setup", "Data and choices", ["", ""], [row for row in rows if row[1]])
