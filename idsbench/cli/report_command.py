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

    read = {run: read_result(run) for run in runs}
    results = [result for result in read.values() if isinstance(result, dict)]
    left_out = [
        f"{run.name}: {why or 'unfinished'}" for run, why in read.items() if not isinstance(why, dict)
    ]
    if not results:
        raise UserError(" ".join(["There is no finished run to compare.", *left_out[:1]]))
    with console.showing_progress():
        comparison = compare(results, metric)
    write_report(out, comparison.files)
    for section in comparison.sections:
        console.say("\n" + section.title, "bold underline")
        for note in section.notes:
            console.say(note, "yellow")
        console.show(table for table in section.tables if table.name in ("claims", "leaderboard", "paired"))
    if left_out:
        console.say(
            f"\nLeft out as failed, damaged or unfinished: {len(left_out)} of {len(runs)} runs.",
            "yellow",
        )
    for line in left_out[:10]:
        console.say(f"  {line}", "yellow")
    console.say(f"\nReport: {out / 'report.html'}", "bold")


def execute(arguments: Namespace) -> int:
    if arguments.metric not in METRICS:
        raise UserError(f"There is no metric {arguments.metric!r}. The metrics are {listed(METRICS)}.")
    report(find_runs(arguments.folders), arguments.out or new_folder(), arguments.metric)
    return 0
