"""`idsbench report`."""

from argparse import Namespace
from pathlib import Path

from idsbench.cli import console
from idsbench.evaluation.metrics import known_metric
from idsbench.runs.collection import collect
from idsbench.runs.folder import find_runs
from idsbench.runs.report_folder import write_report
from idsbench.support.errors import UserError
from idsbench.support.folders import new_folder


def report(runs: list[Path], out: Path, metric: str = "macro_f1") -> None:
    from idsbench.reporting.comparison import compare

    collection = collect(runs)
    results, left_out = list(collection.results.values()), collection.left_out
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
    known_metric(arguments.metric)
    report(find_runs(arguments.folders), arguments.out or new_folder(), arguments.metric)
    return 0
