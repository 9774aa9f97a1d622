from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from support import flows, load_dataset, settings

from idsbench.data.duplicates import row_ids
from idsbench.protocols.split import split_rows
from idsbench.support.errors import UserError
from idsbench.support.rows import stratified_cap


def split(frame, *overrides, seed=0):
    frame.to_csv("a.csv", index=False)
    chosen = settings("dataset=file", "dataset.path=a.csv", "dataset.task=multiclass", *overrides)
    return split_rows(load_dataset(chosen.dataset), chosen.protocol, seed, calibrate=True)


def parts(fold):
    return [fold.train, fold.validation, fold.calibration, fold.test]


@pytest.fixture
def repeated():
    frame = flows()
    return pd.concat([frame, frame[:200], frame[200:300].assign(label="benign")], ignore_index=True)


@pytest.mark.parametrize("protocol", ["strict", "holdout", "kfold", "unseen_attack"])
@pytest.mark.parametrize("seed", range(3))
def test_equal_features_never_cross_a_split(repeated, protocol, seed):
    features = repeated.groupby(list(repeated.columns[5:-1])).ngroup().to_numpy()
    found = split(repeated, f"protocol={protocol}", seed=seed)
    for fold in found.folds:
        assert not any(
            set(features[one]) & set(features[other]) for one, other in combinations(parts(fold), 2)
        )
        assert not repeated.iloc[np.concatenate(parts(fold))].duplicated().any()
    assert protocol == "unseen_attack" or found.dropped["duplicate"] == repeated.duplicated().sum()


def test_the_paper_protocol_keeps_duplicates_and_counts_them(repeated):
    (fold,) = split(repeated, "protocol=paper", "protocol.test_size=0.3").folds
    features = repeated.groupby(list(repeated.columns[5:-1])).ngroup().to_numpy()
    assert sum(map(len, parts(fold))) == 900 and len(fold.test) == pytest.approx(270, abs=3)
    assert (
        fold.test_rows_in_training == np.isin(features[fold.test], np.delete(features, fold.test)).sum() > 50
    )


@pytest.mark.parametrize("protocol", ["holdout", "kfold", "unseen_attack"])
def test_groups_stay_whole_and_their_overlap_is_counted(repeated, protocol):
    site = np.arange(900) // 45
    folds = split(repeated.assign(site=site), f"protocol={protocol}", "dataset.group=site").folds
    for fold in folds:
        assert not any(set(site[one]) & set(site[other]) for one, other in combinations(parts(fold), 2))
    assert sum(fold.test_rows_in_training for fold in folds) > 0


def test_kfold_tests_each_row_once_in_stratified_folds():
    frame = flows()
    folds = split(frame, "protocol=kfold").folds
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(600))
    counts = pd.DataFrame([frame["label"][fold.test].value_counts() for fold in folds])
    assert (counts.max() - counts.min() <= 1).all()


def test_a_class_too_small_to_split_is_named():
    frame = flows()
    frame.loc[0, "label"] = "worm"
    with pytest.raises(UserError, match="'worm'"):
        split(frame)
    assert split(frame, "dataset.ignore=[worm]").dropped["ignored"] == 1


def test_caps_keep_rare_classes_and_invent_nothing():
    labels = np.repeat([0, 1, 2], [90_000, 10_000, 12])
    counts = np.bincount(labels[stratified_cap(labels, 1000, 0)])
    assert counts.sum() == 1000 and counts[2] == 12 and counts[0] > 5 * counts[1]
    frame = flows()
    kept = frame["label"][np.concatenate(parts(split(frame, "dataset.rows_per_class=50").folds[0]))]
    assert kept.value_counts().to_dict() == frame["label"].value_counts().clip(upper=50).to_dict()


def test_row_ids_equal_pandas_grouping():
    values = np.random.default_rng(0).choice([0.0, -0.0, 1, -1, 2, np.nan, np.inf], (5000, 4))
    expected = pd.DataFrame(values).groupby([0, 1, 2, 3], dropna=False, sort=False).ngroup()
    assert np.array_equal(row_ids(values.T), expected)
