"""`idsbench report`."""

from argparse import Namespace
from pathlib import Path

from idsbench.cli import console
from idsbench.errors import UserError, listed
from idsbench.reporting.tables import METRICS
from idsbench.runs.folder import find_runs, new_folder, read_result
from idsbench.runs.report_folder import write_report


def report(runs: list[Path], out: Path, metric: str = "macro_f1") -> None:
    from idsbench.reporting.comparison import compare

    results = [result for run in runs if (result := read_result(run)) and result["status"] == "ok"]
    if not results:
        raise UserError("There is no finished run to compare.")
    with console.showing_progress():
        comparison = compare(results, metric)
    write_report(out, comparison.files)
    for section in comparison.sections:
        console.say("\n" + section.title, "bold underline")
        for note in section.notes:
            console.say(note, "yellow")
        console.show(table for table in section.tables if table.name in ("claims", "leaderboard", "paired"))
    if len(results) < len(runs):
        console.say(
            f"\nLeft out as failed, damaged or unfinished: {len(runs) - len(results)} of {len(runs)} runs.",
            "yellow",
        )
    console.say(f"\nReport: {out / 'report.html'}", "bold")


def execute(arguments: Namespace) -> int:
    if arguments.metric not in METRICS:
        raise UserError(f"There is no metric {arguments.metric!r}. The metrics are {listed(METRICS)}.")
    report(find_runs(arguments.folders), arguments.out or new_folder(), arguments.metric)
    return 0
