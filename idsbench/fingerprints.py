"""Short, stable names for settings and data."""

import hashlib
import json
from typing import Any

import numpy as np


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return hashlib.sha256(value.tobytes()).hexdigest()
    settings = {name: item for name, item in vars(value).items() if not name.endswith("_")}
    return [type(value).__module__, type(value).__qualname__, settings]


def fingerprint(value: Any) -> str:
    """Of JSON values, arrays and dataclasses, nested in any way."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_plain).encode()).hexdigest()[:20]
