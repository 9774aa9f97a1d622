"""What each command takes. Nothing numerical is imported, so that `--help` is instant."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import idsbench

Add = Callable[..., Any]  # A parser's `add_argument`.


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print("idsbench", version("idsbench"))
        parser.exit()


def seconds(word: str) -> float:
    """argparse names this function in its message."""
    if not 0 < (value := float(word)) < float("inf"):
        raise ValueError
    return value


def _own_configs(add: Add) -> None:
    add(
        "--config-dir",
        "-cd",
        type=Path,
        metavar="DIR",
        help="your own config groups, and the modules they name",
    )


def _detector_and_traffic(add: Add) -> None:
    _own_configs(add)
    add("run", type=Path, metavar="RUN_DIR")
    add("file", metavar="FILE", help="a file, folder, glob or archive; - for standard input")
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="give a column the detector's name")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, where the file leaves it unclear")
    add("--device", choices=["cpu", "cuda", "auto"], default="cpu", help="for networks (default: cpu)")


def _run(add: Add) -> None:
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
    _own_configs(add)


def _report(add: Add) -> None:
    add("folders", nargs="+", type=Path, metavar="DIR", help="run folders, or folders that hold them")
    add("--out", type=Path, metavar="DIR", help="where to write (default: a new folder under outputs/)")
    add("--metric", default="macro_f1", help="what to rank and test by (default: macro_f1)")
    add("--against", metavar="METHOD", help="the control for every method (default: lightgbm)")
    add("--name", action="append", default=[], metavar="METHOD=NAME", help="what to call a method")


def _predict(add: Add) -> None:
    _detector_and_traffic(add)
    add("--out", metavar="FILE", help="predictions, as .csv or .parquet; - for standard output, the default")
    add("--alerts", metavar="FILE", help="append alarms here as EVE JSON Lines; - for standard output")
    add(
        "--merge",
        type=seconds,
        metavar="SECONDS",
        help="make one alert of a class and pair of hosts in this time",
    )
    add("--follow", action="store_true", help="go on reading FILE as it grows and is rotated")
    add(
        "--every",
        type=seconds,
        default=60,
        metavar="SECONDS",
        help="how often a stream is reported on (default: 60)",
    )
    add("--force", action="store_true", help="write to a file that is not an earlier output of predict")


def _calibrate(add: Add) -> None:
    _detector_and_traffic(add)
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
        default=idsbench.LOCAL_NOVELTY_SHARE,
        metavar="S",
        help="its part for unfamiliar flows; 0 for none (default: %(default)s)",
    )
    add("--force", action="store_true", help="replace an earlier calibration in that folder")


def _data(add: Add) -> None:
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
    _own_configs(add)


# Each is carried out by the `execute` of `NAME_command.py`.
COMMANDS = {
    "run": ("Run one experiment, or with -m a sweep", _run),
    "report": ("Compare finished runs", _report),
    "predict": ("Score new traffic with a run's detector", _predict),
    "calibrate": ("Set a detector's thresholds on your own network's benign traffic", _calibrate),
    "data": ("List, download or audit datasets, or write any source as a table", _data),
    "list": ("Show every option of every config group", _own_configs),
}
EXAMPLES = {
    "run": "Example: idsbench run dataset=nsl_kdd selector=hho_efdm model=ensemble. See `idsbench list`."
}


def command_parser(command: str) -> argparse.ArgumentParser:
    purpose, add_arguments = COMMANDS[command]
    parser = argparse.ArgumentParser(
        f"idsbench {command}", description=purpose + ".", epilog=EXAMPLES.get(command)
    )
    add_arguments(parser.add_argument)
    return parser


def overview_parser() -> argparse.ArgumentParser:
    """For a command line that names no command."""
    parser = argparse.ArgumentParser(
        "idsbench", description="Leak-free experiments and detectors for network intrusion detection."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, (purpose, _) in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    return parser
