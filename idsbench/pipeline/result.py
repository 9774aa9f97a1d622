"""The content of `result.json`. docs/reference.md explains each field; notes are made from these facts."""

from functools import cache
from typing import Annotated, Any, Literal, NotRequired, cast

from pydantic import AfterValidator, TypeAdapter
from typing_extensions import TypedDict

from idsbench.data.near_duplicates import NearDuplicates
from idsbench.detection.importance import Importance
from idsbench.evaluation.metrics import Metrics, known_metric
from idsbench.evaluation.operating import Operating
from idsbench.pipeline.clock import STAGES
from idsbench.pipeline.over_time import OverTime
from idsbench.search.summary import SearchSummary

GROUPS = ("dataset", "protocol", "preprocessing", "balancer", "selector", "tuner", "model", "budget")
MetricName = Annotated[str, AfterValidator(known_metric)]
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


class Searches(TypedDict):
    select: SearchSummary
    tune: SearchSummary


class Training(TypedDict):
    rows: int
    offered_rows: int
    curves: dict[str, dict[str, list[float]]]
    vote: dict[str, float]  # Each member's weight.
    offsets: dict[str, float]  # By class.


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


class Transferred(TypedDict):
    target: str
    target_is_source: bool
    pool_rows: int
    local_rows: int
    local_attacks: int
    local_rows_alone: Metrics | None  # Of the same method and test, without the source.
    not_alone_because: str | None


class Stressed(TypedDict):
    flipped_rows: int
    detection_rate_unstressed: float | None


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
    importance: list[Importance]
    time: OverTime | None
    transfer: Transferred | None
    stress: Stressed | None
    folds: list[FoldSummary]


class Claim(TypedDict):
    dataset: str
    test_size: float | None
    called: str
    metric: MetricName
    value: float


class Baseline(TypedDict):
    name: str
    model: str | None
    metric: MetricName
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
    unsaved_because: str | None  # Why a detector that the run made is not in its folder.
    detector_bytes: int | None
    notes: list[str]
    seconds: dict[str, float]
    reused: dict[str, float]
    environment: dict[str, Any]


adapter = cache(TypeAdapter)


def checked_result(content: dict) -> Result:
    """Raises ValueError, LookupError or TypeError unless a report can rely on every part."""
    adapter(Result).validate_python(content, strict=True)
    result = cast(Result, content)
    config, detection, classes = result["config"], result["detection"], len(result["dataset"]["classes"])
    adapter(Published | None).validate_python(config["published"])
    protocol, dataset = config["protocol"], config["dataset"]
    names = [config[group]["name"] for group in GROUPS] + [result["environment"]["versions"]["idsbench"]]
    counts = [result["dataset"]["rows"]["read"], result["dataset"]["rows"]["test"]]
    counts += [dataset["rows"] or 0, dataset["rows_per_class"] or 0]
    counts += [protocol["folds"]] if result["protocol"] == "kfold" else []
    counts += [protocol["local_rows"]] if result["transfer"] else []
    adapter(dict[str, float]).validate_python(config["stress"] if result["stress"] else {}, strict=True)
    numbers = [protocol["test_size"], *(result["seconds"][stage] for stage in STAGES)]
    adapter(tuple[list[str], list[int], list[float]]).validate_python((names, counts, numbers), strict=True)
    matrices = [source["confusion"]["test"] for source in (result, result["per_flow"]) if source]
    curve = detection["attacks"]["all"]["curve"]
    if any({len(matrix), *map(len, matrix)} != {classes} for matrix in matrices):
        raise ValueError("a confusion matrix does not fit the classes")
    if not detection["false_alarm_rates"] or (curve and len(curve) != len(detection["false_alarm_rates"])):
        raise ValueError("a curve does not fit its false-alarm rates")
    return result
