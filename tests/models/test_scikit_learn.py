"""scikit-learn's own checks of our estimators, and its estimators in our saved detectors."""

import inspect

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, HistGradientBoostingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import all_estimators
from sklearn.utils.estimator_checks import check_estimator
from support import blobs, settings

from idsbench.models.estimator import Estimator
from idsbench.runs.foreign import pack, unpack
from idsbench.runs.objects import flatten, rebuild
from idsbench.search.embedded import RFE, TreeGain
from idsbench.search.selection import MutualInformation, SubsetSearch
from idsbench.support.catalogue import options

pytestmark = pytest.mark.filterwarnings("ignore")
HARD_VOTE = {"check_classifiers_train": "A hard vote's decision need not be the likeliest class."}
OFFSETS = {"check_classifiers_train": "With offsets, the decision need not be the likeliest class."}
ONE_CLASS = {"check_classifiers_train": "It learns benign traffic, and cannot tell other classes apart."}
FLOAT32 = dict.fromkeys(
    ["check_methods_sample_order_invariance", "check_methods_subset_invariance"],
    "They ask for 1e-7 or less. A network's float32 rounding depends on a row's place in its block.",
)
WEIGHTS = {"check_class_weight_classifiers": "`class_weight` takes the name of a rule, not a dictionary."}
EXCEPTIONS = {"ensemble": OFFSETS, "blend": OFFSETS, "majority_vote": HARD_VOTE, "kode": HARD_VOTE}
EXCEPTIONS |= {"one_class_svm": ONE_CLASS, "dbscan": ONE_CLASS}
# These are for several labels to a row; the last holds a scoring function, which a config would have to name.
NOT_SAVED = {"ClassifierChain", "MultiOutputClassifier", "TunedThresholdClassifierCV"}


def failures(estimator):
    found = check_estimator(estimator, on_fail=None)
    return {check["check_name"]: check["exception"] for check in found if check["status"] == "failed"}


@pytest.mark.parametrize("name", options("model"))
@pytest.mark.slow
def test_models(name, monkeypatch):
    small = ["model.epochs=12", "model.batch_size=32", "model.units=16"]
    model = settings(f"model={name}", *small).model
    model = model.with_parameters(**{key: 10 for key in ("trees", "elm_units") if hasattr(model, key)})
    # The checks label rows 1 and 2, or "one" and "two". A model of benign traffic asks which that is.
    monkeypatch.setattr(type(model), "needs_benign", False)
    excepted = WEIGHTS | EXCEPTIONS.get(name, {}) | (FLOAT32 if hasattr(model, "epochs") else {})
    assert {check: error for check, error in failures(model).items() if check not in excepted} == {}


@pytest.mark.parametrize("selector", [SubsetSearch(evaluations=8), MutualInformation(), TreeGain(), RFE()])
@pytest.mark.slow
def test_selectors(selector):
    assert failures(selector) == {}


@pytest.mark.parametrize(
    "kind",
    [kind for name, kind in all_estimators("classifier") if name not in NOT_SAVED],
    ids=lambda kind: kind.__name__,
)
def test_scikit_learns_classifiers_are_saved_and_loaded(kind):
    inner, rows, arrays = ExtraTreesClassifier(3), blobs(150, 2), {}
    required = {"estimator": inner, "estimators": [("a", inner)]}
    names = inspect.signature(kind).parameters
    made = kind(
        **{k: v for k, v in required.items() if k in names and names[k].default in (None, names[k].empty)}
    )
    model = Estimator(estimator=made).fit(rows.x, rows.y)
    loaded = rebuild(flatten(model, arrays), arrays)
    np.testing.assert_array_equal(loaded.predict_proba(rows.x), model.predict_proba(rows.x))


def test_indices_from_a_file_are_checked_or_rebuilt():
    rows = blobs(200)
    for field, value in [("feature", 6), ("children_left", 0), ("children_right", 10**6)]:
        forest = ExtraTreesClassifier(2).fit(rows.x, rows.y)
        getattr(forest.estimators_[1].tree_, field)[0] = value
        with pytest.raises(ValueError, match="point outside"):
            unpack(pack(forest), [])
    boosted = HistGradientBoostingClassifier(max_iter=2).fit(rows.x, rows.y)
    boosted._predictors[0][0].nodes["feature_idx"][0] = 6
    with pytest.raises(ValueError, match="point outside"):
        unpack(pack(boosted), [])
    staged = GradientBoostingClassifier(n_estimators=4).fit(rows.x, rows.y)
    staged.estimators_[3, 1].tree_.feature[0] = staged.estimators_[3, 1].n_features_in_ = 50
    with pytest.raises(ValueError, match="point outside"):
        unpack(pack(staged), [])
    neighbours = KNeighborsClassifier().fit(rows.x, rows.y)
    expected = neighbours.predict(rows.x)
    np.asarray(neighbours._tree.idx_array)[:] = 10**9
    assert np.array_equal(unpack(pack(neighbours), []).predict(rows.x), expected)
