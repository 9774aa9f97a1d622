"""What a model or a detector says about rows."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Prediction:
    probabilities: np.ndarray  # (row, class)
    decisions: np.ndarray  # Class numbers. A vote or a threshold may depart from the likeliest class.
    # Only from a detector with novelty: each row's score, and the alarms that only it raised.
    novelty: np.ndarray | None = None
    novel: np.ndarray | None = None
