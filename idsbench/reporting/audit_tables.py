"""A dataset's audit as tables."""

from collections.abc import Sequence

from idsbench.reporting.run_tables import left_out_lines
from idsbench.reporting.tables import Cell, Number, Table, count


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({cells:,})" for name, cells in counts.items())


def audit_tables(audit: dict) -> list[Table]:
    classes = {part: counts for part, counts in audit["classes"].items() if any(counts.values())}
    sizes: list[list[Cell]] = [
        [name, *(count(counts[name]) for counts in classes.values())] for name in classes["training"]
    ]
    releases = {file["release"] for file in audit["files"]} - {None}
    findings: list[Sequence[Cell]] = [
        [
            "Size",
            f"{audit['rows']:,} rows, {audit['features']} features"
            + (f", {audit['groups']:,} groups" if audit["groups"] else ""),
        ],
        ["Known releases", ", ".join(sorted(releases))],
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
        ["Constant columns", ", ".join(audit["constant_columns"])],
        ["Identical columns", "; ".join(" = ".join(names) for names in audit["identical_columns"])],
        ["Infinities", _counted(audit["infinities"])],
        ["Gaps", _counted(audit["gaps"])],
        ["Words among numbers", _counted(audit["words_among_numbers"])],
        ["Nearly perfect on their own", ", ".join(audit["suspicious_columns"])],
        *left_out_lines(audit["left_out"]),
    ]
    columns: list[list[Cell]] = [
        [name, Number(accuracy)] for name, accuracy in audit["single_column_accuracy"].items()
    ]
    note = f"Always naming the commonest class gives {audit['majority_accuracy']:.2%}."
    return [
        Table(
            "classes",
            f"Classes of {audit['name']}",
            ["Class", *(f"Rows in {part} files" for part in classes)],
            sizes,
        ),
        Table("findings", "Findings", ["", ""], [[name, found or "none"] for name, found in findings]),
        Table("columns", "Best accuracy from a single column", ["Column", "Accuracy"], columns, note),
    ]
