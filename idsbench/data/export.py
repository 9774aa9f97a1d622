"""Any source as one table, with its identifiers: `idsbench data flows`."""

from collections.abc import Sequence
from dataclasses import replace

from idsbench.data.description import Description
from idsbench.data.labelling import RuleMatches, labelled, unused_rules
from idsbench.data.locate import Files
from idsbench.data.reading import read_described
from idsbench.readers.cells import Column
from idsbench.readers.columns import Columns, Selection
from idsbench.readers.names import is_named


def flow_columns(description: Description, files: Files) -> tuple[Columns, list[str]]:
    """The columns, and notes. Labels from rules or paths go last, as `label`, in place of any such column."""
    table, added = read_described(description, files, with_identifiers=True), {}
    rules: list[RuleMatches] = []
    if description.rules or description.label_in_path:
        table, column, labels, rules = labelled(description, table, files.names, files.names[0])
        added = {} if column else {"label": labels}
    stored = table.columns.as_written(table.bad_cells)

    def fetch(piece: int, rows: Selection, names: Sequence[str]) -> dict[str, Column]:
        found = stored.fetch(piece, rows, [name for name in names if name not in added])
        return found | {name: added[name][stored.span(piece)][rows] for name in names if name in added}

    names = [*(name for name in stored if not is_named(name, added)), *added]
    columns = replace(stored.as_written(added), names=names, fetch=fetch)
    return columns, files.notes + table.notes + unused_rules(rules)
