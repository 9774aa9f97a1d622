"""A detector's predictions for every row of a fold. Test rows pass through it a chunk at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from idsbench.detection.detector import Detector
from idsbench.evaluation import metrics
from idsbench.models.prediction import Prediction
from idsbench.pipeline.clock import Clock
from idsbench.pipeline.encoding import chunks
from idsbench.pipeline.inputs import Inputs
from idsbench.support import progress

ORDER = ("test", "calibration", "validation", "train")


class Evaluated(NamedTuple):
    """In terms of the dataset's classes, of which a detector may know only some."""

    true: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray
    positions: np.ndarray
    flows: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Evaluated":
        return Evaluated(*(values[rows] for values in self))

    def metrics(self, counts: np.ndarray | None = None) -> dict[str, float | None]:
        return metrics.all_metrics(self.true, self.predicted, self.probabilities, counts)

    def confusion(self, per_flow: bool = False) -> np.ndarray:
        flows = self.flows if per_flow else None
        return metrics.confusion(self.true, self.predicted, self.probabilities.shape[1], flows)


class EvaluatedFold(NamedTuple):
    rows: Evaluated  # Of all parts, in `ORDER`.
    parts: dict[str, Evaluated]  # Views of those.
    novelty: np.ndarray | None  # Of the test rows.


def classified_test(
    inputs: Inputs, detector: Detector, rows: np.ndarray, clock: Clock
) -> Iterator[tuple[slice, Prediction]]:
    """`rows` are positions among the test rows."""
    with progress.task("Scoring test rows", len(rows)) as advance:
        for chunk in chunks(len(rows), max(len(detector.owners), 4 * len(detector.classes))):
            with clock.stage("normalize"):
                x = inputs.encode_test(detector.encoder, rows[chunk])
            with clock.stage("predict_test"):
                prediction = detector.classify(x)
            advance(len(x))
            yield chunk, prediction


def evaluate_rows(inputs: Inputs, detector: Detector, classes: int, clock: Clock) -> EvaluatedFold:
    true = np.concatenate([inputs.test_y, *(inputs.parts[part].y for part in ORDER[1:])], dtype=np.int32)
    positions, flows = (
        np.concatenate([of[part] for part in ORDER]) for of in (inputs.positions, inputs.flows)
    )
    rows = Evaluated(true, np.empty_like(true), np.zeros((len(true), classes), order="F"), positions, flows)
    edges = np.cumsum([0, *(len(inputs.flows[part]) for part in ORDER)])
    parts = {part: rows.take(slice(*edges[at : at + 2])) for at, part in enumerate(ORDER)}
    known, tested = detector.model.classes_, len(inputs.test_y)
    novelty = np.empty(tested) if detector.alarms.novelty else None

    def fill(own: Evaluated, prediction: Prediction) -> None:
        own.predicted[:], own.probabilities[:, known] = known[prediction.decisions], prediction.probabilities

    for chunk, prediction in classified_test(inputs, detector, np.arange(tested), clock):
        with clock.stage("evaluate"):
            fill(parts["test"].take(chunk), prediction)
            if novelty is not None:
                novelty[chunk] = prediction.novelty
    with clock.stage("evaluate"):
        for part, own in inputs.parts.items():
            for chunk in chunks(len(own), 4 * classes):
                fill(parts[part].take(chunk), detector.classify(own.x[chunk]))
    return EvaluatedFold(rows, {part: parts[part] for part in inputs.positions}, novelty)
