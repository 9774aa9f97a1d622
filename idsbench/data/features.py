"""Which of a table's columns are features, and why each of the others is not."""

from idsbench.data import demo
from idsbench.data.description import Description
from idsbench.data.identifiers import identifier_content, sampled_rows
from idsbench.data.labels import may_be_label
from idsbench.data.leaks import is_label_like
from idsbench.readers.basic import BASIC
from idsbench.readers.letter_case import in_lower_case
from idsbench.readers.names import is_named
from idsbench.readers.table import FlowTable
from idsbench.support.errors import UserError, listed


def excluded_by_name(description: Description, name: str, role: str | None) -> str | None:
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
    if role not in (None, "proto") or is_named(name, description.identifiers + description.time):
        return "identifier"
    if is_label_like(name) or may_be_label(description, name):
        return "derived from the label"
    return "not basic" if description.features == "basic" and not is_named(name, BASIC) else None


def check_named_columns(description: Description, table: FlowTable, where: str) -> None:
    for key in ("drop", "keep", "group", "rename", "time"):
        named = description.rename.values() if key == "rename" else getattr(description, key)
        if unknown := [name for name in named if not is_named(name, table.names)]:
            raise UserError(
                f"dataset.{key} names {listed(unknown)}, but {where} has {listed(table.names, 100)}."
            )


def left_out_columns(
    description: Description, table: FlowTable, label: str | None, judge_content: bool = True
) -> dict[str, str]:
    """Content is judged on the first file, so that a test file decides nothing."""
    reasons = {
        name: excluded_by_name(description, name, table.roles.get(name))
        for name in table.names
        if name != label
    }
    first_rows = next(filter(None, table.file_rows))
    undecided = [
        n for n in table.columns if n != label and not reasons[n] and not is_named(n, description.keep)
    ]
    if judge_content and description.features != "basic":
        sample, head = (table.columns.take(rows, undecided) for rows in sampled_rows(first_rows))
        for name in undecided:
            content = identifier_content(name, in_lower_case(sample[name]), head[name], first_rows)
            reasons[name] = content and f"identifier: {content}"
    return {name: reason for name, reason in reasons.items() if reason}
