"""Which rows of a target's pool get labels: `protocol.local_rows`."""

from dataclasses import replace

import numpy as np

from idsbench.data.dataset import Dataset
from idsbench.pipeline.settings import Settings
from idsbench.preprocessing.encoder import fit_encoder
from idsbench.preprocessing.settings import Preprocessing
from idsbench.protocols.pool import Pool
from idsbench.protocols.split import Fold, Split
from idsbench.protocols.transfer import Transfer
from idsbench.search.active import actively_chosen

MOST_CANDIDATES = 30_000


def _with_local_rows(dataset: Dataset, fold: Fold, settings: Settings) -> Fold:
    """Every method gets the same rows, so that methods can be compared."""
    protocol = settings.protocol
    if (
        not (isinstance(protocol, Transfer) and protocol.local_rows and dataset.target)
        or dataset.target.is_source
    ):
        return fold
    count = protocol.local_rows
    shuffled = np.random.default_rng([settings.seed, 3]).permutation(fold.pool)
    local = shuffled[:count]
    if protocol.local_choice == "active" and count < len(shuffled):
        candidates = shuffled[: max(MOST_CANDIDATES, 2 * count)]
        columns = dataset.columns.typed_on(np.sort(candidates)).take(candidates)
        rows = np.arange(len(candidates))
        x = fit_encoder(columns, rows, np.zeros_like(rows), Preprocessing(name="quantile")).transform(columns)
        local = candidates[actively_chosen(x, lambda rows: dataset.y[candidates[rows]], count, settings.seed)]
    return replace(fold, train=np.union1d(fold.train, local), local=np.sort(local))


def split_with_local_rows(dataset: Dataset, settings: Settings) -> Split:
    split = settings.protocol.split(dataset, *settings.splitting)
    return replace(split, folds=[_with_local_rows(dataset, fold, settings) for fold in split.folds])


def local_rows_alone(dataset: Dataset, fold: Fold, settings: Settings) -> Fold:
    """The same test, with nothing of the source. The local rows are divided as any others are."""
    nothing, units = fold.local[:0], np.arange(len(dataset))
    pool = Pool(dataset, fold.local, nothing, dataset.y, units, np.random.default_rng(settings.seed))
    train, validation, calibration = settings.protocol.inner_split(pool, fold.local, settings.calibrates)
    return replace(
        fold,
        train=train,
        validation=validation,
        calibration=calibration,
        frequent=nothing,
        frequent_shares=np.zeros(0),
        local=nothing,
        stands_for=np.zeros(0),
    )
