"""Which jobs a sweep or a study consists of."""

import copy
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser

from idsbench import progress
from idsbench.cli.assembling import assemble
from idsbench.cli.composing import Composer, is_hydras, replaced
from idsbench.cli.overrides import key_of
from idsbench.data.dataset import data_identity
from idsbench.data.locate import locate
from idsbench.errors import UserError
from idsbench.fingerprints import fingerprint
from idsbench.settings import Settings

MOST_JOBS = 20_000
NOT_OF_THE_RESULT = ("study", "threads", "figures")


@dataclass(frozen=True)
class Job:
    name: str  # Of its folder: the same whenever the config, the data and the code are.
    label: str
    config: dict


def _study_variants(study: dict, overrides: list[str]) -> list[list[str]]:
    """Each paper's settings by its arms. The command line has the last word."""
    variants = []
    for experiment, plan in study["plans"].items():
        baselines = [f"selector=none tuner=none model={model}" for model in plan["baselines"]]
        baselines = (plan.get("rivals", []) + baselines) if study["baselines"] else []
        for setting in plan["settings"]:
            for arm in plan["arms"] + baselines:
                own = [
                    f"experiment={experiment}",
                    "figures=false",
                    f"seed=range({study['seeds']})",
                    *setting.split(),
                    *arm.split(),
                ]
                variants.append(replaced(own, overrides))
    return variants or [overrides]


def _combinations(composer: Composer, overrides: list[str]) -> list[list[str]]:
    overrides = [override for override in overrides if not is_hydras(override)]
    of_study = [override for override in overrides if key_of(override).partition(".")[0] == "study"]
    rest = [override for override in overrides if override not in of_study]
    variants = [
        variant
        for choice in composer.combinations(of_study)
        for variant in _study_variants(composer.config(choice)["study"], rest)
    ]
    parse = OverridesParser.create(composer.loader).parse_overrides
    sizes = (
        math.prod(
            sum(1 for _ in zip(range(MOST_JOBS + 1), axis.sweep_iterator(), strict=False))
            for axis in parse(variant)
            if axis.is_discrete_sweep()
        )
        for variant in variants
    )
    if sum(sizes) > MOST_JOBS:
        raise UserError(f"The sweep has more than {MOST_JOBS:,} jobs, which is the limit.")
    # With the seed changing fastest, jobs that run side by side do not wait for the same shared subset.
    return [
        job
        for variant in variants
        for job in composer.combinations(sorted(variant, key=lambda o: key_of(o) == "seed"))
    ]


def _data(settings: Settings, known: dict[str, str | None]) -> str | None:
    """None where the data cannot be found: that job fails in its turn, and the others go on."""
    key = fingerprint([settings.dataset, settings.protocol.uses_test_file])
    if key not in known:
        known[key] = None
        with suppress(UserError, OSError):
            known[key] = data_identity(
                settings.dataset, locate(settings.dataset, settings.protocol.uses_test_file)
            )
    return known[key]


def plan(composer: Composer, overrides: list[str]) -> list[Job]:
    """Every job is composed and checked before the first one starts."""
    combinations = _combinations(composer, overrides)
    everywhere = set.intersection(*map(set, combinations)) if combinations else set()
    own_code = [
        path.read_bytes().hex()
        for folder in ([composer.own, composer.own.parent] if composer.own else [])
        for path in sorted(folder.glob("*.py"))
    ]
    release = version("idsbench")
    composed: dict[tuple[str, ...], dict] = {}
    data: dict[str, str | None] = {}
    jobs: dict[str, Job] = {}
    with progress.task("Checking jobs", len(combinations)) as advance:
        for combination in combinations:
            # Composing is slow, and seeds need not be composed.
            seeds = [
                int(found[1]) for override in combination if (found := re.fullmatch(r"seed=(\d+)", override))
            ]
            rest = tuple(override for override in combination if not seeds or key_of(override) != "seed")
            if rest not in composed:
                composed[rest] = composer.config(list(rest))
            config: dict = copy.deepcopy(composed[rest]) | ({"seed": seeds[-1]} if seeds else {})
            identity = _data(assemble(config, composer.own), data)
            deciding = {key: value for key, value in config.items() if key not in NOT_OF_THE_RESULT}
            foreign = any(
                not str(part.get("_target_", "idsbench.")).startswith("idsbench.")
                for part in config.values()
                if isinstance(part, dict)
            )
            key = fingerprint(
                [deciding | {"dataset": identity or config["dataset"]}, release, own_code * foreign]
            )
            for name in ("path", "test_path"):  # Workers may start in another folder.
                config["dataset"][name] = config["dataset"][name] and str(
                    Path(str(config["dataset"][name])).expanduser().absolute()
                )
            label = " ".join(override for override in combination if override not in everywhere).replace(
                "'", ""
            )
            parts = [config[group]["name"] for group in ("dataset", "protocol", "selector", "tuner", "model")]
            slug = re.sub(
                r"[^\w-]",
                "_",
                "-".join([*(part for part in parts if part != "none"), f"seed{config['seed']}"]),
            )
            jobs.setdefault(key, Job(f"{slug}-{key[:10]}", label or slug, config))
            advance(1)
    return list(jobs.values())
