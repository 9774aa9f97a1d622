"""Every model that `conf/model` lists."""

import json
from dataclasses import replace

import numpy as np
import pytest
from support import ROUNDING, blobs, settings

from idsbench.runs.objects import flatten, rebuild
from idsbench.support.catalogue import options
from idsbench.support.rows import Rows


@pytest.fixture(params=list(options("model")))
def name(request):
    return request.param


@pytest.fixture
def model(name):
    return settings(f"model={name}", "model.epochs=12", "model.batch_size=32", "model.units=24").model


@pytest.mark.parametrize(("classes", "inputs"), [(2, 6), (4, 11), (2, 1)])
def test_learns_and_gives_probabilities(name, model, classes, inputs):
    train, test = blobs(400, classes, inputs), blobs(300, classes, inputs, seed=1)
    probabilities, predicted = model.fit(train.x, train.y).predict_proba(test.x), model.predict(test.x)
    assert probabilities.shape == (300, classes) and probabilities.min() >= 0
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-6)
    right = (predicted > 0) == (test.y > 0) if name == "one_class_svm" else predicted == test.y
    assert right.mean() > 0.85


def test_a_class_absent_from_validation_and_a_class_of_one_row(model):
    train, validation = blobs(300), blobs(60, seed=1)
    model.fit(train.x, np.r_[3, train.y[1:]], validation.take(validation.y < 2))
    probabilities = model.predict_proba(validation.x)
    assert probabilities.shape == (60, 4) and np.isfinite(probabilities).all()


def test_scores_alike_after_refitting_saving_and_in_any_chunks(model):
    rows, other = blobs(1100), blobs(80, 2, 3)
    train, validation = rows.take(np.arange(200)), rows.take(np.arange(200, 300))
    expected = replace(model).fit(train.x, train.y, validation).predict_proba(rows.x)
    model.fit(other.x, other.y).predict(other.x)
    model.fit(train.x, train.y, validation)
    arrays = {}
    loaded = rebuild(json.loads(json.dumps(flatten(model, arrays))), arrays)
    for scorer in (model, loaded):
        chunks = [scorer.predict_proba(x) for x in np.split(rows.x, [1, 38])]
        np.testing.assert_allclose(np.vstack(chunks), expected, **ROUNDING)


@pytest.mark.slow
def test_can_be_tuned_in_its_space(name):
    chosen = settings(f"model={name}", "tuner=random_search", "tuner.evaluations=3", "model.epochs=1")
    rows = blobs(150)
    summary = chosen.tuner.tune(chosen.model, *Rows(rows.x, rows.y).split(0.3, 0))
    assert summary["best_params"].keys() == chosen.tuner.space.keys() and summary["best_cost"] < 1


def test_the_benign_label_is_known_by_its_name_not_its_order(model):
    rows = blobs(300)
    expected = replace(model).fit(rows.x, rows.y).predict_proba(rows.x)
    model.fit(rows.x, np.array(["normal", "dos", "attack"])[rows.y])
    assert model.classes_.tolist() == ["attack", "dos", "normal"]
    np.testing.assert_allclose(model.predict_proba(rows.x)[:, ::-1], expected, **ROUNDING)


def test_a_model_of_benign_traffic_asks_which_label_that_is():
    rows, model = blobs(300, 2), settings("model=one_class_svm").model
    labels = np.array(["web", "dos"])[rows.y]
    with pytest.raises(ValueError, match="which label is benign"):
        model.fit(rows.x, labels)
    assert model.fit(rows.x, labels, benign="web").score(rows.x, labels) > 0.9
