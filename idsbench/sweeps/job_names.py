"""A job's folder has the same name whenever its config, data and code are the same, so a sweep can resume."""

import re
from contextlib import suppress

from idsbench.data.dataset import data_identity
from idsbench.data.locate import locate
from idsbench.pipeline.settings import Settings
from idsbench.support.errors import UserError
from idsbench.support.fingerprints import fingerprint

NOT_OF_THE_RESULT = ("study", "threads", "figures")


def summary_of(config: dict) -> str:
    parts = [config[group]["name"] for group in ("dataset", "protocol", "selector", "tuner", "model")]
    words = [*(part for part in parts if part != "none"), f"seed{config['seed']}"]
    return re.sub(r"[^\w-]", "_", "-".join(words))


class JobNames:
    def __init__(self) -> None:
        self._identities: dict[str, str | None] = {}

    def _data(self, settings: Settings) -> str | None:
        """None where the data cannot be found: that job fails in its turn, and the others go on."""
        dataset, with_test = settings.protocol.describe(settings.dataset), settings.protocol.uses_test_file
        key = fingerprint([dataset, with_test])
        if key not in self._identities:
            self._identities[key] = None
            with suppress(UserError, OSError):
                self._identities[key] = data_identity(dataset, locate(dataset, with_test))
        return self._identities[key]

    def name(self, config: dict, settings: Settings) -> str:
        deciding = {key: value for key, value in config.items() if key not in NOT_OF_THE_RESULT}
        deciding["dataset"] = self._data(settings) or config["dataset"]
        return f"{summary_of(config)}-{fingerprint([deciding, settings.code()])[:10]}"
