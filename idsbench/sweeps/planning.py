"""Which jobs a sweep or a study consists of."""

from dataclasses import dataclass
from pathlib import Path

from idsbench.config.assembling import assemble
from idsbench.config.composing import Composer, is_hydras, replaced
from idsbench.config.describing import described
from idsbench.config.overrides import key_of
from idsbench.data.fetch import is_present
from idsbench.support import progress
from idsbench.support.catalogue import options
from idsbench.support.errors import UserError
from idsbench.sweeps.job_names import JobNames, summary_of

MOST_JOBS = 20_000
METHOD_GROUPS = ("experiment", "selector", "tuner", "model")
PATHS = ("path", "test_path")


@dataclass(frozen=True)
class Job:
    name: str  # Of its folder.
    label: str
    config: dict


def _benchmark_variants(composer: Composer, study: dict, overrides: list[str]) -> list[list[str]]:
    """A method on the command line takes the place of the study's methods, but not of its control."""
    own = ["figures=false", "importance=false", f"seed=range({study['seeds']})", *study["settings"].split()]
    if not {"dataset", "dataset.path"} & set(map(key_of, overrides)):
        real = (name for name in options("dataset", composer.own) if name != "file")
        present = [
            name for name in real if is_present(described(composer.config([f"dataset={name}"], ["dataset"])))
        ]
        if not present:
            raise UserError("No dataset is present. See `idsbench data list`, or name some with dataset=.")
        own.append(f"dataset={','.join(present)}")
    shared = [word for word in overrides if key_of(word).partition(".")[0] not in METHOD_GROUPS]
    is_named = any(key_of(word) in METHOD_GROUPS for word in overrides)
    methods = [
        replaced(own + method.split(), overrides) for method in ([""] if is_named else study["methods"])
    ]
    return [replaced(own + study["control"].split(), shared), *methods]


def _study_variants(composer: Composer, study: dict, overrides: list[str]) -> list[list[str]]:
    """Each paper's settings by its arms. The command line has the last word."""
    if study.get("methods"):
        return _benchmark_variants(composer, study, overrides)
    variants, protocol = [], {word for word in overrides if key_of(word) == "protocol"}
    for experiment, plan in study["plans"].items():
        baselines = [f"selector=none tuner=none model={model}" for model in plan["baselines"]]
        baselines = (plan.get("rivals", []) + baselines) if study["baselines"] else []
        # The other protocol's split ratios would only repeat the runs on a test file.
        named = [setting for setting in plan["settings"] if protocol <= set(setting.split())]
        for setting in named or plan["settings"]:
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
        for variant in _study_variants(composer, composer.config(choice, parts=[])["study"], rest)
    ]
    if sum(composer.count(variant, MOST_JOBS) for variant in variants) > MOST_JOBS:
        raise UserError(f"The sweep has more than {MOST_JOBS:,} jobs, which is the limit.")
    # With the seed changing fastest, jobs that run side by side do not wait for the same shared subset.
    return [
        job
        for variant in variants
        for job in composer.combinations(sorted(variant, key=lambda o: key_of(o) == "seed"))
    ]


def _with_absolute_paths(config: dict) -> dict:
    """Workers may start in another folder."""

    def absolute(dataset: dict) -> dict:
        return dataset | {
            key: str(Path(str(dataset[key])).expanduser().absolute()) for key in PATHS if dataset[key]
        }

    return config | {side: absolute(config[side]) for side in ("dataset", "target") if config.get(side)}


def plan(composer: Composer, overrides: list[str]) -> list[Job]:
    """Every job is composed and checked before the first one starts."""
    combinations = _combinations(composer, overrides)
    everywhere = set.intersection(*map(set, combinations)) if combinations else set()
    names, jobs = JobNames(), dict[str, Job]()
    with progress.task("Checking jobs", len(combinations)) as advance:
        for combination in combinations:
            config = composer.config(combination)
            name = names.name(config, assemble(config, composer.own))
            label = " ".join(word for word in combination if word not in everywhere).replace("'", "")
            jobs.setdefault(name, Job(name, label or summary_of(config), _with_absolute_paths(config)))
            advance(1)
    return list(jobs.values())
