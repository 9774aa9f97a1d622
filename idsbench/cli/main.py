"""The `idsbench` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from idsbench.support.errors import UserError, describe

COMMANDS = {
    "run": "Run one experiment, or with -m a sweep",
    "report": "Compare finished runs",
    "predict": "Score new traffic with a run's detector",
    "data": "List, download or audit datasets, or write any source as a table",
    "list": "Show every option of every config group",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print("idsbench", version("idsbench"))
        parser.exit()


def _parser(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"idsbench {command}", description=COMMANDS[command] + ".")
    add = parser.add_argument
    if command == "data":
        add("action", choices=["list", "fetch", "audit", "flows"])
        add(
            "overrides",
            nargs="*",
            metavar="NAME | FILE | KEY=VALUE",
            help="a dataset's name, or for `flows` a source; and overrides as for `run`",
        )
        add("--to", type=Path, metavar="DIR", help="fetch: the folder to fill (default: the dataset's own)")
        add("--json", action="store_true", help="audit: print JSON")
        add("--out", type=Path, metavar="FILE", help="flows: the table to write, as .csv or .parquet")
        add("--force", action="store_true", help="flows: replace that file if it exists")
    if command == "run":
        parser.epilog = (
            "Example: idsbench run dataset=nsl_kdd selector=hho_efdm model=ensemble. See `idsbench list`."
        )
        add("overrides", nargs="*", metavar="KEY=VALUE", help="a group's option, or any key that --cfg shows")
        add("-m", "--multirun", action="store_true", help="run every combination of comma-separated values")
        add(
            "-c",
            "--cfg",
            nargs="?",
            const="job",
            choices=["job", "hydra", "all"],
            help="print the config and stop",
        )
        add("--config-path", "-cp", type=Path, metavar="RUN_DIR", help="start from this run's config.yaml")
        add(
            "--config-name",
            "-cn",
            default="config",
            metavar="NAME",
            help="start from this file instead of `config`",
        )
    if command in ("run", "data", "list", "predict"):
        add(
            "--config-dir",
            "-cd",
            type=Path,
            metavar="DIR",
            help="your own config groups, and the modules they name",
        )
    if command == "report":
        add("folders", nargs="+", type=Path, metavar="DIR", help="run folders, or folders that hold them")
        add("--out", type=Path, metavar="DIR", help="where to write (default: a new folder under outputs/)")
        add("--metric", default="macro_f1", help="what to rank and test by (default: macro_f1)")
        add("--against", metavar="METHOD", help="the control for every method (default: lightgbm)")
        add("--name", action="append", default=[], metavar="METHOD=NAME", help="what to call a method")
    if command == "predict":
        add("run", type=Path, metavar="RUN_DIR")
        add("file", metavar="FILE", help="a file, folder, glob or archive; - for standard input")
        add(
            "--out",
            metavar="FILE",
            help="predictions, as .csv or .parquet; - for standard output, the default",
        )
        add("--alerts", metavar="FILE", help="append alarms here as EVE JSON Lines; - for standard output")
        add(
            "--rename",
            action="append",
            default=[],
            metavar="OLD=NEW",
            help="give a column the detector's name",
        )
        add("--force", action="store_true", help="write to a file that is not an earlier output of predict")
        add(
            "--decimal", choices=["point", "comma"], help="the decimal mark, where the file leaves it unclear"
        )
    return parser


def _dispatch(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        parser = argparse.ArgumentParser(
            "idsbench", description="Leak-free experiments and detectors for network intrusion detection."
        )
        parser.add_argument("--version", action=_Version, nargs=0, help="show the version")
        commands = parser.add_subparsers(metavar="COMMAND")
        for name, purpose in COMMANDS.items():
            commands.add_parser(name, help=purpose)
        parser.parse_args(words)
        parser.print_help()
        return 2
    arguments = _parser(words[0]).parse_intermixed_args(words[1:])
    return import_module(f"idsbench.cli.{words[0]}_command").execute(arguments)


def _at_exit(interrupted: list[bool]) -> None:
    """Runs last, once the launchers have tidied up."""
    if interrupted:
        os._exit(130)  # Threads that are still training could crash the interpreter as it closes.
    gc.freeze()


def main() -> NoReturn:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    # The libraries' imports make millions of lasting objects, which the collector would scan again and again.
    gc.set_threshold(100_000)
    interrupted: list[bool] = []
    atexit.register(_at_exit, interrupted)
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr, flush=True)
        interrupted.append(True)
        status = 130
    except BrokenPipeError:
        os._exit(141)
    except (UserError, OSError, MemoryError) as error:
        print(f"error: {describe(error)}", file=sys.stderr)
        status = 1
    sys.exit(status)
