"""From the labels in a file to classes."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from unicodedata import normalize

import numpy as np
import pandas as pd

from idsbench.data.description import Description
from idsbench.data.leaks import LABEL_NAMES
from idsbench.readers.cells import GAPS, text_of
from idsbench.readers.extractors import extractor_of
from idsbench.readers.limits import check_limit
from idsbench.readers.names import column_key, is_named, label_key
from idsbench.support.errors import UserError, listed

BENIGN_NAMES = {"benign", "normal", "legitimate", "benign traffic", "normal traffic"}
BINARY_CODES = [("0", "1"), ("false", "true"), ("no", "yes")]
ATTACK = "attack"
ANY_ATTACK = {ATTACK, "malicious", "anomaly", "abnormal", "intrusion"}
# CTU's captures call unlabelled flows "Background"; CICFlowMeter writes "No Label" or "NeedManualLabel".
UNKNOWN_NAMES = {gap.casefold() for gap in GAPS} | {
    "unknown",
    "unk",
    "undefined",
    "<na>",
    "(empty)",
    "background",
}
UNKNOWN_NAMES |= {
    "unlabelled",
    "unlabeled",
    "not labelled",
    "not labeled",
    "no label",
    "needmanuallabel",
    "tbd",
}
# In place of a class number.
IGNORED, UNLABELLED = -1, -2
CTU_BENIGN = "flow=*normal*"  # CTU's Argus files describe each flow, as in `flow=From-Normal-V42-Grill`.


class NoLabels(UserError):
    """The rows can be read, but nothing says which are benign and which are attacks."""


def may_be_label(description: Description, name: str) -> bool:
    return column_key(name) in (set(map(column_key, description.label)) or LABEL_NAMES)


def label_column(description: Description, names: list[str], where: str) -> str:
    found = [name for name in names if may_be_label(description, name)]
    preferred = [name for name in found if is_named(name, extractor_of(names).label)]
    if len(found := preferred or found) > 1:
        raise NoLabels(
            f"{where} has several columns that could be the label: {listed(found)}. Set dataset.label."
        )
    if not found:
        wanted = f"named {listed(description.label)}" if description.label else "with a usual name"
        raise NoLabels(
            f"{where} has no label column {wanted}; it ends with {listed(names[-8:])}. "
            "Set dataset.label, dataset.label_in_path or dataset.rules."
        )
    return found[0]


def _among(label: str, patterns: Iterable[str]) -> bool:
    key = label_key(label)
    return any(
        key == pattern or ("*" in pattern and fnmatchcase(key, pattern))
        for pattern in map(label_key, patterns)
    )


def is_unlabelled(description: Description, label: str) -> bool:
    """Whether the label means "unknown". A description may give such a word another meaning."""
    families = [name for family, members in description.families.items() for name in (family, *members)]
    meant = description.benign + description.ignore + description.unnamed_attacks + families
    is_unknown = label_key(label) in UNKNOWN_NAMES or _among(label, ["flow=*background*"])
    return (is_unknown or not label.strip("-–?. ")) and not _among(label, meant)


def one_spelling(labels: pd.Categorical, deciding: int, subject: str) -> pd.Categorical:
    """Labels that differ only in spelling take the one commonest in the first `deciding` rows."""
    counts = np.bincount(labels.codes[:deciding], minlength=len(labels.categories))
    spelling: dict[str, str] = {}
    for written in labels.categories[np.argsort(-counts, kind="stable")]:
        key, dashed = label_key(written), normalize("NFC", written).replace("\ufffd", "-").replace("–", "-")
        spelling.setdefault(key, key if key.lstrip("-").isdigit() else dashed)
        check_limit(subject, "labels", len(spelling))
    return text_of(labels.codes, [spelling[label_key(written)] for written in labels.categories])


def benign_labels(description: Description, labels: list[str]) -> list[str]:
    """The labels of benign traffic: the description's, or the one usual name among the training `labels`.

    The first names the class.
    """
    if not any(labels):
        raise NoLabels("The label column is empty. Fill it in, or name another with dataset.label.")
    if description.benign:
        if not any(_among(label, description.benign) for label in labels):
            raise UserError(
                f"No row has the benign label {listed(description.benign)}; the labels are {listed(labels)}. "
                "Training needs benign rows: add some, or set dataset.benign."
            )
        return ["benign"] * ("*" in description.benign[0]) + description.benign
    keys = {label_key(label): label for label in labels if not is_unlabelled(description, label)}
    found = [label for key, label in keys.items() if key in BENIGN_NAMES]
    found += [keys[no] for no, yes in BINARY_CODES if no in keys and set(keys) <= {no, yes}]
    if not found and any(_among(label, [CTU_BENIGN]) for label in labels):
        return ["benign", CTU_BENIGN]
    if len(found) != 1:
        raise NoLabels(f"It is not clear which label is benign among {listed(labels)}. Set dataset.benign.")
    return found


def family_of(description: Description, label: str) -> str | None:
    """A label's class in the multiclass task, or None if it has none. `description.benign` is settled."""
    if _among(label, description.ignore) or is_unlabelled(description, label):
        return None
    if _among(label, description.benign):
        return description.benign[0]
    for family, members in description.families.items():
        if _among(label, [family, *members]):
            return family
    if _among(label, description.unnamed_attacks):
        if description.task == "multiclass":
            raise UserError(f"The label {label!r} does not say which attack it is. Use dataset.task=binary.")
        return ATTACK
    if description.families:
        raise UserError(
            f"{description.name} has no label {label!r}. Add it to dataset.families or dataset.benign, "
            "leave its rows out with dataset.ignore, or use dataset=file."
        )
    if label_key(label) in BENIGN_NAMES:
        raise UserError(
            f"The label {label!r} would count as an attack, beside {listed(description.benign)}. "
            "List both in dataset.benign."
        )
    return label


def class_of(description: Description, family: str) -> str:
    return family if description.task == "multiclass" or family == description.benign[0] else ATTACK


def assign_classes(
    description: Description, kinds: pd.Categorical, trained: list[str], where: str
) -> tuple[list[str], np.ndarray, pd.Categorical]:
    """The classes, each row's position among them (or why it has none), and each row's family."""
    families = {kind: family_of(description, kind) for kind in kinds.categories}
    named = {kind: class_of(description, family) for kind, family in families.items() if family is not None}
    known = {named[kind] for kind in trained if kind in named}
    if len(known) < 2:
        raise NoLabels(
            f"{where} has one class only, {listed(known)}. Training needs benign rows and attacks."
        )
    # Classes that only the test files have come last, so that they renumber nothing.
    classes = sorted(
        set(named.values()), key=lambda c: (c != description.benign[0], c not in known, c.casefold())
    )
    check_limit(where, "classes", len(classes))
    absent = {kind: UNLABELLED if is_unlabelled(description, kind) else IGNORED for kind in families}
    numbers = np.array([classes.index(named[k]) if k in named else absent[k] for k in families], np.int16)
    return classes, numbers[kinds.codes], pd.Categorical(list(families.values()))[kinds.codes]


def classes_of_new_labels(
    description: Description, labels: list[str], classes: list[str], attack_labels: list[str]
) -> tuple[dict[str, int], bool]:
    """Each usable label's position in a detector's `classes` or after them, and whether they are binary.

    `attack_labels` are those that the detector was trained on. A label that it has never met is an attack
    only beside rows that are clearly benign.
    """
    labels = [
        label
        for label in labels
        if not (is_unlabelled(description, label) or _among(label, description.ignore))
    ]
    families = [name for family, members in description.families.items() for name in (family, *members)]
    known = description.benign + classes + attack_labels + families + description.unnamed_attacks
    new = {label_key(label) for label in labels if not _among(label, known)}
    for no, yes in BINARY_CODES:
        if new and set(map(label_key, labels)) <= {no, yes}:
            return {label: int(label_key(label) == yes) for label in labels}, True
    benign = [
        label
        for label in labels
        if _among(label, description.benign) or label_key(label) in new & BENIGN_NAMES
    ]
    unclear = new - BENIGN_NAMES - ANY_ATTACK
    if unclear and (not benign or unclear & {no for no, _ in BINARY_CODES}):
        raise UserError(
            f"it is not clear whether {listed(sorted(unclear))} are attacks. "
            f"The detector knows benign rows as {listed(description.benign)}."
        )
    unnamed = [*description.unnamed_attacks, *(ANY_ATTACK - set(map(label_key, classes)))]
    if description.task == "binary" or any(_among(label, unnamed) for label in set(labels) - set(benign)):
        return {label: int(label not in benign) for label in labels}, True
    positions = {label_key(name): position for position, name in enumerate(classes)}
    found = dict.fromkeys(benign, 0)
    for label in (label for label in labels if label not in benign):
        found[label] = positions.setdefault(label_key(family_of(description, label) or label), len(positions))
    return found, False
