"""Set a detector's thresholds, novelty and drift profile on the benign traffic that it will watch."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from idsbench.data.labels import classes_of_new_labels, is_unlabelled
from idsbench.data.leaks import LABEL_NAMES
from idsbench.detection.alarms import calibrate, rows_needed
from idsbench.detection.detector import Detector, EncodedBlock
from idsbench.detection.input_check import InputCheck
from idsbench.detection.novelty import BENIGN_ROWS, fit_novelty
from idsbench.readers.cells import as_text
from idsbench.readers.limits import check_limit
from idsbench.readers.names import column_key
from idsbench.support.errors import UserError

MOST_ROWS = 100_000
CONFIDENCE = 0.8
# Flows come in bursts. Dealt out one by one, each would have a twin in the reference, as later ones will not.
STRETCHES = 20


@dataclass(frozen=True)
class Calibration:
    """A calibrated detector, and the rows that went into it.

    Attributes:
        rows: How many were `read`; left out as `attacks`; and used for the `reference` and the `thresholds`.
        rows_needed: The fewest benign rows that this budget takes.
        alarm_rate_before: The share of the benign rows on which the given detector raised an alarm.
        notes: What was skipped, or is doubtful about the traffic.
    """

    detector: Detector
    false_alarm_budget: float
    rows: dict[str, int]
    rows_needed: int
    alarm_rate_before: float
    notes: list[str]


def finding_any_label(detector: Detector) -> Detector:
    """The detector, reading a label column of any usual name: attacks must not pass for benign rows."""
    description, features = detector.description, set(map(column_key, detector.columns))
    return replace(
        detector,
        description=replace(description, label=[*description.label, *sorted(LABEL_NAMES - features)]),
    )


def _labels(detector: Detector, part: EncodedBlock) -> np.ndarray:
    keys = map(column_key, detector.description.label)
    found = [key for key in keys if key in part.block.columns]
    return np.asarray(as_text(part.block.columns[found[0]])) if found else np.full(len(part.rows), "", object)


def _attacks(detector: Detector, labels: set[str]) -> list[str]:
    """The labels that mean neither benign nor unknown."""
    classes, _ = classes_of_new_labels(
        detector.description, list(labels), detector.classes, detector.attack_labels
    )
    return [
        label
        for label in labels
        if classes.get(label) != 0 and not is_unlabelled(detector.description, label)
    ]


def _benign_sample(
    detector: Detector, parts: Iterable[EncodedBlock], check: InputCheck
) -> tuple[np.ndarray, int, int]:
    """A random sample of the benign flows in their order, and how many rows were read and were attacks."""
    rng, counts = np.random.default_rng(0), dict[str, int]()
    x, labels, draws = np.zeros((0, len(detector.owners)), np.float32), np.zeros(0, object), np.zeros(0)
    for part in parts:
        check.add(part.columns, part.x, part.bad_cells)
        own = _labels(detector, part)
        for label, count in zip(*np.unique(own, return_counts=True), strict=True):
            counts[label] = counts.get(label, 0) + int(count)
        check_limit("The label column", "labels", len(counts))
        x, labels, draws = np.r_[x, part.x], np.r_[labels, own], np.r_[draws, rng.random(len(own))]
        with suppress(UserError):  # Later rows may yet make the labels clear.
            draws[np.isin(labels, _attacks(detector, set(counts)))] = np.inf
        kept = np.sort(np.argsort(draws)[:MOST_ROWS])
        x, labels, draws = x[kept], labels[kept], draws[kept]
    try:
        attacks = _attacks(detector, set(counts))
    except UserError as error:
        raise UserError(f"Only benign rows may calibrate, and {error}") from error
    return x[~np.isin(labels, attacks)], sum(counts.values()), sum(counts[label] for label in attacks)


def _aim(budget: float, rows: int, novelty: bool) -> float:
    """An operator calibrates once. Aimed at the budget, thresholds would exceed it every other time."""
    from scipy.stats import binom

    return max(float(binom.ppf(1 - CONFIDENCE, rows, budget)), 1 + novelty) / (rows + 1)


def calibrated(
    detector: Detector, parts: Iterable[EncodedBlock], budget: float, novelty_share: float
) -> Calibration:
    """`parts` are read as `finding_any_label` has it. Every flow counts, so the budget holds per flow."""
    check = InputCheck(detector.encoder, detector.profile)
    x, read, attacks = _benign_sample(finding_any_label(detector), parts, check)
    needed = rows_needed(budget, bool(novelty_share)) * (2 if novelty_share else 1)
    if len(x) < needed:
        raise UserError(
            f"A false-alarm budget of {budget:g} takes {needed:,} benign rows, and there are {len(x):,}"
            + f" beside {attacks:,} that are labelled as attacks" * bool(attacks)
            + f" (at most {MOST_ROWS:,} are used)" * (needed > MOST_ROWS)
            + ". Give more traffic, or raise the budget."
        )
    dealt = np.argsort(np.arange(len(x)) * STRETCHES // len(x) % 2, kind="stable")
    reference, rest = np.split(dealt, [len(x) // 2 if novelty_share else 0])
    novelty = fit_novelty(x[reference], np.zeros(len(reference)), 0) if novelty_share else None
    alarms = calibrate(
        detector.model, x[rest], _aim(budget, len(rest), bool(novelty)), novelty, novelty_share
    )
    rows = {
        "read": read,
        "attacks": attacks,
        "reference": min(len(reference), BENIGN_ROWS),
        "thresholds": len(rest),
    }
    found = replace(detector, alarms=alarms, profile=detector.profile.with_benign(x))
    before = float((detector.classify(x).decisions > 0).mean())
    return Calibration(found, budget, rows, needed, before, check.warnings(with_drift=False))
