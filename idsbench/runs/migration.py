"""Results of versions 0.1 and 0.2 get today's fields as they are read. Their files stay as they are."""

from idsbench.evaluation.operating import resolved
from idsbench.search.summary import search_summary

# Those versions kept the dataset's own notes only among the sentences that are now made from facts.
MADE_FROM_FACTS = (
    "SYNTHETIC DATA",
    "test rows also occur in training",
    "Classes were balanced before the split",
    "(model.max_rows)",
    "Words among numbers",
    "No detector is saved",
)


def upgraded(result: dict) -> dict:
    """Facts that were not recorded then are None or empty."""
    if "repeats" in result:
        return result
    data, leaks = result["dataset"], result["leaks"]
    notes = [note for note in result["notes"] if not any(part in note for part in MADE_FROM_FACTS)]
    has_test_file = any(file["role"] == "test" for file in data["files"])
    kept_duplicates = leaks["protocol_leaks"] and not result["config"]["protocol"]["paper_deduplicates"]
    for holder in (result, *result["folds"]):
        holder["search"] = {stage: search_summary(found) for stage, found in holder["search"].items()}
        holder["training"] |= {"vote": {}, "offsets": {}}
    for attacks in result["detection"]["attacks"].values():
        attacks["curve"] = attacks["curve"] and resolved(
            attacks["curve"], sum(result["confusion"]["test"][0])
        )
    return result | {
        "code": {},
        "unsaved_because": None,
        "dataset": data | {"notes": notes},
        "leaks": leaks | {"near_duplicates": None, "suspicious_columns": {}},
        "repeats": {
            "test_unit": "flow" if has_test_file or kept_duplicates else "distinct row",
            "distinct_test_rows": None,
            "test_flows": None,
            "frequent": {"rows": 0, "flows": 0, "misjudged_flows": 0},
        },
        "importance": [],
        **dict.fromkeys(("time", "transfer", "stress", "detector_bytes")),
        "per_flow": None,
        "per_distinct_row": None,
    }
