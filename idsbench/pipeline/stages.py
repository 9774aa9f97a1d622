"""One run: load → split → normalize → select → tune → train → evaluate."""

from dataclasses import replace
from functools import partial

import numpy as np

from idsbench.data.dataset import Dataset
from idsbench.detection.alarms import Alarms, allowance, calibrate, ways_to_count
from idsbench.detection.detector import Detector
from idsbench.detection.novelty import fit_novelty
from idsbench.detection.profile import fit_profile
from idsbench.models.base import Classifier
from idsbench.pipeline.clock import Clock
from idsbench.pipeline.evaluated import classified_test, evaluate_rows
from idsbench.pipeline.inputs import Inputs, normalize, stressed
from idsbench.pipeline.local_rows import local_rows_alone, split_with_local_rows
from idsbench.pipeline.outcome import FoldOutcome, Outcome, evaluate_fold, summarize
from idsbench.pipeline.result import Searches, Transferred
from idsbench.pipeline.settings import Settings
from idsbench.protocols.split import Fold
from idsbench.search.summary import search_summary
from idsbench.search.trials import balanced
from idsbench.support.errors import UserError
from idsbench.support.memory import release_memory
from idsbench.support.parallel import thread_limit
from idsbench.support.rows import Rows


def run(settings: Settings, clock: Clock | None = None) -> Outcome:
    """The only thing that it writes is the cache of parsed files."""
    clock = clock or Clock()
    with thread_limit(settings.threads):
        with clock.stage("load"):
            dataset = settings.protocol.load(settings.dataset, settings.data)
        key = [dataset.identity, settings.protocol, *settings.splitting]
        split = clock.shared("load", key, partial(split_with_local_rows, dataset, settings))
        folds = [_run_fold(dataset, fold, settings, clock, [key, fold.name]) for fold in split.folds]
        with clock.stage("evaluate"):
            return summarize(dataset, split, folds, settings, _transfer(dataset, split.folds[0], settings))


def _transfer(dataset: Dataset, fold: Fold, settings: Settings) -> Transferred | None:
    """With local rows, the whole method is run again on those alone."""
    if not dataset.target:
        return None
    alone, no_alone = None, None
    if len(fold.local):
        try:
            own = local_rows_alone(dataset, fold, settings)
            alone = _run_fold(dataset, own, settings, Clock(), []).summary["metrics"]
        except UserError as error:
            no_alone = str(error)
    return {
        "target": dataset.target.name,
        "target_is_source": dataset.target.is_source,
        "pool_rows": len(fold.pool),
        "local_rows": len(fold.local),
        "local_attacks": int((dataset.y[fold.local] > 0).sum()),
        "local_rows_alone": alone,
        "not_alone_because": no_alone,
    }


def _alarms(model: Classifier, inputs: Inputs, train: Rows, fold: Fold, settings: Settings) -> Alarms:
    calibration, frequent = inputs.parts["calibration"], inputs.parts["train"].take(inputs.frequent)
    benign = np.concatenate([calibration.x[calibration.y == 0], frequent.x[frequent.y == 0]])
    flows = inputs.flows["calibration"][calibration.y == 0]
    weights = ways_to_count(flows, fold.frequent_shares[frequent.y == 0])
    novelty = fit_novelty(train.x, train.y, settings.seed) if settings.novelty else None
    return calibrate(model, benign, settings.false_alarm_budget, novelty, settings.novelty_share, weights)


def _run_fold(dataset: Dataset, fold: Fold, settings: Settings, clock: Clock, key: list) -> FoldOutcome:
    """Test rows are not encoded until the detector is complete."""
    model, selector, tuner = settings.model, settings.selector, settings.tuner
    balancer = None if settings.balances_first else settings.balancer
    search: Searches = {"select": search_summary({}), "tune": search_summary({})}

    with clock.stage("normalize"):
        inputs = normalize(stressed(dataset, fold, settings), fold, settings)
        available = inputs.encoder.names
        if settings.calibrates:  # Fail before the search, not after it.
            benign = int((inputs.parts["calibration"].y == 0).sum())
            allowance(benign, settings.false_alarm_budget, settings.novelty)
        train, validation = inputs.for_fitting()

    if selector:
        key = [
            key,
            settings.preprocessing,
            selector,
            settings.balances_first and settings.balancer,
            settings.stress.flipped_labels,
        ]
        choose = partial(selector.select, train, validation, inputs.owners, inputs.categorical)
        subset, search["select"] = clock.shared("select", key, choose)
        inputs = inputs.only(subset)
        train, validation = inputs.for_fitting()

    if tuner:
        with clock.stage("tune"):
            search["tune"] = tuner.tune(model, train, validation, balancer, inputs.categorical)

    with clock.stage("train"):
        fit = balanced(balancer, train, inputs.categorical)
        model = model.with_parameters(**search["tune"]["best_params"])
        if len(fold.stands_for) and not settings.balancer:
            model = model.for_sample(fit.y, fold.stands_for)
        model = model.fit(fit.x, fit.y, validation)
        detector = Detector(
            description=replace(dataset.description, path=None, test_path=None, rules=None),
            synthetic=dataset.synthetic,
            classes=[dataset.classes[label] for label in model.classes_],
            encoder=inputs.encoder,
            window=inputs.window,
            model=model,
            alarms=_alarms(model, inputs, train, fold, settings) if settings.calibrates else Alarms(),
            profile=fit_profile(inputs.parts["train"], inputs.flows["train"], settings.seed),
            extractor=dataset.extractor,
            attack_labels=dataset.labels_of(fold.train[dataset.y[fold.train] > 0]),
        )

    offered_rows = len(fit)
    del fit, train, validation  # They may be copies, and the predictions need the room.
    release_memory()
    evaluated = evaluate_rows(inputs, detector, len(dataset.classes), clock)
    with clock.stage("evaluate"):
        release_memory()
        found = evaluate_fold(
            dataset, fold.name, inputs, detector, evaluated, available, search, offered_rows
        )
        if settings.stress.evades:
            plain = normalize(dataset, fold, settings)
            scored = classified_test(plain, detector, np.flatnonzero(plain.test_y > 0), Clock())
            alarms = [np.zeros(0, bool), *(prediction.decisions > 0 for _, prediction in scored)]
            found = replace(found, alarms_unstressed=np.concatenate(alarms))
        return found
