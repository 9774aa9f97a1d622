"""One run: load → split → normalize → select → tune → train → evaluate."""

from dataclasses import replace
from functools import partial

from idsbench.clock import Clock
from idsbench.data.dataset import Dataset, load_dataset
from idsbench.data.split import Fold, split_rows
from idsbench.detection.alarms import allowance, calibrate
from idsbench.detection.detector import Detector
from idsbench.detection.novelty import fit_novelty
from idsbench.detection.profile import fit_profile
from idsbench.inputs import normalize
from idsbench.outcome import NO_SELECTION, NO_TUNING, FoldOutcome, Outcome, judged, summarize
from idsbench.parallel import thread_limit
from idsbench.search.trials import balanced
from idsbench.settings import Settings


def run(settings: Settings, clock: Clock | None = None) -> Outcome:
    clock, protocol = clock or Clock(), settings.protocol
    with thread_limit(settings.threads):
        with clock.stage("load"):
            dataset = load_dataset(settings.dataset, protocol.uses_test_file)
        key = [dataset.identity, protocol, settings.seed, settings.calibrates]
        split = clock.shared(
            "load", key, lambda: split_rows(dataset, protocol, settings.seed, settings.calibrates)
        )
        folds = [_run_fold(dataset, fold, settings, clock, [key, fold.name]) for fold in split.folds]
        with clock.stage("evaluate"):
            return summarize(dataset, split, folds, settings)


def _run_fold(dataset: Dataset, fold: Fold, settings: Settings, clock: Clock, key: list) -> FoldOutcome:
    """Test rows are encoded with the others, and not touched again until the detector is complete."""
    model, selector, tuner = settings.model, settings.selector, settings.tuner
    balancer = None if settings.balances_first else settings.balancer
    search: dict[str, dict] = {"select": NO_SELECTION, "tune": NO_TUNING}

    with clock.stage("normalize"):
        inputs = normalize(dataset, fold, settings)
        available = inputs.encoder.names
        if budget := settings.false_alarm_budget:  # Fail before the search, not after it.
            allowance(int((inputs.parts["calibration"].y == 0).sum()), budget)

    if selector:
        key = [key, settings.preprocessing, selector, settings.balances_first and settings.balancer]
        rows = inputs.parts["train"], inputs.parts["validation"]
        choose = partial(selector.select, *rows, inputs.owners, inputs.categorical)
        subset, search["select"] = clock.shared("select", key, choose)
        inputs = inputs.only(subset)
    parts = inputs.parts
    train, validation, calibration = parts["train"], parts["validation"], parts["calibration"]

    if tuner:
        with clock.stage("tune"):
            search["tune"] = tuner.tune(model, train, validation, balancer, inputs.categorical)

    with clock.stage("train"):
        fit = balanced(balancer, train, inputs.categorical)
        model = replace(model, **search["tune"]["best_params"]).fit(fit.x, fit.y, validation)
        novelty = fit_novelty(train.x, train.y, settings.seed) if settings.novelty else None
        benign = calibration.x[calibration.y == 0]
        detector = Detector(
            description=replace(dataset.description, path=None, test_path=None),
            synthetic=dataset.synthetic,
            classes=[dataset.classes[label] for label in model.classes_],
            encoder=inputs.encoder,
            window=inputs.window,
            model=model,
            alarms=calibrate(model, benign, settings.false_alarm_budget, novelty, settings.novelty_share),
            profile=fit_profile(train, settings.seed),
        )

    with clock.stage("predict_test"):
        test = detector.judge(parts["test"].x)
    with clock.stage("evaluate"):
        return judged(dataset, fold.name, inputs, detector, test, available, search, len(fit))
