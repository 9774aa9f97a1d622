"""`idsbench list`."""

from argparse import Namespace

from idsbench.support.catalogue import GROUPS, PACKAGED, options, summary


def execute(arguments: Namespace) -> int:
    defaults = (PACKAGED / "config.yaml").read_text("utf-8")
    for group in GROUPS:
        for name, path in options(group, arguments.config_dir).items():
            default = " (default)" if f"- {group}: {name}\n" in defaults else ""
            print(f"{group + '=' + name:<30} {summary(path)}{default}")
        print()
    return 0
