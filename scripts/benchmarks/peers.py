"""Runs in the peers' environment: their own searches, noting each subset that they fit."""

import time

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

STAMP = 1e-12
fitted: list[list[int]] = []


class Noting(KNeighborsClassifier):
    def fit(self, X: np.ndarray, y: np.ndarray) -> "Noting":
        """Each column carries its number below float32's precision, which shifts no distance."""
        first = np.asarray(X)[0]
        fitted.append(np.round(first % 2**-24 / STAMP).astype(int).tolist())
        return super().fit(X, y)


def search(peer: str, population: int, rounds: int) -> dict:
    data = np.load("rows.npz")
    x, y, cut = data["x"].astype(float), data["y"], int(data["cut"])
    x = np.round(x * 2**24) / 2**24 + STAMP * np.arange(x.shape[1])
    model = Noting(n_jobs=-1)
    np.random.seed(0)  # noqa: NPY002  (zoofs draws from the global generator)
    if peer == "mafese":
        from mafese import MhaSelector

        settings = {"epoch": rounds, "pop_size": population}
        selector = MhaSelector(
            "classification",
            estimator=model,
            optimizer="OriginalHHO",
            optimizer_paras=settings,
            seed=0,
            verbose=False,
        )
        start = time.perf_counter()
        selector.fit(x, y, test_size=1 - cut / len(x))
    else:
        from zoofs import HarrisHawkOptimization

        def error(
            model: Noting, x_fit: pd.DataFrame, y_fit: pd.Series, x_score: pd.DataFrame, y_score: pd.Series
        ) -> float:
            return 1 - model.fit(x_fit, y_fit).score(x_score, y_score)

        frame, labels = pd.DataFrame(x).add_prefix("x"), pd.Series(y)
        selector = HarrisHawkOptimization(error, n_iteration=rounds, population_size=population)
        start = time.perf_counter()
        selector.fit(model, frame[:cut], labels[:cut], frame[cut:], labels[cut:], verbose=False)
    return {"seconds": time.perf_counter() - start, "subsets": fitted}
