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

IN_TERMINAL = ("claims", "leaderboard", "paired", "local", "datasets", "transfer", "curve")


def report(
    runs: list[Path],
    out: Path,
    metric: str = "macro_f1",
    against: str | None = None,
    names: dict[str, str] | None = None,
) -> None:
    from idsbench.reporting.comparison import compare

    collection = collect(runs)
    results, left_out = list(collection.results.values()), collection.left_out
    if not results:
        raise UserError(" ".join(["There is no finished run to compare.", *left_out[:1]]))
    with console.showing_progress():
        comparison = compare(results, metric, against, names)
    write_report(out, comparison.files)
    for section in comparison.parts + comparison.overviews:  # What comes last stays on the screen.
        console.say("\n" + section.title, "bold underline")
        for note in section.notes:
            console.say(note, "yellow")
        console.show(table for table in section.tables if table.name in IN_TERMINAL)
        if section.verdict:
            console.say(section.lead, "bold")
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
    names = {old: new.strip() for old, _, new in (word.rpartition("=") for word in arguments.name)}
    if not all([*names, *names.values()]):
        raise UserError("--name takes METHOD=NAME, as in --name 'hho_efdm + gru=Ours'.")
    report(
        find_runs(arguments.folders),
        arguments.out or new_folder(),
        arguments.metric,
        arguments.against,
        names,
    )
    return 0
