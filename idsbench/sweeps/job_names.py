"""A job's folder has the same name whenever its config, data and code are the same, so a sweep can resume."""

import re
from contextlib import suppress

from idsbench.pipeline.settings import Settings
from idsbench.support.errors import UserError
from idsbench.support.fingerprints import fingerprint

NOT_OF_THE_RESULT = ("study", "threads", "figures")


def summary_of(config: dict) -> str:
    parts = [config[group]["name"] for group in ("dataset", "protocol", "selector", "tuner", "model")]
    parts[2:2] = [config["target"]["name"]] if config.get("target") else []
    words = [*(part for part in parts if part != "none"), f"seed{config['seed']}"]
    return re.sub(r"[^\w-]", "_", "-".join(words))


class JobNames:
    def __init__(self) -> None:
        self._identities: dict[str, str | None] = {}

    def _data(self, settings: Settings) -> str | None:
        """None where the data cannot be found: that job fails in its turn, and the others go on."""
        key = fingerprint([settings.dataset, settings.protocol])
        if key not in self._identities:
            self._identities[key] = None
            with suppress(UserError, OSError):
                self._identities[key] = settings.protocol.identity(settings.dataset)
        return self._identities[key]

    def name(self, config: dict, settings: Settings) -> str:
        deciding = {key: value for key, value in config.items() if key not in NOT_OF_THE_RESULT}
        if data := self._data(settings):
            deciding |= {"dataset": data, "target": None}
        return f"{summary_of(config)}-{fingerprint([deciding, settings.code()])[:10]}"
