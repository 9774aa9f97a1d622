"""What a stream of scored rows adds up to, in memory that does not grow with it."""

from collections import Counter

import numpy as np

from idsbench.data.cells import as_text
from idsbench.data.labels import class_of, family_of, may_be_label
from idsbench.data.names import label_key
from idsbench.detection.detector import Detector, Scored
from idsbench.detection.profile import DRIFTED, LEAST_ROWS
from idsbench.errors import UserError
from idsbench.evaluation.metrics import from_confusion

MOST_CLASSES = 400


class Tally:
    def __init__(self, detector: Detector) -> None:
        self.detector = detector
        self.decisions = np.zeros(len(detector.classes), np.int64)
        self.novel = 0
        self.bad_cells: Counter[str] = Counter()
        self.label_problem: str | None = None
        self._histogram = np.zeros(detector.profile.counts.shape[1:])
        self._classes = {label_key(name): position for position, name in enumerate(detector.classes)}
        self._confusion = np.zeros((MOST_CLASSES, MOST_CLASSES), np.int64)

    def _class_number(self, label: str) -> int:
        description = self.detector.description
        if label_key(label) in self._classes and description.task == "multiclass":
            return self._classes[label_key(label)]
        family = family_of(description, label) if label or "" in description.benign else None
        if family is None:
            return -1
        if len(self._classes) == MOST_CLASSES:
            raise UserError(f"The label column has more than {MOST_CLASSES} values.")
        return self._classes.setdefault(label_key(class_of(description, family)), len(self._classes))

    def add(self, scored: Scored) -> None:
        decisions, description = scored.judgement.decisions, self.detector.description
        self.decisions += np.bincount(decisions, minlength=len(self.decisions))
        self.novel += 0 if scored.judgement.novel is None else int(scored.judgement.novel.sum())
        self.bad_cells += scored.bad_cells
        self._histogram += self.detector.profile.histogram(scored.x)
        found = [column for key, column in scored.block.columns.items() if may_be_label(description, key)]
        if found and not self.label_problem:
            labels = as_text(found[0]).remove_unused_categories()
            try:
                true = np.array([self._class_number(label) for label in labels.categories])[labels.codes]
                np.add.at(self._confusion, (true[true >= 0], decisions[true >= 0]), 1)
            except UserError as error:  # The rows are still worth scoring.
                self.label_problem = str(error)

    @property
    def labelled(self) -> int:
        return 0 if self.label_problem else int(self._confusion.sum())

    def metrics(self) -> dict[str, float | None]:
        return from_confusion(self._confusion[: len(self._classes), : len(self._classes)])

    def drifted(self) -> dict[str, float]:
        """The features whose distribution has moved far, with their stability index, the worst first."""
        if self.decisions.sum() < LEAST_ROWS:
            return {}
        owners = self.detector.encoder.owners
        worst = np.zeros(owners.max() + 1)
        np.maximum.at(worst, owners, self.detector.profile.instability(self._histogram)[: len(owners)])
        return {
            self.detector.encoder.names[at]: float(worst[at])
            for at in np.argsort(-worst)
            if worst[at] > DRIFTED
        }
