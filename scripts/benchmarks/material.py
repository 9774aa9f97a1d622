"""The rows that the benchmarks work on."""

from idsbench.config.assembling import assemble
from idsbench.config.composing import Composer
from idsbench.pipeline.inputs import normalize
from idsbench.pipeline.settings import Settings
from idsbench.protocols.split import split_rows
from idsbench.support.rows import Rows, joined

COMPOSER = Composer()
# For benchmarks that judge a search by its error rate.
BY_ERROR = [
    "selector.objective=error",
    "selector.keep_classes=false",
    "selector.ranked_start=false",
    "tuner.objective=error",
]


def settings(*overrides: str) -> Settings:
    return assemble(COMPOSER.config(list(overrides)))


def split_of(*overrides: str) -> dict[str, Rows]:
    """Encoded parts of the training file, by default with duplicates kept, as the peers keep them."""
    chosen = settings("protocol=paper", *overrides)
    dataset = chosen.protocol.load(chosen.dataset)
    return normalize(dataset, split_rows(dataset, chosen.protocol, chosen.seed).folds[0], chosen).all_parts()


def pooled(*overrides: str) -> Rows:
    return joined(*split_of(*overrides).values())
