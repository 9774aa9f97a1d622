import argparse
import os
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

from idsbench.data.fetch import default_folder
from idsbench.reporting.tables import as_markdown

BENCHMARKS = {
    "subsets": "subsets.against_peers",
    "sizes": "subsets.by_size",
    "selection": "quality.selection",
    "wrappers": "quality.wrappers",
    "networks": "quality.networks",
    "recommended": "quality.recommended",
    "serving": "quality.serving",
    "transfer": "shifts.transfer",
    "local_rows": "shifts.local_rows",
    "temporal": "shifts.temporal",
    "calibration": "monitor.calibration",
    "soak": "monitor.soak",
    "training": "networks.training",
    "train_stage": "networks.train_stage",
    "tuning": "networks.tuning",
    "shortcuts": "shortcuts.against_full_searches",
    "balancing": "balancing.against_smote",
    "optimizers": "ranking.optimizers",
    "loading": "large.loading",
    "formats": "formats.reading",
    "scale": "large.scale",
    "predict": "large.predict",
    "scoring": "scoring.scoring",
    "sharing": "scoring.sharing",
    "startup": "commands.startup",
    "sweep": "commands.sweep",
    "survey": "commands.survey",
    "growth": "commands.growth",
    "hardware": "hardware.scaling",
}

parser = argparse.ArgumentParser("scripts/benchmark", description="Needs the real data in $IDSBENCH_DATA.")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
names = parser.parse_args().names or list(BENCHMARKS)
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"no benchmark {unknown.pop()}")
os.environ["IDSBENCH_DATA"] = str(default_folder("").absolute())
with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
    os.environ["IDSBENCH_CACHE"] = str(Path("cache").absolute())
    for name in names:
        module, function = BENCHMARKS[name].split(".")
        print(as_markdown(getattr(import_module(f"benchmarks.{module}"), function)()), flush=True)
