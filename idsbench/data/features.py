"""Which of a table's columns are features, and why each of the others is not."""

from idsbench.data import demo
from idsbench.data.description import Description
from idsbench.data.identifiers import identifier_content, role_of
from idsbench.data.leaks import is_label_like
from idsbench.readers.names import is_named
from idsbench.readers.table import FlowTable
from idsbench.support.errors import UserError, listed


def excluded_by_name(description: Description, name: str) -> str | None:
    if is_named(name, description.drop):
        return "dataset.drop"
    if is_named(name, description.keep):
        return None
    if is_named(name, description.group):
        return "group"
    if is_named(name, description.leaks):
        return "gives the label away"
    if is_named(name, [demo.MARK]):
        return "marks synthetic rows"
    if role_of(name) or is_named(name, description.identifiers):
        return "identifier"
    return "derived from the label" if is_label_like(name) else None


def check_named_columns(description: Description, table: FlowTable, where: str) -> None:
    for key in ("drop", "keep", "group"):
        if unknown := [name for name in getattr(description, key) if not is_named(name, table.names)]:
            raise UserError(
                f"dataset.{key} names {listed(unknown)}, but {where} has {listed(table.names, 100)}."
            )


def left_out_columns(description: Description, table: FlowTable, label: str) -> dict[str, str]:
    """Content is judged on the first file, so that a test file decides nothing."""
    reasons = {name: excluded_by_name(description, name) for name in table.names if name != label}
    for name, column in table.columns.items():
        if name != label and not reasons[name] and not is_named(name, description.keep):
            content = identifier_content(name, column[: table.file_rows[0]])
            reasons[name] = content and f"identifier: {content}"
    return {name: reason for name, reason in reasons.items() if reason}
