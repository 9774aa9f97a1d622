"""A dataset's audit as tables."""

from collections.abc import Sequence

from idsbench.reporting.run_tables import left_out_lines
from idsbench.reporting.tables import Cell, Number, Table, count


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({cells:,})" for name, cells in counts.items())


def _label_findings(audit: dict) -> list[Sequence[Cell]]:
    return [
        ["Unlabelled rows", f"{audit['unlabelled']:,}"],
        ["Duplicate training rows", f"{audit['duplicates']:,}"],
        ["Equal rows with different labels", f"{audit['equal_rows_with_different_labels']:,}"],
        *(
            [
                f"Test rows also in training ({found['protocol']})",
                f"{found['also_in_training']:,} of {found['test_rows']:,}",
            ]
            for found in audit["overlap"]
        ),
        ["Attack types only in the test file", ", ".join(audit["only_in_test"])],
        ["Nearly perfect on their own", ", ".join(audit["suspicious_columns"])],
    ]


def _findings(audit: dict) -> Table:
    releases = {file["release"] for file in audit["files"]} - {None}
    groups = f", {audit['groups']:,} groups" if audit.get("groups") else ""
    findings: list[Sequence[Cell]] = [
        ["Size", f"{audit['rows']:,} rows, {audit['features']} features{groups}"],
        ["Known extractor", audit["extractor"]],
        ["Known releases", ", ".join(sorted(releases))],
        *(_label_findings(audit) if "classes" in audit else []),
        ["Constant columns", ", ".join(audit["constant_columns"])],
        ["Identical columns", "; ".join(" = ".join(names) for names in audit["identical_columns"])],
        ["Infinities", _counted(audit["infinities"])],
        ["Gaps", _counted(audit["gaps"])],
        ["Words among numbers", _counted(audit["words_among_numbers"])],
        *left_out_lines(audit["left_out"]),
    ]
    return Table("findings", "Findings", ["", ""], [[name, found or "none"] for name, found in findings])


def _rules(audit: dict) -> Table:
    rows: list[list[Cell]] = [
        [str(number), rule["label"], count(rule["flows"])] for number, rule in enumerate(audit["rules"], 1)
    ]
    rest = audit["rows"] - sum(rule["flows"] for rule in audit["rules"])
    return Table(
        "rules", "Rules", ["Rule", "Label", "Flows"], rows, f"{rest:,} flows match none, and are benign."
    )


def audit_tables(audit: dict) -> list[Table]:
    if "classes" not in audit:
        return [_rules(audit), _findings(audit)]
    classes = {part: counts for part, counts in audit["classes"].items() if any(counts.values())}
    sizes: list[list[Cell]] = [
        [name, *(count(counts[name]) for counts in classes.values())] for name in classes["training"]
    ]
    columns: list[list[Cell]] = [
        [name, Number(accuracy)] for name, accuracy in audit["single_column_accuracy"].items()
    ]
    note = f"Always naming the commonest class gives {audit['majority_accuracy']:.2%}."
    headings = ["Class", *(f"Rows in {part} files" for part in classes)]
    return [
        Table("classes", f"Classes of {audit['name']}", headings, sizes),
        _rules(audit),
        _findings(audit),
        Table("columns", "Best accuracy from a single column", ["Column", "Accuracy"], columns, note),
    ]
