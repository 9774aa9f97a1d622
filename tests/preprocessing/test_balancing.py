import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors
from support import settings

from idsbench.preprocessing.lsh_smote import LSHSmote
from idsbench.support.rows import Rows


def skewed():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2, 3, 4], [300, 40, 3, 1, 6])
    x = np.c_[rng.random((len(y), 3)) + 10 * y[:, None], rng.integers(4, size=len(y))].astype(np.float32)
    x[y == 4] = x[-1]
    return Rows(x, y)


@pytest.mark.parametrize(("name", "size"), [("smote", 300), ("lsh_smote", 300), ("undersample", 1)])
def test_classes_become_equal_with_whole_categories(name, size):
    rows = skewed()
    balanced, origins = settings(f"balancer={name}").balancer.resample(rows, np.arange(4) == 3)
    assert np.bincount(balanced.y).tolist() == [size] * 5
    assert set(balanced.x[:, 3]) <= {0, 1, 2, 3} and (balanced.x[:, 0] // 10 == balanced.y).all()
    assert np.array_equal(balanced.x[origins >= 0], rows.x[origins[origins >= 0]])


@pytest.mark.parametrize("name", ["smote", "lsh_smote"])
def test_new_rows_lie_between_a_row_and_a_near_neighbour(name):
    rows = skewed()
    x, y = settings(f"balancer={name}").balancer.fit_resample(rows.x[:340, :3], rows.y[:340])
    real, made = x[300:340].astype(float), x[340:, None, None].astype(float)
    ends = real[NearestNeighbors(n_neighbors=10).fit(real).kneighbors(return_distance=False)]
    first, second, whole = (
        np.linalg.norm(gap, axis=-1) for gap in (made - real[:, None], made - ends, ends - real[:, None])
    )
    assert (y[340:] == 1).all() and ((first + second - whole).min(axis=(1, 2)) < 1e-4).all()
    assert len(np.unique(made, axis=0)) > 250


@pytest.mark.parametrize("rows", [2, 7, 3000])
def test_hashing_finds_nearly_all_true_neighbours(rows):
    rng = np.random.default_rng(0)
    x = (rng.normal(size=(rows, 4)) @ rng.normal(size=(4, 20))).astype(np.float32)
    found = LSHSmote().nearest(x, rng)
    true = NearestNeighbors(n_neighbors=found.shape[1]).fit(x).kneighbors(return_distance=False)
    assert (found[:, :, None] == true[:, None]).any(axis=1).mean() >= 0.9
    assert all(len({row, *mates}) == 1 + len(mates) for row, mates in enumerate(found))
