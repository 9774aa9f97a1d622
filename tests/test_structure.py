import ast
import subprocess
import sys

import pytest
from support import ROOT

# Each part may import only those before it.
ORDER = [
    *["support", "kernels", "optimizers", "readers", "data", "protocols", "preprocessing", "evaluation"],
    *[
        "models",
        "search",
        "detection",
        "pipeline",
        "reporting",
        "runs",
        "config",
        "sweeps",
        "__init__",
        "cli",
    ],
    "__main__",
]
CONFINED = {
    "hydra": {"config"},
    "omegaconf": {"config"},
    "llvmlite": {"kernels", "runs"},
    "rich": {"cli"},
    "matplotlib": {"reporting"},
    "pickle": set(),
}


def imports():
    for path in (ROOT / "idsbench").rglob("*.py"):
        part = path.relative_to(ROOT / "idsbench").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((part, (prefix + alias.name).split(".")) for alias in node.names)


def test_imports_point_one_way():
    edges = {(part, [*name, "__init__"][1]) for part, name in imports() if name[0] == "idsbench"}
    assert len(edges) > 50
    assert not [edge for edge in edges if ORDER.index(edge[1]) > ORDER.index(edge[0])]
    assert {used for part, used in edges if part == "optimizers"} == {"optimizers", "support"}


def test_frameworks_stay_at_the_edge():
    assert not [(part, name) for part, name in imports() if part not in CONFINED.get(name[0], {part})]


@pytest.mark.parametrize("word", ["--help", "list"])
def test_help_and_list_load_no_numerical_library(word):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "idsbench", word], capture_output=True, text=True
    )
    assert done.returncode == 0 and "run" in done.stdout
    assert "argparse" in done.stderr and "numpy" not in done.stderr and "hydra" not in done.stderr
