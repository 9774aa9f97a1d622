"""The `idsbench` command. Each subcommand imports what it needs, so that `--help` is instant."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import NoReturn

from idsbench.cli.arguments import COMMANDS, command_parser, overview_parser
from idsbench.cli.signals import interrupt, on_ending
from idsbench.support.errors import UserError, describe
from idsbench.support.openmp import brief_spinning


def _dispatch(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        parser = overview_parser()
        parser.parse_args(words)
        parser.print_help()
        return 2
    arguments = command_parser(words[0]).parse_intermixed_args(words[1:])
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
