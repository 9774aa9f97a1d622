"""The content of `result.json`. docs/reference.md explains each field; notes are made from these facts."""

from contextlib import suppress
from functools import cache
from typing import Any, Literal, NotRequired, cast, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_json
from typing_extensions import TypedDict

from idsbench.clock import STAGES

GROUPS = ("dataset", "protocol", "preprocessing", "balancer", "selector", "tuner", "model", "budget")
Metrics = dict[str, float | None]
Matrix = list[list[int]]


class File(TypedDict):
    name: str
    role: str
    rows: int
    sha256: str
    release: str | None


class Data(TypedDict):
    name: str
    synthetic: bool
    classes: list[str]
    rows: dict[str, int]
    dropped: dict[str, int]
    identity: str
    files: list[File]
    bad_cells: dict[str, int]
    notes: list[str]  # What the dataset's description, or its files, have to say.


class NearDuplicates(TypedDict):
    rows: int  # The test rows that were looked at,
    share: float  # and the share of them with a near copy in training.
    # Of taking the nearest training row's class, with near copies allowed and not.
    accuracy_with: float
    accuracy_without: float


class Leaks(TypedDict):
    protocol_leaks: bool
    test_rows_in_training: int
    synthetic_test_rows: int
    near_duplicates: NearDuplicates | None
    suspicious_columns: dict[str, float]


class Frequent(TypedDict):
    """The rows that went to training before the split."""

    rows: int
    flows: int
    misjudged_flows: int


class Repeats(TypedDict):
    test_unit: Literal["distinct row", "flow"]  # What `metrics.test` counts.
    distinct_test_rows: int | None
    test_flows: int | None
    frequent: Frequent


class Features(TypedDict):
    available: list[str]
    selected: list[str]
    left_out: dict[str, str]


class Search(TypedDict):
    """A selector of one's own may add keys."""

    evaluations: int
    distinct: int
    fit_rows: int
    score_rows: int
    best_cost: float | None
    best_params: dict[str, Any]
    convergence: list[float]


class Searches(TypedDict):
    select: Search
    tune: Search


class Training(TypedDict):
    rows: int
    offered_rows: int
    curves: dict[str, dict[str, list[float]]]


class Attacks(TypedDict):
    rows: int
    detection_rate: float | None
    curve: list[float | None] | None  # None at a false-alarm rate that the benign rows cannot resolve.


class AttackType(TypedDict):
    type: str
    seen: bool
    rows: int
    detection_rate: float


class AttackKinds(TypedDict):
    all: Attacks
    seen: Attacks
    unseen: Attacks


class Operating(TypedDict):
    attacks: AttackKinds
    false_alarm_rates: list[float]
    types: list[AttackType]
    precision_at_attack_share: dict[str, float | None]


class Detection(Operating):
    false_alarm_budget: float | None
    threshold: float | None
    novelty_threshold: float | None


class MetricsByPart(TypedDict):
    test: Metrics
    train: Metrics
    entire: Metrics


class MatrixByPart(TypedDict):
    test: Matrix
    train: Matrix
    entire: Matrix


class PerFlow(TypedDict):
    metrics: MetricsByPart
    confusion: MatrixByPart


class FoldSummary(TypedDict):
    name: str
    rows: dict[str, int]
    features: dict[str, list[str]]
    disguised_labels: list[str]
    search: Searches
    training: Training
    leaks: dict[str, int]
    metrics: Metrics


class Findings(TypedDict):
    """What the pipeline finds."""

    protocol: str
    seed: int
    code: dict[str, str]
    dataset: Data
    split: str
    leaks: Leaks
    repeats: Repeats
    features: Features
    search: Searches
    training: Training
    metrics: MetricsByPart
    per_flow: PerFlow | None
    per_distinct_row: Metrics | None
    intervals: dict[str, list[float]]
    confusion: MatrixByPart
    per_class: dict[str, list[dict[str, Any]]]
    detection: Detection
    folds: list[FoldSummary]


class Claim(TypedDict):
    dataset: str
    test_size: float | None
    called: str
    metric: str
    value: float


class Baseline(TypedDict):
    name: str
    model: str | None
    metric: str
    value: float


class Published(TypedDict):
    """An experiment's `published` key."""

    system: str
    title: NotRequired[str]
    method: dict[Literal["preprocessing", "balancer", "selector", "tuner", "model"], str]
    note: str
    claims: list[Claim]
    baselines: list[Baseline]


class Result(Findings):
    """With what the run's folder adds."""

    format: int
    status: Literal["ok"]
    config: dict[str, Any]
    notes: list[str]
    seconds: dict[str, float]
    reused: dict[str, float]
    environment: dict[str, Any]


@cache
def _checker(kind: Any) -> TypeAdapter:
    return TypeAdapter(kind)


def search_summary(found: dict) -> Search:
    """What a search reported, as JSON values. A fact that it left out, or that makes no sense, is nothing."""
    summary: Any = {"evaluations": 0, "distinct": 0, "fit_rows": 0, "score_rows": 0, "best_cost": None}
    summary |= {"best_params": {}, "convergence": []}
    kinds = get_type_hints(Search)
    for key, value in found.items():
        with suppress(ValueError):
            text = to_json(
                value, inf_nan_mode="null", fallback=lambda item: getattr(item, "tolist", item.__repr__)()
            )
            summary[key] = _checker(kinds.get(key, Any)).validate_json(text)
    return summary


def checked_result(content: dict) -> Result:
    """Raises ValueError, LookupError or TypeError unless a report can rely on every part."""
    _checker(Result).validate_python(content, strict=True)
    result = cast(Result, content)
    config, detection, classes = result["config"], result["detection"], len(result["dataset"]["classes"])
    _checker(Published | None).validate_python(config["published"])
    protocol, dataset = config["protocol"], config["dataset"]
    names = [config[group]["name"] for group in GROUPS] + [result["environment"]["versions"]["idsbench"]]
    counts = [result["dataset"]["rows"]["read"], result["dataset"]["rows"]["test"]]
    counts += [dataset["rows"] or 0, dataset["rows_per_class"] or 0]
    counts += [protocol["folds"]] if result["protocol"] == "kfold" else []
    numbers = [protocol["test_size"], *(result["seconds"][stage] for stage in STAGES)]
    _checker(tuple[list[str], list[int], list[float]]).validate_python((names, counts, numbers), strict=True)
    matrices = [source["confusion"]["test"] for source in (result, result["per_flow"]) if source]
    curve = detection["attacks"]["all"]["curve"]
    if any({len(matrix), *map(len, matrix)} != {classes} for matrix in matrices):
        raise ValueError("a confusion matrix does not fit the classes")
    if not detection["false_alarm_rates"] or (curve and len(curve) != len(detection["false_alarm_rates"])):
        raise ValueError("a curve does not fit its false-alarm rates")
    return result
