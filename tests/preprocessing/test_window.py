import numpy as np
import pandas as pd
import pytest
from support import flows, load_dataset, settings

from idsbench.pipeline.inputs import normalize
from idsbench.preprocessing.window import Window
from idsbench.protocols.split import split_rows
from idsbench.support.errors import UserError

RNG = np.random.default_rng(0)
X, SERIES = RNG.random((300, 2), np.float32), RNG.integers(3, size=300)


def test_statistics_equal_pandas_rolling():
    found = Window(32, "statistics").expand(X, SERIES, np.arange(300))
    rolling = {span: pd.DataFrame(X).groupby(SERIES).rolling(span, min_periods=1) for span in (2, 8, 32)}
    means = {span: view.mean().droplevel(0).sort_index() for span, view in rolling.items()}
    expected = [X]
    for span, view in rolling.items():
        expected += [means[span], view.std(ddof=0).droplevel(0).sort_index(), means[span] - means[32]]
    np.testing.assert_allclose(found, np.hstack(expected[:-1]), atol=1e-6)


def test_a_sequence_is_the_series_own_past_oldest_first():
    own = np.flatnonzero(SERIES == 1)
    found = Window(4, "sequence").expand(X, SERIES, own[[1, 9]])
    assert np.array_equal(found, X[own[[[0, 0, 0, 1], [6, 7, 8, 9]]]].reshape(2, -1))


def inputs_of(*overrides):
    chosen = settings("dataset=file", "dataset.path=flows.csv", "preprocessing.window=10", *overrides)
    dataset = load_dataset(chosen.dataset)
    return normalize(dataset, split_rows(dataset, chosen.protocol, 0).folds[0], chosen)


def test_windows_are_built_before_sampling_and_warm_up_rows_never_train():
    flows(1000).assign(site=np.arange(1000) // 100).to_csv("flows.csv", index=False)
    inputs = inputs_of(
        "dataset.group=site", "dataset.rows=300", "preprocessing=none", "preprocessing.window_as=sequence"
    )
    rows, steps = (
        inputs.positions["train"],
        inputs.parts["train"].x.reshape(-1, 10, len(inputs.encoder.names)),
    )
    assert (rows % 100).min() >= 9
    np.testing.assert_allclose(
        steps[:, 0, inputs.encoder.names.index("jitter")], flows(1000)["jitter"][rows - 9]
    )


def test_a_window_without_groups_would_leak_and_is_refused():
    flows().to_csv("flows.csv", index=False)
    with pytest.raises(UserError, match=r"needs dataset\.group"):
        inputs_of()
