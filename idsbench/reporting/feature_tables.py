"""What one run says of its features: what the search added, and what the detector relies on."""

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.result import Result
from idsbench.reporting.tables import Cell, Number, Table, count

FALL = "{:+.1%}"
MOST_CLASSES = 12


def size_scores(result: Result) -> tuple[str, dict[int, float]]:
    """The name of the search's metric, and the best value that it reached with each number of features."""
    objective = result["config"]["selector"].get("objective")
    name = objective if objective in METRICS else "accuracy"
    subsets = result["search"]["select"]["by_size"]
    scores = {
        len(each["features"]): each["loss"] if name == "brier" else 1 - each["loss"] for each in subsets
    }
    return name, scores


def search_table(result: Result) -> Table:
    search, names = result["search"]["select"], result["features"]["available"]
    start, found = set(search["start_features"]), set(search["found_features"])
    rows: list[list[Cell]] = []
    if start and search["convergence"]:

        def named(positions: set[int]) -> str:
            return ", ".join(name for at, name in enumerate(names) if at in positions)

        rows = [
            [
                "The start, by tree gain",
                count(len(start)),
                Number(search["convergence"][0], "{:.4f}"),
                "",
                "",
            ],
            [
                "The search's best",
                count(len(found)),
                Number(search["best_cost"], "{:.4f}"),
                named(found - start),
                named(start - found),
            ],
        ]
    note = "The search's best is used."
    if start == found:
        note = "The search found nothing better than its start."
    elif search["kept_start"]:
        note = "Boosted trees did no better with the search's best, so the start is used."
    return Table("search", "What the search added", ["Subset", "Features", "Cost", "In", "Out"], rows, note)


def importance_table(result: Result, most_classes: int | None = MOST_CLASSES) -> Table:
    classes = result["dataset"]["classes"][:most_classes]
    rows: list[list[Cell]] = [
        [
            found["feature"],
            Number(found["macro_f1"], FALL),
            *(Number(fall, FALL) for fall, _ in zip(found["by_class"], classes, strict=False)),
        ]
        for found in result["importance"]
    ]
    note = (
        "How far F1 falls on validation rows when one feature is shuffled. Features that repeat each other "
        "can each look unimportant."
    )
    return Table("importance", "Permutation importance", ["Feature", "Macro F1", *classes], rows, note)
