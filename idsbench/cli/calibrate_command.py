"""`idsbench calibrate`."""

from argparse import Namespace

from idsbench.cli import console
from idsbench.cli.predict_command import renames
from idsbench.runs.calibration import calibrate_detector
from idsbench.runs.detector_files import read_detector
from idsbench.support.targets import importing_from


def execute(arguments: Namespace) -> int:
    budget = arguments.false_alarm_budget
    with importing_from(arguments.config_dir):
        found = calibrate_detector(
            read_detector(arguments.run, arguments.config_dir, device=arguments.device),
            arguments.file,
            budget,
            arguments.novelty_share,
            arguments.out,
            arguments.force,
            renames(arguments.rename),
            arguments.decimal,
        )
    rows = found.rows
    console.say(f"Of {rows['read']:,} rows, {rows['attacks']:,} are labelled as attacks and were left out.")
    console.say(f"{rows['thresholds']:,} set the thresholds; {rows['reference']:,} are novelty's reference.")
    console.say(
        f"A budget of {budget:g} needs {found.rows_needed:,} benign rows or more. "
        "It holds per flow and on average, for traffic like this."
    )
    console.say(f"Before calibration, {found.alarm_rate_before:.2%} of these benign rows raised an alarm.")
    for note in ["This detector was trained on SYNTHETIC DATA."] * found.detector.synthetic + found.notes:
        console.say(note, "yellow")
    console.say(f"Calibrated detector: {arguments.out}", "bold")
    return 0
