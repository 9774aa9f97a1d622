"""`idsbench data list`, `fetch`, `audit` and `flows`."""

import json
from argparse import Namespace
from pathlib import Path

from idsbench.cli import console
from idsbench.config.composing import Composer
from idsbench.config.describing import described, protocol_of
from idsbench.config.overrides import tolerant
from idsbench.data.description import Description
from idsbench.data.fetch import default_folder, fetch, is_present, make_data_folder
from idsbench.reporting.tables import Cell, Table
from idsbench.support.atomic import replacing, write_files
from idsbench.support.catalogue import options, summary
from idsbench.support.errors import UserError
from idsbench.support.targets import importing_from


def _status(description: Description) -> str:
    if description.simulated_flows:
        return "built in"
    if description.name == "file":
        return "set dataset.path"
    if is_present(description):
        return "present"
    return "downloads itself" if description.downloads else "download by hand"


def _list(composer: Composer) -> None:
    rows: list[list[Cell]] = [
        [name, _status(described(composer.config([f"dataset={name}"], ["dataset"]))), summary(path)]
        for name, path in options("dataset", composer.own).items()
    ]
    note = (
        f"Each dataset is looked for in a folder of its name, in {default_folder('')} (set by IDSBENCH_DATA)."
    )
    console.show([Table("datasets", "Datasets", ["Name", "Status", "What it is"], rows, note)])


def _fetch(description: Description, target: Path | None) -> None:
    folder = target or default_folder(description.name)
    if description.simulated_flows:
        from idsbench.data.demo import simulate

        make_data_folder(folder)
        for day, name in enumerate(["monday.csv", "tuesday.csv"]):
            if not (folder / name).exists():
                flows = simulate(description.simulated_flows, day)
                write_files(folder, {name: flows.to_csv(index=False).encode()})
    elif description.downloads or target or not is_present(description):
        fetch(description, folder)
    console.say(f"{description.name} is in {folder}")


def _audit(config: dict, own: Path | None, as_json: bool) -> None:
    from idsbench.data.audit import audit, audit_without_labels
    from idsbench.data.labels import NoLabels
    from idsbench.data.locate import locate
    from idsbench.protocols.overlap import overlaps
    from idsbench.reporting.audit_tables import audit_tables

    protocol = protocol_of(config, own)
    description, seed = described(config), config["seed"]
    with console.showing_progress():
        files = locate(protocol.describe(description), protocol.uses_test_file)
        try:
            dataset = protocol.read(description, files)
            found = audit(dataset, overlaps(dataset, protocol, seed), seed)
        except NoLabels as cause:
            if description.label:
                raise
            found = audit_without_labels(description, files, str(cause))
    if as_json:
        print(json.dumps(found, indent=1))
        return
    console.show(audit_tables(found))
    for note in ["SYNTHETIC DATA."] * found["synthetic"] + found["notes"]:
        console.say(note, "yellow")


def _flows(description: Description, out: Path | None, force: bool) -> None:
    from idsbench.cli.destinations import check_table_destination
    from idsbench.data.export import flow_columns
    from idsbench.data.locate import locate
    from idsbench.reporting.flow_files import write_flows

    if not out:
        raise UserError("Name the table to write with --out FILE.")
    files = locate(description, with_test=False)
    check_table_destination(out, [source.path for source in files.training], force)
    with console.showing_progress():
        columns, notes = flow_columns(description, files)
    with replacing(out) as stream:
        write_flows(stream, columns, out.suffix.lower() == ".parquet")
    console.say(f"{sum(columns.sizes):,} flows with {len(columns):,} columns are in {out}")
    for note in notes:
        console.say(note, "yellow")


def execute(arguments: Namespace) -> int:
    composer = Composer(arguments.config_dir)
    words = arguments.overrides
    if arguments.action == "flows":
        if not words:
            raise UserError("Name the source: idsbench data flows FILE --out FILE.")
        is_described = any(word.startswith("dataset=") for word in words[1:])
        words = [*["dataset=file"] * (not is_described), f"dataset.path={words[0]}", *words[1:]]
    overrides = [tolerant(word if "=" in word else f"dataset={word}", False) for word in words]
    if arguments.action == "list":
        _list(composer)
    elif arguments.action == "audit":
        with importing_from(composer.own):
            _audit(composer.config(overrides, ["dataset", "protocol"]), composer.own, arguments.json)
    elif arguments.action == "flows":
        _flows(described(composer.config(overrides, ["dataset"])), arguments.out, arguments.force)
    elif overrides:
        _fetch(described(composer.config(overrides, ["dataset"])), arguments.to)
    else:
        raise UserError("Name the dataset to fetch; `idsbench data list` shows them.")
    return 0
