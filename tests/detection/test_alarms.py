import numpy as np
import pytest
from support import blobs

from idsbench.detection.alarms import allowance, calibrate, threshold_for, ways_to_count
from idsbench.detection.novelty import fit_novelty
from idsbench.models.base import Classifier
from idsbench.support.errors import UserError


class FirstInput(Classifier):
    def learn(self, train, validation):
        pass

    def probabilities(self, x):
        return np.c_[1 - x[:, 0], x[:, 0] / 2, x[:, 0] / 2]


@pytest.mark.parametrize(("rows", "budget"), [(19, 0.05), (150, 0.02), (1000, 0.1)])
def test_new_benign_rows_exceed_the_threshold_within_budget(rows, budget):
    rng = np.random.default_rng(0)
    rates = [1 - threshold_for(rng.random(rows), allowance(rows, budget)) for _ in range(4000)]
    assert 0.8 * budget < np.mean(rates) < 1.03 * budget


def test_tied_scores_never_overspend():
    scores = np.repeat([0.0, 0.2, 1.0], [90, 8, 2])
    assert [(scores > threshold_for(scores, allowed)).sum() for allowed in (0, 2, 9, 10)] == [0, 2, 2, 10]


def test_too_few_calibration_rows_are_refused():
    with pytest.raises(UserError, match="takes 999 benign"):
        allowance(500, 0.001)
    with pytest.raises(UserError, match="with novelty takes 79 benign"):
        allowance(78, 0.025, novelty=True)


class SecondInput:
    def scores(self, x):
        return x[:, 1].astype(float)


@pytest.mark.parametrize("rows", [79, 100, 130, 500])
def test_two_thresholds_share_one_budget_on_few_rows(rows):
    rng, train = np.random.default_rng(0), blobs(inputs=2)
    model = FirstInput().fit(train.x, train.y)
    found = [calibrate(model, rng.random((rows, 2)), 0.025, SecondInput(), 0.7) for _ in range(400)]
    assert 0.01 < np.mean([1 - alarms.threshold * alarms.novelty_threshold for alarms in found]) < 0.026


def test_a_budget_holds_by_row_by_flow_and_with_frequent_rows():
    scores, flows = np.arange(100.0), np.ones(100)

    def alarms(flows, frequent_score=0.0):
        weights = ways_to_count(flows, np.array([0.4]))
        return (scores > threshold_for(np.r_[scores, frequent_score], 5, weights)).sum()

    assert alarms(flows) == 5 and alarms(flows, frequent_score=97.5) == 2
    assert alarms(np.where(scores == 96, 9, 1)) == 3 and alarms(np.where(scores == 0, 900, 1)) == 5


def test_novelty_catches_what_the_classifier_misses_within_one_budget():
    train, calibration, test = (blobs(8000, seed=seed) for seed in range(3))
    model, benign = FirstInput().fit(train.x, train.y), calibration.x[calibration.y == 0]
    unknown = test.x[test.y == 0] + np.eye(6, dtype=np.float32)[5]
    plain = calibrate(model, benign, 0.04, None, 0.5)
    joined = calibrate(model, benign, 0.04, fit_novelty(train.x, train.y, 0), 0.5)
    assert (plain.classify(model, unknown).decisions > 0).mean() < 0.2
    assert joined.classify(model, unknown).novel.mean() > 0.95
    for alarms in (plain, joined):
        assert 0.038 < (alarms.classify(model, benign).decisions > 0).mean() <= 0.04
        assert (alarms.classify(model, test.x[test.y == 0]).decisions > 0).mean() == pytest.approx(
            0.04, abs=0.015
        )
