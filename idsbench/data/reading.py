"""Read the columns that a description has a use for."""

from dataclasses import replace

from idsbench.data import demo
from idsbench.data.description import DECIMAL_MARKS, Description
from idsbench.data.features import excluded_by_name
from idsbench.data.labels import may_be_label
from idsbench.data.locate import Files
from idsbench.data.rules import RULE, rules_of, with_rule_numbers
from idsbench.data.times import tells_time
from idsbench.readers.blocks import Block
from idsbench.readers.cache import cached_table, temporary_table
from idsbench.readers.extractors import FIELDS
from idsbench.readers.names import is_named
from idsbench.readers.reading import Reading
from idsbench.readers.sources import FrameSource
from idsbench.readers.store import Store
from idsbench.readers.table import Contents, FlowTable, read_table
from idsbench.support.fingerprints import fingerprint

DECIDING_KEYS = (
    "columns",
    "decimal",
    "label",
    "group",
    "drop",
    "keep",
    "identifiers",
    "leaks",
    "rename",
    "features",
    "time",
    "day_first",
    "day_starts",
)


def read_described(
    description: Description, files: Files, with_identifiers: bool = False, with_time: bool = False
) -> FlowTable:
    """The features and the labels. With rules, the column `RULE` says which matched."""
    if description.simulated_flows:
        return demo.demo_table(description.simulated_flows, with_time)
    rules = rules_of(description)

    def is_label_or_group(name: str) -> bool:
        return may_be_label(description, name) or is_named(name, description.group)

    def is_kept(name: str, role: str | None) -> bool:
        reason = excluded_by_name(description, name, role)
        if with_identifiers:
            is_extra = description.features == "basic" and role == "other"
            return reason not in ("dataset.drop", "not basic") and not is_extra
        return is_label_or_group(name) or not reason or (with_time and tells_time(description, name, role))

    def is_text(name: str, role: str | None) -> bool:
        is_identifier = excluded_by_name(description, name, role) == "identifier"
        return is_label_or_group(name) or (is_identifier and role not in ("src_port", "dest_port"))

    def is_needed(name: str, role: str | None) -> bool:
        return is_kept(name, role) or (bool(rules) and role in FIELDS)

    def finish(block: Block) -> Block:
        block = with_rule_numbers(block, rules, description)
        kept = [
            key for key in block.columns if key == RULE or is_kept(block.names[key], block.roles.get(key))
        ]
        return replace(block, columns={key: block.columns[key] for key in kept})

    def read(store: Store) -> Contents:
        decimal, is_basic = DECIMAL_MARKS[description.decimal], description.features == "basic"
        reading = Reading(is_text, is_needed, description.columns, decimal, description.rename, is_basic)
        return read_table(files.training, files.test, reading, store, finish if rules else None)

    if with_identifiers or isinstance(files.training[0], FrameSource):  # There is no parsing to save.
        return temporary_table(read)
    settings = [getattr(description, key) for key in DECIDING_KEYS]
    return cached_table(fingerprint([files.identity(), settings, rules, with_time]), read)
