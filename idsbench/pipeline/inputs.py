"""A fold's rows as model inputs: the `normalize` stage."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import also_in, first_of_a_kind, row_ids
from idsbench.data.leaks import ColumnLeaks
from idsbench.data.near_duplicates import NearDuplicates, near_duplicates
from idsbench.data.repeats import with_copies
from idsbench.pipeline.encoding import Encode, encoding
from idsbench.pipeline.settings import Settings
from idsbench.pipeline.stress import evading, flipped
from idsbench.preprocessing.encoder import Encoder, fit_encoder
from idsbench.preprocessing.window import Window, per_input, places
from idsbench.protocols.pool import Pool
from idsbench.protocols.split import PARTS, Fold
from idsbench.readers.columns import Columns
from idsbench.support.errors import UserError, listed
from idsbench.support.rows import Rows, joined

MOST_CELLS = 2**31
LOCAL_WEIGHT = 0.25  # Of a target's rows together, beside the source's together.


def _fitted(flows: np.ndarray, y: np.ndarray, local: np.ndarray) -> np.ndarray:
    """Positions of the training rows, with their copies. A target's few rows would else be drowned."""
    rows = with_copies(flows, y)
    more = int(LOCAL_WEIGHT * (len(y) - len(local)) / len(local)) - 1 if len(local) else 0
    return np.r_[rows, np.repeat(local, max(more, 0))]


@dataclass(frozen=True)
class Inputs:
    encoder: Encoder
    window: Window | None
    # Train, validation and calibration. Labels are positions in the dataset's classes.
    parts: dict[str, Rows]
    test_y: np.ndarray
    encode_test: Encode  # Of positions among the test rows, which may be too many to hold.
    positions: dict[str, np.ndarray]  # In the dataset; -1 for a row that a balancer made.
    flows: dict[str, np.ndarray]  # How many flows each row stands for.
    frequent: np.ndarray  # Positions among the training rows of those that were too frequent to be split.
    local: np.ndarray  # The same, of a target's rows.
    test_repeats: np.ndarray  # A mask of the test rows that equal an earlier one.
    leaks: ColumnLeaks
    near_duplicates: NearDuplicates
    test_rows_in_training: int

    @property
    def owners(self) -> np.ndarray:
        return per_input(self.encoder.owners, self.window)

    @property
    def categorical(self) -> np.ndarray:
        return per_input(self.encoder.categorical, self.window)

    @property
    def names(self) -> list[str]:
        """Of the inputs: `service=dns` for a one-hot one, and `bytes[2]` for a window's third."""
        names = [
            feature.name if feature.scale else f"{feature.name}={'(other)' if category is None else category}"
            for feature in self.encoder.features
            for category in (feature.categories or [None])[: feature.width]
        ]
        return (
            [f"{name}[{copy}]" for copy in range(self.window.copies) for name in names]
            if self.window
            else names
        )

    def all_parts(self) -> dict[str, Rows]:
        """With the test rows, all in memory."""
        test = self.encode_test(self.encoder, np.arange(len(self.test_y)))
        return self.parts | {"test": Rows(test, self.test_y.astype(int))}

    def for_fitting(self) -> tuple[Rows, Rows]:
        """Training and validation rows, with copies of those that stand for several flows.

        Frequent rows also join the validation rows, so that no search or early stop gives one up.
        """
        train, flows = self.parts["train"], self.flows["train"]
        validation = joined(self.parts["validation"], train.take(self.frequent))
        validation = validation.take(
            with_copies(np.r_[self.flows["validation"], flows[self.frequent]], validation.y)
        )
        if len(self.local):
            validation = joined(validation, train.take(self.local))
        if flows.max() > 1 or len(self.local):
            train = train.take(_fitted(flows, train.y, self.local))
        return train, validation

    def only(self, features: np.ndarray) -> "Inputs":
        parts = {name: rows.inputs(features[self.owners]) for name, rows in self.parts.items()}
        return replace(self, encoder=self.encoder.only(features), parts=parts)


def _past_warm_up(dataset: Dataset, window: Window, *parts: np.ndarray) -> list[np.ndarray]:
    """A window that is not yet full shows how early its row is, so no model learns from such rows."""
    full = places(dataset.series) >= window.length - 1
    kept = [rows[full[rows]] for rows in parts]
    for before, after in zip(parts, kept, strict=True):
        if len(np.unique(dataset.y[after] > 0)) < len(np.unique(dataset.y[before] > 0)):
            raise UserError(f"preprocessing.window={window.length} is too long: few rows have such a past.")
    return kept


def _balanced_then_split(dataset: Dataset, inputs: Inputs, settings: Settings) -> Inputs:
    """The DTO-WOA paper's order. Rows made from test rows end up in training, and the reverse."""
    assert settings.balancer
    protocol, rng = settings.protocol, np.random.default_rng(settings.seed)
    pool, origins = settings.balancer.resample(joined(*inputs.all_parts().values()), inputs.categorical)
    positions = np.where(origins < 0, -1, np.concatenate(list(inputs.positions.values()))[origins])
    units = np.arange(len(pool))
    everything = Pool(dataset, units, units[:0], pool.y, units, rng)
    known, test = everything.hold_out(units, protocol.test_size)
    parts = dict(
        zip(PARTS, [*protocol.inner_split(everything, known, settings.calibrates), test], strict=True)
    )
    ids = row_ids(pool.x.T)
    overlap = also_in(test, np.setdiff1d(units, test), ids)

    def encode_test(encoder: Encoder, rows: np.ndarray) -> np.ndarray:
        return pool.take(test[rows]).inputs(np.isin(inputs.encoder.names, encoder.names)[inputs.owners]).x

    return replace(
        inputs,
        parts={name: pool.take(parts[name]) for name in inputs.parts},
        test_y=pool.y[test],
        encode_test=encode_test,
        positions={name: positions[rows] for name, rows in parts.items()},
        flows={name: np.ones(len(rows), np.int32) for name, rows in parts.items()},
        test_repeats=~first_of_a_kind(test, ids, pool.y),
        test_rows_in_training=int(overlap.sum()),
    )


def stressed(dataset: Dataset, fold: Fold, settings: Settings) -> Dataset:
    return evading(dataset, fold.test, settings.stress) if settings.stress.evades else dataset


def _check_window(dataset: Dataset, settings: Settings) -> None:
    if dataset.groups is None and not settings.protocol.leaks:
        raise UserError(
            "preprocessing.window needs dataset.group: split row by row, test rows would lie inside the "
            "windows of training rows."
        )
    if dataset.times and (pd.Series(dataset.times.values).groupby(dataset.series).diff() < 0).any():
        raise UserError("Here a window needs each group's rows in order of time, or it would see the future.")


def _fitted_encoder(
    dataset: Dataset, columns: Columns, fold: Fold, y: np.ndarray, settings: Settings
) -> tuple[Encoder, ColumnLeaks]:
    """Leaks are judged on the true labels: flipped ones would hide a column that gives those away."""
    taken = columns.take(fold.train)
    leaks = dataset.leaks(taken, fold.train)
    taken = {name: column for name, column in taken.items() if name not in leaks.disguised}
    if not taken:
        raise UserError(
            f"The only features, {listed(leaks.disguised)}, give the label away. See dataset.keep."
        )
    labels = y[fold.train].astype(int)
    rows = _fitted(fold.flows[fold.train], labels, np.searchsorted(fold.train, fold.local))
    return fit_encoder(taken, rows, labels[rows], settings.preprocessing, settings.seed), leaks


def normalize(dataset: Dataset, fold: Fold, settings: Settings) -> Inputs:
    preprocessing, columns = settings.preprocessing, dataset.columns.typed_on(fold.train)
    y = flipped(dataset.y, fold.train, fold.validation, settings.stress.flipped_labels, settings.seed)
    encoder, leaks = _fitted_encoder(dataset, columns, fold, y, settings)
    positions = {name: getattr(fold, name) for name in PARTS}
    window = Window(preprocessing.window, preprocessing.window_as) if preprocessing.window else None
    known = PARTS[:-1]
    if sum(len(positions[name]) for name in known) * len(per_input(encoder.owners, window)) > MOST_CELLS:
        raise UserError(
            f"The model's inputs would exceed {MOST_CELLS:,} numbers. Lower protocol.sample_rows, or narrow "
            "them."
        )
    if window:
        _check_window(dataset, settings)
        positions["train"], positions["validation"] = _past_warm_up(
            dataset, window, fold.train, fold.validation
        )
    encode = encoding(columns, encoder, window, dataset.series)
    parts = {name: Rows(encode(encoder, positions[name]), y[positions[name]].astype(int)) for name in known}
    if not np.ptp(parts["train"].x, axis=0).any():
        raise UserError("Every feature is constant in the training rows, so there is nothing to learn from.")
    inputs = Inputs(
        encoder=encoder,
        window=window,
        parts=parts,
        test_y=y[fold.test],
        encode_test=lambda encoder, rows: encode(encoder, fold.test[rows]),
        positions=positions,
        flows={name: fold.flows[rows] for name, rows in positions.items()},
        frequent=np.searchsorted(positions["train"], fold.frequent),
        local=np.searchsorted(fold.train, fold.local),
        test_repeats=fold.test_repeats,
        leaks=leaks,
        near_duplicates=near_duplicates(columns.only(encoder.names), dataset.y, fold.train, fold.test),
        test_rows_in_training=fold.test_rows_in_training,
    )
    return _balanced_then_split(dataset, inputs, settings) if settings.balances_first else inputs
