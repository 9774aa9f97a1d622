"""The ranked start, votes that leave a row out, and what a search records."""

import numpy as np
import pytest
from sklearn.metrics import f1_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from support import run

from idsbench.optimizers.hho import HHO
from idsbench.optimizers.random_search import RandomSearch
from idsbench.search.embedded import TreeGain
from idsbench.search.knn_scorer import knn_costs
from idsbench.search.selection import SubsetSearch
from idsbench.search.tensor_scorer import TensorScorer
from idsbench.support.rows import Rows, evened_sample


def rare_class(rows=6000, width=12):
    """Column 0 tells the two common classes apart, and column 5 alone reveals the 20 rows of a third."""
    x = np.random.default_rng(0).random((rows, width), np.float32)
    y = (x[:, 0] > 0.5).astype(int)
    x[:20, 5], y[:20] = x[:20, 5] + 1.5, 2
    return x, y


def test_a_vote_without_the_row_itself_equals_leave_one_out():
    rng = np.random.default_rng(0)
    x = rng.random((240, 3), np.float32)
    pool = Rows(x, np.digitize(x[:, 0] + rng.normal(0, 0.15, 240), [0.6, 0.95]))
    queries, weights, masks = np.arange(0, 240, 2), np.array([3.0, 1.5, 1.0]), [np.ones(3, bool)]
    decisions = cross_val_predict(KNeighborsClassifier(), x, pool.y, cv=LeaveOneOut())[queries]
    true = pool.y[queries]
    expected = 1 - f1_score(true, decisions, average="macro", sample_weight=weights[true])
    found = knn_costs(pool, pool.take(queries), masks, 5, "macro_f1", weights)
    found += TensorScorer(pool, pool.take(queries), 5, "cpu", "macro_f1", weights)(masks)
    assert found == pytest.approx([expected] * 2)


@pytest.mark.parametrize("seed", range(5))
def test_an_evened_sample_keeps_rare_classes_whole_and_its_weights_restore_the_counts(seed):
    counts = np.random.default_rng(seed).integers([5000, 500, 0, 1], [20_000, 3000, 1, 30])
    y = np.repeat(np.arange(4), counts)
    sample, weights = evened_sample(Rows(np.zeros((len(y), 1)), y), 1000, seed)
    assert 950 < len(sample) <= 1000 and (sample.y == 3).sum() == counts[3]
    np.testing.assert_allclose(np.bincount(sample.y) * weights, counts)


def test_every_optimiser_gets_the_start_of_tree_gain_and_keeps_a_rare_class():
    x, y = rare_class()
    start = TreeGain().fit(x, y).get_support(indices=True).tolist()
    assert len(start) == 4
    for optimizer in (HHO(), RandomSearch()):
        search = SubsetSearch(optimizer=optimizer, evaluations=60, keep_classes=False).fit(x, y)
        assert search.summary_["start_features"] == start and len(search.summary_["convergence"]) == 60
        assert {0, 5} <= set(search.get_support(indices=True)) and search.get_support().sum() <= 4


def test_more_than_a_third_is_kept_where_the_classes_need_it():
    x = np.random.default_rng(0).random((4000, 6), np.float32)
    assert SubsetSearch(evaluations=40).fit(x, x[:, :4].sum(axis=1) > 2).get_support()[:4].all()


def test_the_best_subset_of_each_size_is_recorded_with_its_own_loss():
    fit, score = Rows(*rare_class(900, 8)).split(0.3, 0)
    search = SubsetSearch(optimizer=RandomSearch(), evaluations=2000, ranked_start=False, keep_classes=False)
    by_size = search.select(fit, score, np.arange(8), np.zeros(8, bool))[1]["by_size"]
    every = np.unpackbits(np.arange(1, 256, dtype=np.uint8)[:, None], axis=1).astype(bool)
    losses = np.array(knn_costs(fit, score, every, objective="macro_f1"))
    assert [len(each["features"]) for each in by_size] == list(range(1, 9))
    assert [each["loss"] for each in by_size] == [losses[every.sum(axis=1) == n].min() for n in range(1, 9)]


def test_the_report_shows_what_the_search_added_and_what_the_detector_relies_on(tmp_path):
    result = run(tmp_path / "run", "selector=hho_efdm", "model=lightgbm", "figures=true")
    page = (tmp_path / "run/report.html").read_text()
    assert "What the search added" in page and "Permutation importance" in page
    assert (tmp_path / "run/figures/sizes.png").exists() and (tmp_path / "run/importance.csv").exists()
    at = result["dataset"]["classes"].index("exfiltration")
    needed = max(result["importance"], key=lambda found: found["by_class"][at])
    assert needed["feature"] in ("bytes_out", "kilobytes_out") and needed["by_class"][at] > 0.5
