"""Optuna's tree-structured Parzen estimator, the control for tuners."""

import numpy as np
import optuna

from idsbench.optimizers.base import Optimizer, Search, Steps


class TPE(Optimizer):
    """Asks Optuna's sampler for a `population` at a time."""

    def steps(self, search: Search) -> Steps:
        box = {
            str(axis): optuna.distributions.FloatDistribution(low, high)
            for axis, (low, high) in enumerate(zip(search.lower, search.upper, strict=True))
        }
        sampler = optuna.samplers.TPESampler(seed=int(search.rng.integers(2**31)))
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)  # It would announce the study.
        study = optuna.create_study(sampler=sampler)
        optuna.logging.set_verbosity(verbosity)
        while True:
            trials = [study.ask(dict(box)) for _ in range(search.size)]
            costs = yield np.array([[trial.params[axis] for axis in box] for trial in trials])
            for trial, cost in zip(trials, costs, strict=True):
                study.tell(trial, cost)
