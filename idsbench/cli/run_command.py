"""`idsbench run`."""

import warnings
from argparse import Namespace

import idsbench
from idsbench.cli import console
from idsbench.config.composing import Composer
from idsbench.config.overrides import key_of, tolerant
from idsbench.support.targets import importing_from


def _run_one(arguments: Namespace) -> int:
    places = {name: getattr(arguments, name) for name in ("config_dir", "config_path", "config_name")}
    # The warnings are printed below, in their place.
    with (
        console.showing_progress(),
        warnings.catch_warnings(action="ignore", category=idsbench.ResultWarning),
    ):
        run = idsbench.run(*arguments.overrides, **places)
    from idsbench.reporting import run_tables as tables
    from idsbench.reporting.claim_tables import published_table
    from idsbench.reporting.notes import run_warnings

    first = run_warnings(run.result)
    for warning in first:
        console.say(warning, "bold red")
    shown = (
        tables.setup_table,
        tables.test_table,
        tables.class_table,
        tables.local_table,
        tables.time_table,
        tables.folds_table,
        published_table,
        tables.stages_table,
    )
    console.show(table(run.result) for table in shown)
    console.say("")
    for note in run.result["notes"][len(first) :]:
        console.say(note, "yellow")
    console.say(f"Run folder: {run.folder}", "bold")
    return 0


def _sweep(composer: Composer, overrides: list[str], fail_fast: bool) -> int:
    from idsbench.cli.report_command import report
    from idsbench.runs.folder import exclusive
    from idsbench.sweeps.sweep import planned

    with console.showing_progress():
        sweep = planned(composer, overrides)
    with exclusive(sweep.folder):
        skipped = {job.name for job in sweep.finished()}
        pending = [job for job in sweep.jobs if job.name not in skipped]
        resume = f"To resume, add hydra.sweep.dir={sweep.folder}"
        console.say(f"{len(sweep.jobs)} jobs, {len(pending)} to run. {resume}", stderr=True)
        failed = 0
        if pending:
            with console.showing_progress():
                failed = sweep.run(
                    pending,
                    lambda job, why: console.say(f"FAILED {job.label}: {why}", "red", stderr=True),
                    fail_fast,
                )
        finished = [sweep.folder / job.name for job in sweep.finished()]
        left = len(sweep.jobs) - len(finished) - failed
        try:
            if finished:
                report(finished, sweep.folder / "report")
        finally:
            tally = (
                f"{len(finished) - len(skipped)} finished, {len(skipped)} already finished, {failed} failed"
                + (f", {left} not run." if left > 0 else ".")
            )
            console.say(f"{tally}\nSweep folder: {sweep.folder}", "bold")
    return 0 if len(finished) == len(sweep.jobs) else 1


def execute(arguments: Namespace) -> int:
    sweeping = arguments.multirun or any(key_of(word) == "study" for word in arguments.overrides)
    if not (sweeping or arguments.cfg):
        return _run_one(arguments)
    own = arguments.config_dir and arguments.config_dir.resolve()
    composer = Composer(own, arguments.config_path, arguments.config_name)
    overrides = [tolerant(word, sweeping) for word in arguments.overrides]
    with importing_from(own):
        if arguments.cfg:
            print(composer.as_yaml(overrides, arguments.cfg), end="")
            return 0
        return _sweep(composer, overrides, arguments.fail_fast)
