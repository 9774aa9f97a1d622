"""A configuration's dataset. It stands apart from `assembling`, so that `idsbench data` loads no model."""

from dataclasses import replace

from idsbench.data.description import Description
from idsbench.validation import build


def described(config: dict) -> Description:
    found = build(Description, config["dataset"], "dataset")
    return replace(found, task="binary") if config["protocol"]["name"] == "unseen_attack" else found
