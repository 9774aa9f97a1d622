import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as oracle
from support import run

from idsbench.evaluation.intervals import intervals
from idsbench.evaluation.metrics import all_metrics, overall
from idsbench.evaluation.operating import FALSE_ALARM_RATES, detection_curve

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def expected_metrics(true, predicted, probabilities):
    classes = range(probabilities.shape[1])
    precision, recall, f1, _ = oracle.precision_recall_fscore_support(
        true, predicted, average="macro", zero_division=0
    )
    scored = [at for at in classes[len(classes) == 2 :] if (true == at).any()]
    return {
        "accuracy": oracle.accuracy_score(true, predicted),
        "mean_ovr_accuracy": oracle.multilabel_confusion_matrix(true, predicted)
        .trace(axis1=1, axis2=2)
        .mean()
        / len(true),
        "balanced_accuracy": oracle.balanced_accuracy_score(true, predicted),
        "macro_precision": precision,
        "macro_recall": recall,
        "macro_f1": f1,
        "mcc": oracle.matthews_corrcoef(true, predicted),
        "auc": np.mean([oracle.roc_auc_score(true == at, probabilities[:, at]) for at in scored]),
        "brier": oracle.brier_score_loss(true, probabilities, labels=list(classes)),
        "detection_rate": oracle.recall_score(true > 0, predicted > 0),
        "false_alarm_rate": 1 - oracle.recall_score(true == 0, predicted == 0),
    }


@pytest.mark.parametrize("seed", range(20))
def test_equal_scikit_learn_with_ties_and_absent_classes(seed):
    rng = np.random.default_rng(seed)
    classes = 2 + seed % 5
    true, predicted = (
        np.r_[0, 1, rng.integers(classes, size=seed)],
        rng.integers(max(1, classes - seed % 2), size=seed + 2),
    )
    probabilities = rng.multinomial(4, np.ones(classes) / classes, len(true)) / 4
    assert all_metrics(true, predicted, probabilities) == pytest.approx(
        expected_metrics(true, predicted, probabilities)
    )


@pytest.mark.parametrize(
    "overrides", [["dataset.task=binary", "false_alarm_budget=0.02"], ["protocol=kfold"]]
)
def test_a_runs_metrics_derive_from_its_saved_predictions(overrides):
    result = run("run", "model=knn", "dataset.rows=3000", *overrides)
    saved, classes = pd.read_parquet("run/predictions.parquet"), result["dataset"]["classes"]
    true, predicted = (saved[column].map(classes.index).to_numpy() for column in ("true", "predicted"))
    expected = expected_metrics(true, predicted, saved[[f"p_{name}" for name in classes]].to_numpy())
    assert result["metrics"]["test"] == pytest.approx(expected)
    assert result["confusion"]["test"] == oracle.confusion_matrix(true, predicted).tolist()
    recalls = [found["recall"] for found in result["per_class"]["test"]]
    assert recalls == pytest.approx(oracle.recall_score(true, predicted, average=None))


def test_a_metric_without_rows_is_null():
    found = all_metrics(np.zeros(3, int), np.zeros(3, int), np.tile([0.9, 0.1], (3, 1)))
    assert found["auc"] is None and found["detection_rate"] is None and found["false_alarm_rate"] == 0


@pytest.mark.parametrize("missed", [0, 7, 40])
def test_the_interval_of_a_rate_is_clopper_and_pearsons(missed):
    found = intervals(np.array([[500, 0], [missed, 40 - missed]]))["detection_rate"]
    assert found == pytest.approx(stats.binomtest(40 - missed, 40).proportion_ci())


@pytest.mark.parametrize(
    ("sizes", "recalls"),
    [
        ([1500, 500, 1], [0.998, 0.99, 0.6]),
        ([1500, 2, 1, 3], [0.995, 0.9, 0.1, 0.5]),
        ([400, 20], [0.999, 0.97]),
        ([300] * 5, [0.9] * 5),
    ],
)
def test_intervals_cover_the_truth_even_with_a_class_of_one_row(sizes, recalls):
    rng, recalls = np.random.default_rng(0), np.array(recalls)[:, None]
    chances = np.where(np.eye(len(sizes)), recalls, (1 - recalls) / (len(sizes) - 1))
    truth = overall(np.array(sizes)[:, None] * chances)
    found = [intervals(rng.multinomial(sizes, chances)) for _ in range(150)]
    for name, value in truth.items():
        assert np.mean([ends[name][0] <= value <= ends[name][1] for ends in found]) >= 0.92, name
    if min(sizes) > 100:  # With rows to spare, they are no wider than they need be.
        width = np.mean([np.ptp(ends["macro_f1"]) for ends in found])
        assert width == pytest.approx(2 * 1.96 * (0.9 * 0.1 / 1500) ** 0.5, rel=0.15)


def test_the_detection_curve_lies_on_the_roc_curve():
    rng = np.random.default_rng(0)
    attack = rng.random(3000) < 0.4
    scores = (rng.normal(size=3000) + attack).round(1)
    false, true, _ = oracle.roc_curve(attack, scores, drop_intermediate=False)
    assert detection_curve(scores, attack) == pytest.approx(
        [true[false <= rate].max() if rate * (~attack).sum() >= 1 else None for rate in FALSE_ALARM_RATES]
    )
