"""The config groups and their options, read from `conf/` without Hydra."""

from importlib.resources import files
from pathlib import Path

from idsbench.support.errors import UserError

GROUPS = (
    "dataset",
    "protocol",
    "preprocessing",
    "balancer",
    "selector",
    "tuner",
    "model",
    "budget",
    "experiment",
    "study",
)
PACKAGED = Path(str(files("idsbench.conf")))


def options(group: str, own: Path | None = None) -> dict[str, Path]:
    """Each option's file. Hydra would silently prefer a packaged file to the user's own of that name."""
    found = {path.stem: path for path in sorted((PACKAGED / group).glob("*.yaml"))}
    if own and not own.is_dir():
        raise UserError(f"--config-dir {own} is not a folder.")
    for path in sorted((own / group).glob("*.yaml")) if own else []:
        if path.stem in found and not path.samefile(found[path.stem]):
            raise UserError(f"{path} has the name of a built-in option, which would hide it. Rename it.")
        found[path.stem] = path
    return found


def summary(path: Path) -> str:
    """A file's first comment."""
    comments = (line[1:].strip() for line in path.read_text("utf-8").splitlines() if line.startswith("#"))
    return next((comment for comment in comments if not comment.startswith("@package")), "")
