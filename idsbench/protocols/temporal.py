"""The past trains, and the future tests."""

import numpy as np

from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import row_ids
from idsbench.protocols.base import OuterSplits, Pool, Protocol
from idsbench.support.errors import UserError


def _times(dataset: Dataset) -> np.ndarray:
    assert dataset.times
    return dataset.times.values


def _cut(
    dataset: Dataset, rows: np.ndarray, share: float, end: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """The earlier rows, those among the last `share` of the flows before `end`, and when those begin."""
    times = _times(dataset)
    moments, flows = np.unique(times[(dataset.y >= 0) & (times < end)], return_counts=True)
    if len(moments) < 2:
        raise UserError("The flows have too few different times to be split by time. See dataset.time.")
    start = moments[1 + np.abs(np.cumsum(flows[:-1]) / flows.sum() - (1 - share)).argmin()]
    return rows[times[rows] < start], rows[times[rows] >= start], start


class Temporal(Protocol):
    """Training, validation, calibration and test rows follow each other in time.

    Time overrides groups and equal rows. Flows of one moment stay together.
    """

    uses_time = True
    independent_rows = False

    def groups(self, dataset: Dataset) -> np.ndarray:
        return row_ids([_times(dataset)])

    def withheld(self, dataset: Dataset, seed: int) -> dict[str, np.ndarray]:
        return {"without_time": np.isnan(_times(dataset))}

    def outer_splits(self, pool: Pool) -> OuterSplits:
        return {"": _cut(pool.dataset, pool.rows, self.test_size, np.inf)[:2]}

    def inner_split(self, pool: Pool, known: np.ndarray, calibrate: bool) -> list[np.ndarray]:
        dataset, calibration = pool.dataset, known[:0]
        end = _cut(dataset, known, self.test_size, np.inf)[2]
        last_share = self.calibration_size * (1 - self.validation_size) * calibrate
        if calibrate:
            known, calibration, end = _cut(dataset, known, last_share, end)
        train, validation, _ = _cut(dataset, known, self.validation_size / (1 - last_share), end)
        if len(np.unique(pool.y[train] > 0)) < 2:
            lacking = "benign rows" if pool.y[train].any() else "attacks"
            raise UserError(
                f"The earliest flows, which would train, have no {lacking}. "
                "Lower protocol.test_size and protocol.validation_size, or add earlier traffic."
            )
        return [train, validation, calibration]
