"""`idsbench run`."""

from argparse import Namespace
from pathlib import Path

from hydra.types import RunMode
from omegaconf import OmegaConf

from idsbench.cli.composing import Composer
from idsbench.cli.overrides import key_of, tolerant


def _run_one(composer: Composer, overrides: list[str]) -> int:
    config = composer.config(overrides)
    folder = Path(composer.launch_config(overrides, RunMode.RUN, config).hydra.run.dir).expanduser()
    # Imported only now, so that a mistyped key fails at once.
    from idsbench.cli import console
    from idsbench.cli.assembling import assemble
    from idsbench.cli.job import run_job
    from idsbench.reporting import run_tables as tables
    from idsbench.reporting.claim_tables import published_table
    from idsbench.reporting.notes import warnings

    settings = assemble(config, composer.own)
    with console.showing_progress():
        result = run_job(config, settings, folder)
    first = warnings(result)
    for warning in first:
        console.say(warning, "bold red")
    shown = (
        tables.setup_table,
        tables.test_table,
        tables.class_table,
        tables.folds_table,
        published_table,
        tables.timing_table,
    )
    console.show(table(result) for table in shown)
    console.say("")
    for note in result["notes"][len(first) :]:
        console.say(note, "yellow")
    console.say(f"Run folder: {folder}", "bold")
    return 0


def execute(arguments: Namespace) -> int:
    own = arguments.config_dir and arguments.config_dir.resolve()
    composer = Composer(own, arguments.config_path, arguments.config_name)
    sweeping = arguments.multirun or any(key_of(word) == "study" for word in arguments.overrides)
    overrides = [tolerant(word, sweeping) for word in arguments.overrides]
    if arguments.cfg:
        job = {} if arguments.cfg == "hydra" else composer.config(overrides)
        hydra = {} if arguments.cfg == "job" else composer.launch_config(overrides, RunMode.RUN)
        print(OmegaConf.to_yaml({**hydra, **job}), end="")
        return 0
    if not sweeping:
        return _run_one(composer, overrides)
    from idsbench.cli.sweep import sweep

    return sweep(composer, overrides)
