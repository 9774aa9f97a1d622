"""Other libraries' objects in a saved detector. skops stores them, and builds only trusted types."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from idsbench.support.errors import listed
from idsbench.support.targets import full_name

# Beyond skops's own list of scikit-learn's estimators and NumPy's types. They hold data, and run nothing.
PARTS = [
    "collections.OrderedDict",
    "imblearn.pipeline.Pipeline",
    "imblearn.under_sampling._prototype_selection._random_under_sampler.RandomUnderSampler",
    "lightgbm.basic.Booster",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.calibration._TemperatureScaling",
    "sklearn.gaussian_process._gpc._BinaryGaussianProcessClassifierLaplace",
    "sklearn.gaussian_process.kernels.ConstantKernel",
    "sklearn.gaussian_process.kernels.Product",
    "sklearn.gaussian_process.kernels.RBF",
    "sklearn.metrics._scorer._PassthroughScorer",
    "sklearn.model_selection._split.StratifiedKFold",
    "sklearn.multiclass._ConstantPredictor",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.utils._bunch.Bunch",
    "xgboost.core.Booster",
    # These hold indices that compiled code follows unchecked, so `_make_safe` sees to them.
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.metrics._dist_metrics.ManhattanDistance64",
    "sklearn.neighbors._ball_tree.BallTree",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.tree._tree.Tree",
]


class Untrusted(Exception):
    """Building the object would take code that the user has not supplied."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__(listed(names))


def _check_nodes(
    left: np.ndarray, right: np.ndarray, inputs: np.ndarray, inner: np.ndarray, width: int
) -> None:
    places = np.flatnonzero(inner)
    children_follow = all(
        ((places < side[inner]) & (side[inner] < len(side))).all() for side in (left, right)
    )
    if not (len(inner) and children_follow and ((inputs[inner] >= 0) & (inputs[inner] < width)).all()):
        raise ValueError("a tree's nodes point outside it")


def _make_safe(value: Any, width: int, seen: dict[tuple[int, int], Any]) -> None:
    """Check each tree against the `width` of the rows that it will get, and index neighbours afresh."""
    if (id(value), width) in seen:
        return
    seen[id(value), width] = value  # Kept alive, or the next row of an array could take its id.
    name = type(value).__name__
    if name == "Tree":
        if value.node_count > value.capacity:
            raise ValueError("a tree has too few nodes")
        _check_nodes(
            value.children_left, value.children_right, value.feature, value.children_left != -1, width
        )
    elif name == "TreePredictor":
        nodes = value.nodes
        _check_nodes(nodes["left"], nodes["right"], nodes["feature_idx"], nodes["is_leaf"] == 0, width)
        if (nodes["bitset_idx"][nodes["is_categorical"] > 0] >= len(value.raw_left_cat_bitsets)).any():
            raise ValueError("a tree's categories point outside it")
    elif isinstance(value, list | tuple | dict) or (isinstance(value, np.ndarray) and value.dtype == object):
        for item in value.values() if isinstance(value, dict) else value:
            _make_safe(item, width, seen)
    elif hasattr(value, "__dict__") and not isinstance(value, type):
        index: Any = getattr(value, "_tree", None)
        if type(index).__name__ in ("KDTree", "BallTree"):
            metric, options = value.effective_metric_, value.effective_metric_params_
            value._tree = type(index)(value._fit_X, value.leaf_size, metric=metric, **options)
        own = vars(value).get("n_features_in_", width)
        for key, item in vars(value).items():
            # A forest hands its rows to its trees as they are. Elsewhere, an estimator checks its own.
            is_direct = key in ("estimators_", "_predictors", "tree_")
            _make_safe(item, min(own, width) if is_direct else np.iinfo(np.int32).max, seen)


def pack(value: Any) -> np.ndarray:
    import skops.io

    return np.frombuffer(skops.io.dumps(value), np.uint8)


def unpack(packed: np.ndarray, trusted: list[Any]) -> Any:
    """`trusted` holds the code that the user supplied. The file's own word counts for nothing."""
    import skops.io

    content, allowed = packed.tobytes(), [*PARTS, *map(full_name, trusted)]
    if strangers := sorted(set(skops.io.get_untrusted_types(data=content)) - set(allowed)):
        raise Untrusted(strangers)
    value = skops.io.loads(content, trusted=allowed)
    _make_safe(value, np.iinfo(np.int32).max, {})
    return value
