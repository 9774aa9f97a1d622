"""Any source as one table, with its identifiers: `idsbench data flows`."""

from idsbench.data.description import Description
from idsbench.data.labelling import RuleMatches, labelled, unused_rules
from idsbench.data.locate import Files
from idsbench.data.reading import read_described
from idsbench.readers.cells import Column
from idsbench.readers.column_types import with_words
from idsbench.readers.names import is_named


def flow_columns(description: Description, files: Files) -> tuple[dict[str, Column], list[str]]:
    """The columns, and notes. Labels from rules or paths go last, as `label`, in place of any such column."""
    table, added = read_described(description, files, with_identifiers=True), {}
    rules: list[RuleMatches] = []
    if description.rules or description.label_in_path:
        table, column, labels, rules = labelled(description, table, files.names, files.names[0])
        added = {} if column else {"label": labels}
    columns = {
        name: with_words(column, table.words.get(name))
        for name, column in table.columns.items()
        if not is_named(name, added)
    }
    return columns | added, files.notes + table.notes + unused_rules(rules)
