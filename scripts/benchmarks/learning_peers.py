"""Runs in the environment of AutoGluon and Boruta, on the rows in `rows.npz`."""

import tempfile
import time
from typing import Any

import numpy as np
import pandas as pd


def _selected(selector: Any) -> dict:
    data, start = np.load("rows.npz"), time.perf_counter()
    mask = selector.fit(data["x"], data["y"]).support_
    return {"seconds": time.perf_counter() - start, "mask": mask.tolist()}


def rfecv(seed: int) -> dict:
    """It drops a tenth of the features in a round. The default, one, takes three to eight times as long."""
    from lightgbm import LGBMClassifier
    from sklearn.feature_selection import RFECV
    from sklearn.model_selection import StratifiedKFold

    # Without the two limits on leaves, LightGBM diverges on a rare class.
    trees = LGBMClassifier(importance_type="gain", reg_lambda=0.1, max_delta_step=5, n_jobs=1, verbose=-1)
    folds = StratifiedKFold(shuffle=True, random_state=seed)
    return _selected(RFECV(trees, step=0.1, cv=folds, scoring="f1_macro", n_jobs=-1))


def boruta(seed: int) -> dict:
    """With the forest that its manual shows."""
    from boruta import BorutaPy
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(n_jobs=-1, class_weight="balanced", max_depth=5)
    return _selected(BorutaPy(forest, n_estimators="auto", random_state=seed, early_stopping=True))


def autogluon(seed: int) -> dict:
    from autogluon.tabular import TabularPredictor

    data = np.load("rows.npz")
    rows = pd.DataFrame(np.vstack([data["x"], data["test"]])).add_prefix("x")
    rows = rows.astype(dict.fromkeys(rows.columns[data["categorical"]], str))
    known, test = rows[: len(data["y"])].assign(label=data["y"]), rows[len(data["y"]) :]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        predictor = TabularPredictor(
            "label", "multiclass", "f1_macro", folder, verbosity=0, learner_kwargs={"random_state": seed}
        ).fit(known, time_limit=150)
        seconds = time.perf_counter() - start
        predictor.persist()
        decisions = predictor.predict(test).tolist()
        start = time.perf_counter()
        predictor.predict_proba(known)
        return {
            "seconds": seconds,
            "decisions": decisions,
            "rate": len(known) / (time.perf_counter() - start),
        }
