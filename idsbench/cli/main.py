"""The `idsbench` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from idsbench.cli.signals import interrupt, on_ending
from idsbench.support.errors import UserError, describe
from idsbench.support.openmp import brief_spinning

COMMANDS = {
    "run": "Run one experiment, or with -m a sweep",
    "report": "Compare finished runs",
    "predict": "Score new traffic with a run's detector",
    "calibrate": "Set a detector's thresholds on your own network's benign traffic",
    "data": "List, download or audit datasets, or write any source as a table",
    "list": "Show every option of every config group",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print("idsbench", version("idsbench"))
        parser.exit()


def _seconds(word: str) -> float:
    if not 0 < (value := float(word)) < float("inf"):
        raise ValueError
    return value


_seconds.__name__ = "seconds"  # As argparse calls it in a message.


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
        add("--fail-fast", action="store_true", help="end a sweep at its first failed job")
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
    if command in ("run", "data", "list", "predict", "calibrate"):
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
    if command in ("predict", "calibrate"):
        add("run", type=Path, metavar="RUN_DIR")
        add("file", metavar="FILE", help="a file, folder, glob or archive; - for standard input")
        add(
            "--rename",
            action="append",
            default=[],
            metavar="OLD=NEW",
            help="give a column the detector's name",
        )
        add(
            "--decimal", choices=["point", "comma"], help="the decimal mark, where the file leaves it unclear"
        )
        add("--device", choices=["cpu", "cuda", "auto"], default="cpu", help="for networks (default: cpu)")
    if command == "predict":
        add(
            "--out",
            metavar="FILE",
            help="predictions, as .csv or .parquet; - for standard output, the default",
        )
        add("--alerts", metavar="FILE", help="append alarms here as EVE JSON Lines; - for standard output")
        add(
            "--merge",
            type=_seconds,
            metavar="SECONDS",
            help="make one alert of a class and pair of hosts in this time",
        )
        add("--follow", action="store_true", help="go on reading FILE as it grows and is rotated")
        add(
            "--every",
            type=_seconds,
            default=60,
            metavar="SECONDS",
            help="how often a stream is reported on (default: 60)",
        )
        add("--force", action="store_true", help="write to a file that is not an earlier output of predict")
    if command == "calibrate":
        add(
            "--false-alarm-budget",
            type=float,
            required=True,
            metavar="B",
            help="the share of benign flows that may raise an alarm",
        )
        add("--out", type=Path, required=True, metavar="DIR", help="the folder for the calibrated detector")
        add(
            "--novelty-share",
            type=float,
            default=0.7,
            metavar="S",
            help="its part for unfamiliar flows; 0 for none (default: 0.7)",
        )
        add("--force", action="store_true", help="replace an earlier calibration in that folder")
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


def _at_exit(interrupted: list[int]) -> None:
    """Runs last, once the launchers have tidied up."""
    if interrupted:
        os._exit(interrupted[0])  # Threads that are still training could crash the interpreter as it closes.
    gc.freeze()


def main() -> NoReturn:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    # The libraries' imports make millions of lasting objects, which the collector would scan again and again.
    gc.set_threshold(100_000)
    interrupted: list[int] = []
    atexit.register(_at_exit, interrupted)
    try:
        with on_ending(interrupt), brief_spinning():
            status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt as signalled:
        interrupted.append(status := 128 + int([*signalled.args, 2][0]))
        print("\nInterrupted.", file=sys.stderr, flush=True)
    except BrokenPipeError:
        os._exit(141)
    except (UserError, OSError, MemoryError) as error:
        print(f"error: {describe(error)}", file=sys.stderr)
        status = 1
    sys.exit(status)
