"""Leak-free experiments and detectors for network intrusion detection.

`run` makes one run, `load_splits` gives a protocol's rows to code of your own, `load_results` reads finished
runs into a data frame, `load_detector` opens a run's detector, and `calibrate` fits one to another network.
Each imports what it needs when it is called, so that `idsbench --help` loads no numerical library.
"""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from idsbench.support.errors import ResultWarning, TrafficWarning, UserError
from idsbench.support.openmp import brief_spinning

if TYPE_CHECKING:
    import pandas as pd

    from idsbench.detection.detector import Detector
    from idsbench.detection.local import Calibration
    from idsbench.pipeline.frames import FoldFrames
    from idsbench.runs.job import Run
    from idsbench.support.bounds import Device

__all__ = [
    "ResultWarning",
    "TrafficWarning",
    "UserError",
    "calibrate",
    "load_detector",
    "load_results",
    "load_splits",
    "run",
]
LOCAL_NOVELTY_SHARE = 0.7  # Of a calibration's budget.


def _path(place: str | Path | None) -> Path | None:
    return None if place is None else Path(place).expanduser().resolve()


def run(
    *overrides: str,
    model: Any = None,
    data: pd.DataFrame | None = None,
    config_dir: str | Path | None = None,
    config_path: str | Path | None = None,
    config_name: str = "config",
) -> Run:
    """Make one run, as `idsbench run` does, and write its folder.

    Args:
        overrides: As on the command line, such as `"selector=hho_efdm"` or `"hydra.run.dir=first"`.
        model: Any scikit-learn classifier, a `torch.nn.Module` or its class, or one of our models. It is
            copied, and stays as it is.
        data: Labelled flows, read as a file of them would be.
        config_dir: Your own config groups, and the modules that they name.
        config_path, config_name: Start from this folder's `config.yaml`, or from a file of another name.

    Returns:
        An object with the run's `folder`, `result`, `predictions` and `detector`. Signs of a leak, a class
        that is mostly missed and a model that cannot be saved each give a `ResultWarning`.

    Raises:
        UserError: For a bad override or bad data, with the cause.

    Example:
        >>> from sklearn.ensemble import ExtraTreesClassifier
        >>> found = run("dataset=demo", "figures=false", model=ExtraTreesClassifier(30))
        >>> found.result["metrics"]["test"]["accuracy"] > 0.9
        True
    """
    from idsbench.config.composing import Composer
    from idsbench.support.targets import importing_from

    composer = Composer(_path(config_dir), _path(config_path), config_name)
    with importing_from(composer.own), brief_spinning():
        config, folder = composer.one_run(overrides, model is not None, data is not None)
        # Imported only now, so that a mistyped key fails at once.
        from idsbench.config.assembling import assemble
        from idsbench.config.foreign import with_model
        from idsbench.reporting.notes import run_warnings
        from idsbench.runs.job import run_job

        if model is not None:
            config, model = with_model(config, model)
        found = run_job(config, assemble(config, composer.own, model, data), folder)
    for message in run_warnings(found.result):
        warnings.warn(message, ResultWarning, stacklevel=2)
    return found


def load_splits(
    *overrides: str, data: pd.DataFrame | None = None, config_dir: str | Path | None = None
) -> list[FoldFrames]:
    """The folds that a run with these overrides would use, for a model that runs outside idsbench.

    Each fold has `train`, `validation` and `test`, each a pair `(X, y)` of a data frame and a series, indexed
    by source row. `X` is ready for any estimator: leaks are left out, gaps are filled and categories are
    numbers, all as the training rows alone decide. Numbers keep their own units, unless the overrides name a
    `preprocessing` or an `experiment`. No feature is selected, and no class balanced.

    Example:
        >>> (fold,) = load_splits("dataset=demo")
        >>> X, y = fold.test
        >>> X.shape, y.value_counts().idxmax()
        ((1600, 17), 'benign')
    """
    from idsbench.config.assembling import assemble
    from idsbench.config.composing import Composer
    from idsbench.pipeline.frames import fold_frames
    from idsbench.support.targets import importing_from

    composer = Composer(_path(config_dir))
    if not any(str(word).startswith(("preprocessing=", "experiment=")) for word in overrides):
        overrides = ("preprocessing=none", *overrides)
    with importing_from(composer.own):
        config, _ = composer.one_run(overrides, has_data=data is not None)
        return fold_frames(assemble(config, composer.own, data=data))


def load_results(*folders: str | Path) -> pd.DataFrame:
    """A data frame with a row for each finished run at or below the folders.

    The columns are `folder`, each group's option (`dataset`, `model`, ...), `seed`, the test metrics
    (`macro_f1`, ...), `features` and `seconds`; then `per_flow.macro_f1`, `seconds.train`, `model.leaves` and
    their like. Runs that are left out give a `ResultWarning`.

    Example:
        >>> _ = run("model=knn", "figures=false", "hydra.run.dir=runs/knn")
        >>> load_results("runs")[["model", "seed", "features"]].values.tolist()
        [['knn', 0, 17]]
    """
    from idsbench.runs.collection import collect, results_frame
    from idsbench.runs.folder import find_runs

    collection = collect(find_runs([Path(folder).expanduser() for folder in folders]))
    if collection.left_out:
        message = f"Left out {len(collection.left_out)} runs. The first is {collection.left_out[0]}"
        warnings.warn(message, ResultWarning, stacklevel=2)
    return results_frame(collection)


def load_detector(
    run: str | Path,
    config_dir: str | Path | None = None,
    trusted: Sequence[type] = (),
    device: Device = "cpu",
) -> Detector:
    """Open the detector of a run folder, or a copied `detector/` folder. Its `predict` scores new traffic.

    Nothing in the folder can run code. For a model of your own, supply the code: the `config_dir` that the
    run had, or the classes themselves as `trusted`. Networks score on the `device`: `cpu`, `cuda` or `auto`.
    """
    from idsbench.runs.detector_files import read_detector

    return read_detector(Path(run).expanduser(), _path(config_dir), trusted, device)


def calibrate(
    detector: Detector,
    traffic: pd.DataFrame | str | Path,
    false_alarm_budget: float,
    *,
    novelty_share: float = LOCAL_NOVELTY_SHARE,
    rename: Mapping[str, str] | None = None,
    out: str | Path | None = None,
) -> Calibration:
    """Set a detector's thresholds on local benign traffic, as `idsbench calibrate` does.

    Args:
        traffic: Whatever `predict` takes. Rows that it labels as attacks are left out.
        false_alarm_budget: The share of benign flows that may raise an alarm.
        novelty_share: The part of it for flows unlike the local ones; 0 leaves novelty out.
        out: A new folder to save the result in.

    Returns:
        An object with the calibrated `detector`, and the counts of its `rows`. The given one stays as it is.

    Example:
        >>> from idsbench.data.demo import simulate
        >>> detector = run("model=lightgbm", "figures=false").detector
        >>> calibrate(detector, simulate(2000, day=1), 0.01).rows
        {'read': 2000, 'attacks': 900, 'reference': 550, 'thresholds': 550}
    """
    from idsbench.runs.calibration import calibrate_detector

    found = calibrate_detector(
        detector, traffic, false_alarm_budget, novelty_share, _path(out), rename=rename
    )
    for message in found.notes:
        warnings.warn(message, TrafficWarning, stacklevel=2)
    return found
