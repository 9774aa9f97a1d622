"""What searches minimise, the check that a subset keeps every class, and the embedded controls."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier
from support import cli, run, settings

from idsbench.data import demo
from idsbench.models.knn import KNN
from idsbench.search.knn_scorer import knn_costs
from idsbench.search.tensor_scorer import TensorScorer
from idsbench.search.trials import trial
from idsbench.support.rows import Rows

ORACLES = {
    "error": metrics.zero_one_loss,
    "macro_f1": lambda true, found: 1 - metrics.f1_score(true, found, average="macro"),
    "balanced_accuracy": lambda true, found: 1 - metrics.balanced_accuracy_score(true, found),
    "mcc": lambda true, found: 1 - metrics.matthews_corrcoef(true, found),
}
BY_ERROR = [
    "selector=hho_efdm",
    "selector.objective=error",
    "selector.ranked_start=false",
    "selector.size_weight=0.3",
    "budget=standard",
]


@pytest.mark.parametrize("objective", [*ORACLES, "brier"])
def test_every_scorer_equals_scikit_learn(objective):
    rng = np.random.default_rng(0)
    x = rng.random((700, 3), np.float32)
    rows = Rows(x, np.digitize(x[:, 0] + rng.normal(0, 0.1, 700), [0.6, 0.9]))
    fit, score = rows.take(np.arange(500)), rows.take(rng.integers(500, 700, 300))
    oracle = KNeighborsClassifier().fit(fit.x, fit.y)
    if objective == "brier":
        expected = metrics.brier_score_loss(score.y, oracle.predict_proba(score.x))
    else:
        expected = ORACLES[objective](score.y, oracle.predict(score.x))
    masks = [np.ones(3, bool)]
    found = knn_costs(fit, score, masks, 5, objective) + TensorScorer(fit, score, 5, "cpu", objective)(masks)
    assert [*found, trial(KNN(), {}, fit, score, None, {}, objective)] == pytest.approx([expected] * 3)


def test_a_lost_class_gets_its_feature_back_unless_the_check_is_off():
    unchecked = run("unchecked", *BY_ERROR, "model=knn", "selector.keep_classes=false")
    checked = run("checked", *BY_ERROR, "model=knn")
    at = checked["dataset"]["classes"].index("exfiltration")
    assert (
        unchecked["per_class"]["test"][at]["recall"] < 0.2 < 0.7 < checked["per_class"]["test"][at]["recall"]
    )
    (added,) = set(checked["features"]["selected"]) - set(unchecked["features"]["selected"])
    assert added in ("bytes_out", "kilobytes_out") and checked["search"]["select"]["lost_classes"] == []


def test_the_cap_wins_and_the_lost_class_is_named():
    printed = cli("run", *BY_ERROR, "model=knn", "selector.max_features=4", "figures=false")
    assert "LOST: all features detect 'exfiltration'," in printed and "4 of 17" in printed


@pytest.mark.parametrize("name", ["tree_gain", "rfe"])
def test_the_controls_find_the_informative_columns(name):
    chosen = run("run", f"selector={name}", "selector.max_features=7", "budget=standard", "model=knn")
    selected = chosen["features"]["selected"]
    assert len(selected) <= 7 and {demo.REDUNDANT.get(each, each) for each in selected} >= set(
        demo.INFORMATIVE
    )


@pytest.mark.parametrize("experiment", ["mm_wmvedl", "imvo_dlids", "dto_woa", "eodrnn_id"])
def test_the_papers_keep_their_own_costs(experiment):
    chosen = settings(f"experiment={experiment}", "tuner=mvo")
    assert (chosen.selector.objective, chosen.selector.keep_classes) == ("error", False)
    assert not (chosen.selector.ranked_start or chosen.model.offsets or chosen.model.bins)
    assert chosen.tuner.objective == ("brier" if experiment == "dto_woa" else "error")
