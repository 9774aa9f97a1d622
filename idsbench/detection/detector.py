"""Everything that a run fitted, ready to score new traffic."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from idsbench.data.description import DECIMAL_MARKS, Description
from idsbench.data.duplicates import firsts, row_ids
from idsbench.data.labels import may_be_label
from idsbench.detection.alarms import Alarms
from idsbench.detection.input_check import InputCheck
from idsbench.detection.past import Past
from idsbench.detection.profile import Profile
from idsbench.models.base import Classifier
from idsbench.models.prediction import Prediction
from idsbench.preprocessing.encoder import Encoder
from idsbench.preprocessing.window import Window, per_input
from idsbench.readers.blocks import REPEATS, Block
from idsbench.readers.cells import Column, as_numbers, filled
from idsbench.readers.extractors import FIELDS, different_extractors, letters_of
from idsbench.readers.finding import blocks_of, find_sources
from idsbench.readers.frame import frame_blocks
from idsbench.readers.names import column_key
from idsbench.readers.reading import Reading
from idsbench.support.errors import TrafficWarning, UserError, listed

SCORED_CELLS = 2**24


def prediction_frame(rows: np.ndarray, prediction: Prediction, classes: list[str]) -> pd.DataFrame:
    shares = {f"p_{name}": column for name, column in zip(classes, prediction.probabilities.T, strict=True)}
    novelty = {} if prediction.novelty is None else {"novelty": prediction.novelty}
    predicted = pd.Series(classes, dtype="str").array.take(prediction.decisions)
    return pd.DataFrame({"row": rows, "predicted": predicted, **shares, **novelty})


def traffic_blocks(traffic: pd.DataFrame | str | Path, reading: Reading) -> Iterator[Block]:
    if isinstance(traffic, pd.DataFrame):
        return frame_blocks(traffic, reading)
    return blocks_of(find_sources(traffic), reading)


@dataclass(frozen=True)
class EncodedBlock:
    """Consecutive rows of the input."""

    rows: np.ndarray
    block: Block
    columns: dict[str, Column]  # The features, as the detector reads them.
    x: np.ndarray
    bad_cells: dict[str, int]


@dataclass(frozen=True)
class PredictedBlock(EncodedBlock):
    prediction: Prediction


@dataclass(frozen=True)
class Detector:
    """All that a run fitted, from reading a file to raising an alarm. Call `predict`.

    Attributes:
        classes: The names of the classes, benign first.
        columns: What new traffic has to have.
        synthetic: Whether it was trained on synthetic data.
    """

    description: Description
    synthetic: bool
    classes: list[str]
    encoder: Encoder  # Of the selected features only.
    window: Window | None
    model: Classifier
    alarms: Alarms
    profile: Profile
    attack_labels: list[str] = field(default_factory=list)  # As the training rows had them.
    extractor: str = ""  # Of the training rows, if it is known.

    @property
    def owners(self) -> np.ndarray:
        """For each of the model's inputs, the position of its feature."""
        return per_input(self.encoder.owners, self.window)

    @property
    def columns(self) -> list[str]:
        """What a file has to have."""
        return list(dict.fromkeys(self.encoder.names + (self.description.group if self.window else [])))

    def classify(self, x: np.ndarray) -> Prediction:
        """Flows repeat, the more so on a few selected features, and equal rows need classifying only once."""
        ids = row_ids(x.T)
        distinct = firsts(ids)
        if len(distinct) > 0.95 * len(x):
            return self.alarms.classify(self.model, x)
        found = vars(self.alarms.classify(self.model, x[distinct]))
        return Prediction(**{name: values[ids] for name, values in found.items() if values is not None})

    def reading(
        self, decimal: str | None = None, context: bool = False, rename: Mapping[str, str] | None = None
    ) -> Reading:
        """`context` also reads what an alert quotes: time, addresses, ports and protocol."""
        description, features = self.description, set(map(column_key, self.encoder.names))
        features |= {REPEATS[key] for key in features & REPEATS.keys()}
        required = features | set(map(column_key, self.columns))

        def is_needed(name: str, role: str | None) -> bool:
            return (
                column_key(name) in required
                or may_be_label(description, name)
                or (context and role in FIELDS)
            )

        def is_text(name: str, role: str | None) -> bool:
            return column_key(name) not in features and is_needed(name, role)

        renames, is_basic = {**description.rename, **(rename or {})}, description.features == "basic"
        return Reading(is_text, is_needed, description.columns, DECIMAL_MARKS[decimal], renames, is_basic)

    def _check_columns(self, block: Block, reading: Reading) -> None:
        """JSON leaves out a key that has no value, so there one known column is enough."""
        missing = [name for name in self.columns if not block.has(column_key(name))]
        if missing and not (block.sparse and len(missing) < len(self.columns)):
            raise UserError(
                f"{block.source} lacks columns that the detector needs: {listed(missing, 100)}. If it has "
                "them under other names, give --rename OLD=NEW."
            )
        is_alias = any(letters_of(block.names.get(column_key(n), n)) != letters_of(n) for n in self.columns)
        if block.extractor != self.extractor and block.extractor and (self.extractor or is_alias):
            reading.remark(
                different_extractors(
                    f"in training, {self.extractor or 'another'}", f"here, {block.extractor}"
                )
            )

    def _features(self, block: Block, is_strict: bool) -> tuple[dict[str, Column], dict[str, int]]:
        """The block's features, and the count of words among numbers in each."""
        columns: dict[str, Column] = {}
        bad_cells = {}
        for feature in self.encoder.features:
            column = columns[feature.name] = feature.read(block.column(column_key(feature.name)))
            if feature.categories is None:
                columns[feature.name], bad_cells[feature.name] = as_numbers(column)
                if is_strict and bad_cells[feature.name] > max(3, block.rows / 2):
                    words = listed(column[filled(column) & np.isnan(columns[feature.name])][:3])
                    raise UserError(f"{block.source}: {feature.name!r} should hold numbers, not {words}.")
        return columns, bad_cells

    def encode_blocks(self, blocks: Iterable[Block], reading: Reading) -> Iterator[EncodedBlock]:
        """The model's inputs, in order. A window reaches back into earlier blocks of the same file."""
        done, source, most = 0, None, max(1, SCORED_CELLS // len(self.owners))
        for block in (part for whole in blocks for part in whole.cut(most)):
            if not (block.sparse and done):
                self._check_columns(block, reading)
            columns, bad_cells = self._features(block, is_strict=not (reading.bad_lines and done))
            x = self.encoder.transform(columns)
            if self.window:
                if block.source != source:
                    source, past = block.source, Past(self.window, x.shape[1])
                x, forgotten = past.expand(
                    x, [block.column(column_key(name)) for name in self.description.group]
                )
                reading.remark(
                    "The windows of <count> quiet groups were dropped, to bound memory.", forgotten
                )
            yield EncodedBlock(np.arange(done, done + block.rows), block, columns, x, bad_cells)
            done += block.rows

    def predict_blocks(self, blocks: Iterable[Block], reading: Reading) -> Iterator[PredictedBlock]:
        for encoded in self.encode_blocks(blocks, reading):
            yield PredictedBlock(**vars(encoded), prediction=self.classify(encoded.x))

    def predict(
        self, traffic: pd.DataFrame | str | Path, rename: Mapping[str, str] | None = None
    ) -> pd.DataFrame:
        """Score a data frame, or whatever `idsbench run` can read, and return a row for each row.

        The result has a data frame's own index, so it joins back. `rename` maps the traffic's names of
        columns to the detector's. Empty columns, unseen categories, drift and whatever was skipped each give
        a `TrafficWarning`.
        """
        reading, check = self.reading(rename=rename), InputCheck(self.encoder, self.profile)
        frames = []
        for part in self.predict_blocks(traffic_blocks(traffic, reading), reading):
            frames.append(prediction_frame(part.rows, part.prediction, self.classes))
            check.add(part.columns, part.x, part.bad_cells)
        if not frames:
            raise UserError("There are no rows to score.")
        for message in reading.remarks() + check.warnings():
            warnings.warn(message, TrafficWarning, stacklevel=2)
        scores = pd.concat(frames, ignore_index=True)
        return scores.set_axis(traffic.index) if isinstance(traffic, pd.DataFrame) else scores
