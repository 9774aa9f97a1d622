"""The tables of one run, from its result alone."""

from collections import defaultdict

from idsbench.reporting.tables import METRICS, Cell, Number, Table, count, measure, seconds

PARTS = ("test", "train", "entire")


def caveats(result: dict) -> list[str]:
    """What every output has to say, however small."""
    leaks = f"paper protocol leaks: {result['leaks']['test_rows_in_training']:,} test rows occur in training"
    return ["synthetic data"] * result["dataset"]["synthetic"] + [leaks] * result["leaks"]["protocol_leaks"]


def metrics_table(result: dict) -> Table:
    rows: list[list[Cell]] = []
    for metric, title in METRICS.items():
        test, train, entire = (measure(metric, result["metrics"][part][metric]) for part in PARTS)
        interval = " to ".join(str(measure(metric, end)) for end in result["intervals"].get(metric, []))
        rows.append([title, test, interval, train, entire])
    title = f"Metrics, protocol {result['protocol']}"
    return Table("metrics", title, ["Metric", "Test", "95% interval", "Training", "All rows"], rows)


def timing_table(result: dict) -> Table:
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


def per_class_table(result: dict) -> Table:
    scores = ["precision", "recall", "f1", "ovr_accuracy"]
    rows: list[list[Cell]] = [
        [part, name, count(found["rows"]), *(Number(found[score]) for score in scores)]
        for part in PARTS
        for name, found in zip(result["dataset"]["classes"], result["per_class"][part], strict=True)
    ]
    return Table("per_class", "By class", ["split", "class", "rows", *scores], rows)


def class_table(result: dict) -> Table:
    rows = [row[1:-1] for row in per_class_table(result).rows if row[0] == "test"]
    return Table("classes", "Test rows by class", ["Class", "Rows", "Precision", "Recall", "F1"], rows)


def confusion_table(result: dict) -> Table:
    classes = result["dataset"]["classes"]
    rows: list[list[Cell]] = [
        [part, name, *map(count, row)]
        for part in PARTS
        for name, row in zip(classes, result["confusion"][part], strict=True)
    ]
    return Table("confusion_matrix", "Confusion matrices", ["split", "true", *classes], rows)


def detection_tables(result: dict) -> list[Table]:
    detection = result["detection"]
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
    types: list[list[Cell]] = [
        [
            found["type"],
            "yes" if found["seen"] else "no",
            count(found["rows"]),
            Number(found["detection_rate"]),
        ]
        for found in sorted(detection["types"], key=lambda found: -found["rows"])
    ]
    return [
        Table(
            "detection",
            "Detection of attack types seen and unseen in training",
            ["Types", "Rows", "Detected", *(f"At {rate:.1%} false alarms" for rate in rates)],
            kinds,
            "The last three columns are read off the test rows' curve, and set no threshold.",
        ),
        Table(
            "precision",
            "Precision where attacks are rare",
            ["Share of attacks in traffic", "Alarms that are real"],
            shares,
        ),
        Table("types", "By attack type", ["Type", "Seen in training", "Rows", "Detected"], types),
    ]


def folds_table(result: dict) -> Table:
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
    return Table(
        "folds", "By fold", ["Fold", "Test rows", "Features", *(METRICS[name] for name in shown)], rows
    )


def left_out_lines(left_out: dict[str, str]) -> list[list[Cell]]:
    by_reason = defaultdict(list)
    for name, reason in left_out.items():
        by_reason[reason].append(name)
    return [[f"Left out ({reason})", ", ".join(names)] for reason, names in by_reason.items()]


def setup_table(result: dict) -> Table:
    dataset, features = result["dataset"], result["features"]
    selected, available = features["selected"], features["available"]

    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{rows:,} {name.replace('_', ' ')}" for name, rows in counts.items() if rows)

    tuned = result["search"]["tune"]["best_params"]
    rows: list[list[Cell]] = [
        ["Rows", counted(dataset["rows"])],
        ["Rows dropped", counted(dataset["dropped"])],
        ["Features", f"{len(selected)} of {len(available)}"],
        ["Selected", ", ".join(selected) if selected != available else ""],
        *left_out_lines(features["left_out"]),
        ["Tuned", ", ".join(f"{name}={value}" for name, value in tuned.items())],
    ]
    return Table("setup", "Data and choices", ["", ""], [row for row in rows if row[1]])
