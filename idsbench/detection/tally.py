"""What a stream of scored rows adds up to, in memory that does not grow with it."""

from collections import defaultdict

import numpy as np

from idsbench.data.labels import classes_of_new_labels, may_be_label
from idsbench.detection.detector import Detector, PredictedBlock
from idsbench.detection.input_check import InputCheck
from idsbench.readers.cells import as_text
from idsbench.readers.limits import LIMITS, check_limit
from idsbench.support.errors import UserError

MOST_LABELS = LIMITS["labels"]


class Tally:
    def __init__(self, detector: Detector) -> None:
        self.detector = detector
        self.decisions = np.zeros(len(detector.classes), np.int64)
        self.novel = 0
        self.check = InputCheck(detector.encoder, detector.profile)
        # What a label means can depend on the others, so that is settled only at the end.
        self.by_label: dict[str, np.ndarray] = defaultdict(lambda: np.zeros_like(self.decisions))

    def add(self, predicted: PredictedBlock) -> None:
        decisions, description = predicted.prediction.decisions, self.detector.description
        self.decisions += np.bincount(decisions, minlength=len(self.decisions))
        self.novel += 0 if predicted.prediction.novel is None else int(predicted.prediction.novel.sum())
        self.check.add(predicted.columns, predicted.x, predicted.bad_cells)
        found = [column for key, column in predicted.block.columns.items() if may_be_label(description, key)]
        if found and len(self.by_label) <= MOST_LABELS:
            labels = as_text(found[0]).remove_unused_categories()
            counts = np.zeros((min(len(labels.categories), MOST_LABELS + 1), len(self.decisions)), np.int64)
            np.add.at(counts, (np.minimum(labels.codes, len(counts) - 1, dtype=int), decisions), 1)
            for label, own in zip(labels.categories, counts, strict=False):
                self.by_label[label] += own

    def confusion(self) -> np.ndarray:
        """Of the labelled rows; binary where the labels name no kinds of attack. Unclear labels raise."""
        if len(self.by_label) > MOST_LABELS:
            raise UserError(f"The label column has more than {MOST_LABELS:,} values.")
        detector = self.detector
        true, is_binary = classes_of_new_labels(
            detector.description, list(self.by_label), detector.classes, detector.attack_labels
        )
        size = max([len(detector.classes) - 1, *true.values()]) + 1
        check_limit("the label column", "classes", size - len(detector.classes))
        matrix = np.zeros((size, size), np.int64)
        decided = np.arange(len(detector.classes)).clip(max=1 if is_binary else len(detector.classes))
        for label, position in true.items():
            np.add.at(matrix[position], decided, self.by_label[label])
        return matrix
