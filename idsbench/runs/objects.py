"""Fitted objects as a JSON tree plus plain arrays, and back. Only the classes listed here are ever built."""

import importlib
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from idsbench.validation import build

# A saved object names its class, never a module, so classes can move without breaking old files.
CLASSES = {
    "data.description": "Description Download",
    "data.split": "Fold Split",
    "detection.alarms": "Alarms",
    "detection.detector": "Detector",
    "detection.novelty": "Novelty",
    "detection.profile": "Profile",
    "models.autoencoder_forest": "AutoencoderForest",
    "models.blend": "Blend",
    "models.boosting": "LightGBM",
    "models.clustering": "DBSCAN EM KMeans KODE",
    "models.elm": "ELM",
    "models.ensemble": "Ensemble",
    "models.feedforward": "CNN CNNGRU CNNLSTM MLP",
    "models.forest_pa": "ForestPA",
    "models.forests": "RandomForest",
    "models.kernels": "KELM OneClassSVM SVM",
    "models.knn": "KNN",
    "models.recurrent": "BiGRU BiLSTM DRNN GRU LSTM",
    "models.voting": "Voting",
    "models.wisard": "WiSARD",
    "preprocessing.encoder": "Encoder Feature",
    "preprocessing.scaling": "Scale",
    "preprocessing.window": "Window",
}
MODULES = {name: f"idsbench.{module}" for module, names in CLASSES.items() for name in names.split()}


class ForeignClass(TypeError):
    """The object's class is not one of ours, so no file could rebuild it without running its code."""


def _is_fitted_state(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")


def flatten(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """A JSON value. Arrays are added to `arrays`, and named in their place."""
    if isinstance(value, np.ndarray):
        arrays[str(len(arrays))] = np.ascontiguousarray(value)
        return {"array": str(len(arrays) - 1)}
    if isinstance(value, list | tuple):
        return [flatten(item, arrays) for item in value]
    if isinstance(value, dict):
        return {"map": {key: flatten(item, arrays) for key, item in value.items()}}
    if not is_dataclass(value):
        return value.item() if isinstance(value, np.generic) else value
    kind = type(value)
    if MODULES.get(kind.__name__) != kind.__module__:
        raise ForeignClass(kind.__name__)
    names = [field.name for field in fields(value)] + list(filter(_is_fitted_state, vars(value)))
    # A detector trained on a GPU has to score on any machine.
    return {"class": kind.__name__} | {
        name: flatten(getattr(value, name), arrays) for name in names if name != "device"
    }


def rebuild(tree: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(tree, list):
        return [rebuild(item, arrays) for item in tree]
    if not isinstance(tree, dict):
        return tree
    if "array" in tree:
        return arrays[tree["array"]]
    if "map" in tree:
        return {key: rebuild(item, arrays) for key, item in tree["map"].items()}
    kind = getattr(importlib.import_module(MODULES[tree["class"]]), tree["class"])
    values = {name: rebuild(item, arrays) for name, item in tree.items() if name != "class"}
    state = {name: values.pop(name) for name in list(values) if _is_fitted_state(name)}
    built = build(kind, values, tree["class"]) if state else kind(**values)
    vars(built).update(state)
    return built
