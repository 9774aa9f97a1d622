"""A fold's rows as model inputs: the `normalize` stage."""

from dataclasses import dataclass, replace

import numpy as np

from idsbench.data.dataset import Dataset
from idsbench.data.duplicates import also_in, row_ids
from idsbench.data.identifiers import gives_label_away
from idsbench.data.names import is_named
from idsbench.data.split import Fold, hold_out
from idsbench.errors import UserError, listed
from idsbench.preprocessing.encoder import Encoder, fit_encoder
from idsbench.preprocessing.window import Window, per_input, places
from idsbench.rows import Rows, joined
from idsbench.settings import Settings

MOST_CELLS = 2**31


@dataclass(frozen=True)
class Inputs:
    encoder: Encoder
    window: Window | None
    # Train, validation, calibration and test. Labels are positions in the dataset's classes.
    parts: dict[str, Rows]
    positions: dict[str, np.ndarray]  # In the dataset; -1 for a row that a balancer made.
    disguised_labels: list[str]
    test_rows_in_training: int

    @property
    def owners(self) -> np.ndarray:
        return per_input(self.encoder.owners, self.window)

    @property
    def categorical(self) -> np.ndarray:
        return per_input(self.encoder.categorical, self.window)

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


def _balanced_then_split(inputs: Inputs, settings: Settings) -> Inputs:
    """The DTO-WOA paper's order. Rows made from test rows end up in training, and the reverse."""
    assert settings.balancer
    protocol, rng = settings.protocol, np.random.default_rng(settings.seed)
    pool, origins = settings.balancer.resample(joined(*inputs.parts.values()), inputs.categorical)
    positions = np.where(origins < 0, -1, np.concatenate(list(inputs.positions.values()))[origins])
    train = units = np.arange(len(pool))
    parts = {"calibration": train[:0]}
    shares = {"test": protocol.test_size, "validation": protocol.validation_size}
    if settings.calibrates:
        shares["calibration"] = protocol.calibration_size
    for name, share in shares.items():
        train, parts[name] = hold_out(train, units, pool.y, share, rng)
    parts["train"] = train
    overlap = also_in(parts["test"], np.setdiff1d(units, parts["test"]), row_ids(pool.x.T))
    return replace(
        inputs,
        parts={name: pool.take(rows) for name, rows in parts.items()},
        positions={name: positions[rows] for name, rows in parts.items()},
        test_rows_in_training=int(overlap.sum()),
    )


def normalize(dataset: Dataset, fold: Fold, settings: Settings) -> Inputs:
    preprocessing, attack = settings.preprocessing, dataset.y[fold.train] > 0
    disguised = [
        name
        for name, column in dataset.columns.items()
        if not is_named(name, dataset.description.keep) and gives_label_away(column, fold.train, attack)
    ]
    columns = {name: column for name, column in dataset.columns.items() if name not in disguised}
    if not columns:
        raise UserError(f"The only features, {listed(disguised)}, give the label away. See dataset.keep.")
    encoder = fit_encoder(columns, fold.train, attack, preprocessing)
    positions = {name: getattr(fold, name) for name in ("train", "validation", "calibration", "test")}
    window = Window(preprocessing.window, preprocessing.window_as) if preprocessing.window else None
    if sum(map(len, positions.values())) * len(per_input(encoder.owners, window)) > MOST_CELLS:
        raise UserError(
            f"The model's inputs would exceed {MOST_CELLS:,} numbers. Set dataset.rows, or narrow them."
        )
    if window:
        if dataset.groups is None and not settings.protocol.leaks:
            raise UserError(
                "preprocessing.window needs dataset.group: split row by row, test rows would lie inside the "
                "windows of training rows."
            )
        positions["train"], positions["validation"] = _past_warm_up(
            dataset, window, fold.train, fold.validation
        )
        every_row = encoder.transform(columns, np.arange(len(dataset)))
        x = {name: window.expand(every_row, dataset.series, rows) for name, rows in positions.items()}
    else:
        x = {name: encoder.transform(columns, rows) for name, rows in positions.items()}
    if not np.ptp(x["train"], axis=0).any():
        raise UserError("Every feature is constant in the training rows, so there is nothing to learn from.")
    parts = {name: Rows(x[name], dataset.y[rows]) for name, rows in positions.items()}
    inputs = Inputs(encoder, window, parts, positions, disguised, fold.test_rows_in_training)
    return _balanced_then_split(inputs, settings) if settings.balances_first else inputs
