import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from idsbench.kernels.neighbours import nearest_rows
from idsbench.search.knn_scorer import knn_costs
from idsbench.search.tensor_scorer import TensorScorer
from idsbench.support.rows import Rows


def reference_error(fit, score, mask, k):
    distances = np.zeros((len(score), len(fit)), np.float32)
    for column in np.flatnonzero(mask):
        distances += np.square(score.x[:, column, None] - fit.x[:, column])
    voters = distances <= np.sort(distances, axis=1)[:, [min(k, len(fit)) - 1]]
    return np.mean((voters @ np.eye(fit.y.max() + 1)[fit.y]).argmax(axis=1) != score.y)


def problem(seed, rows, levels, classes=3, inputs=7):
    rng = np.random.default_rng(seed)
    x = (rng.integers(levels, size=(rows + 150, inputs)) / 8).astype(np.float32)
    y = np.where(
        rng.random(len(x)) < 0.15,
        rng.integers(classes, size=len(x)),
        (x[:, 0] * 8 * classes // levels).astype(int),
    )
    masks = [*((rng.random((3, inputs)) < 0.5) | np.eye(3, inputs, dtype=bool)), np.ones(inputs, bool)]
    return Rows(x[:rows], y[:rows]), Rows(x[rows:], y[rows:]), masks


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.integers(0, 999),
    st.sampled_from([1, 4, 40, 900, 4000]),
    st.sampled_from([1, 2, 5, 10**6]),
    st.integers(1, 9),
    st.integers(2, 40),
)
def test_equals_the_plain_reference_in_any_row_order(seed, rows, levels, k, classes):
    fit, score, masks = problem(seed, rows, levels, classes)
    expected = [reference_error(fit, score, mask, k) for mask in masks]
    assert knn_costs(fit, score, masks, k) == expected
    assert knn_costs(fit.take(np.random.default_rng(0).permutation(rows)), score, masks, k) == expected


def test_equals_scikit_learn_where_nothing_ties():
    fit, score, masks = problem(0, 30_000, 10**6)
    model = KNeighborsClassifier().fit(fit.x, fit.y)
    assert knn_costs(fit, score, masks[-1:]) == [np.mean(model.predict(score.x) != score.y)]
    expected = NearestNeighbors(n_neighbors=4).fit(fit.x).kneighbors(score.x, return_distance=False)
    assert np.array_equal(nearest_rows(fit.x, score.x, 4)[0], expected)


@pytest.mark.parametrize("levels", [2, 30])
def test_the_tensor_scorer_equals_the_reference(levels):
    fit, score, masks = problem(1, 800, levels)
    assert TensorScorer(fit, score, 5, "cpu")(masks) == [
        reference_error(fit, score, mask, 5) for mask in masks
    ]
