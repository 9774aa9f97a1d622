"""What has to be said about a run, made from the facts in its result."""

from idsbench.data.labels import ATTACK
from idsbench.data.repeats import FREQUENT_FLOWS
from idsbench.pipeline.result import Findings, Result
from idsbench.readers.cells import bad_cells_note
from idsbench.support.errors import listed

MOSTLY = 0.5
# Near-duplicates are a leak if they add this much to the accuracy of looking up the nearest training row.
WORTH = 0.15


def has_test_file(result: Findings) -> bool:
    return any(file["role"] == "test" for file in result["dataset"]["files"])


def _stresses(result: Result) -> list[str]:
    asked = result["config"]["stress"] if result["stress"] else {}
    words = {
        "flipped_labels": "{:.3g}% of training labels flipped",
        "padding": "attacks padded by {:g} bytes a packet",
        "delay": "attacks delayed by {:g} s a packet",
    }
    scales = {"flipped_labels": 100}
    return [words[key].format(asked[key] * scales.get(key, 1)) for key in words if asked.get(key)]


def caveats(result: Result) -> list[str]:
    """What every output has to say, however small."""
    leaks = f"paper protocol leaks: {result['leaks']['test_rows_in_training']:,} test rows occur in training"
    found = {
        "synthetic data": result["dataset"]["synthetic"],
        leaks: result["leaks"]["protocol_leaks"],
        "near-duplicates leak": _twins_leak(result),
        f"stress check: {', '.join(_stresses(result))}": result["stress"],
    }
    return [caveat for caveat, holds in found.items() if holds]


def short_caveats(*results: Result) -> list[str]:
    """Each that holds for any of the runs, without what may differ between them."""
    return list(dict.fromkeys(caveat.partition(":")[0] for result in results for caveat in caveats(result)))


def recalls(matrix: list[list[int]]) -> list[float | None]:
    return [row[at] / sum(row) if sum(row) else None for at, row in enumerate(matrix)]


def _twins_leak(result: Findings) -> bool:
    twins = result["leaks"]["near_duplicates"]
    return bool(twins and twins["accuracy_with"] - twins["accuracy_without"] >= WORTH)


def leak_warnings(result: Findings) -> list[str]:
    found, twins = [], result["leaks"]["near_duplicates"]
    if twins and _twins_leak(result):
        advice = (
            "Test on traffic from another time."
            if has_test_file(result) or result["time"] or result["transfer"]
            else "Split by burst, session or capture with dataset.group=COLUMN, or test on later traffic "
            "with protocol=temporal or dataset.test_path."
        )
        found.append(
            f"THESE FIGURES LEAK: {twins['share']:.0%} of test rows have a near-duplicate in training. The "
            f"nearest training row has the right class for {twins['accuracy_with']:.0%} of test rows, but "
            f"for {twins['accuracy_without']:.0%} without the near-duplicates. {advice}"
        )
    if columns := result["leaks"]["suspicious_columns"]:
        found.append(
            f"SUSPICIOUSLY PERFECT: {listed(columns)} alone can tell attacks from benign rows, with a "
            f"balanced accuracy of up to {max(columns.values()):.1%}. If that comes from how the data was "
            "made or labelled, these figures leak: leave the column out with dataset.drop."
        )
    return found


def missed_classes(result: Findings) -> dict[str, str]:
    """The classes of which most test rows, or most test flows, are missed, with the counts."""
    matrices = {f"{result['repeats']['test_unit']}s": result["confusion"]["test"]}
    if result["per_flow"]:
        matrices["flows"] = result["per_flow"]["confusion"]["test"]
    missed: dict[str, str] = {}
    for unit, matrix in matrices.items():
        for at, (name, row) in enumerate(zip(result["dataset"]["classes"], matrix, strict=True)):
            if row[at] < MOSTLY * sum(row):
                missed.setdefault(name, f"{row[at]:,} of {sum(row):,} {unit} recognised")
    return missed


def miss_warnings(result: Findings) -> list[str]:
    found, missed = [], missed_classes(result)
    if missed:
        found.append(f"MOSTLY MISSED: {'; '.join(f'{name} ({how})' for name, how in missed.items())}.")
    types = sorted(result["detection"]["types"], key=lambda kind: -kind["rows"])
    names = [t["type"] for t in types if t["detection_rate"] < MOSTLY and t["type"] not in missed]
    if names and ATTACK not in missed:
        found.append(f"MOSTLY MISSED attack types, the commonest first: {listed(names, 6)}.")
    searches = [holder["search"]["select"] for holder in (result, *result["folds"])]
    lost = {at for search in searches for at in search["lost_classes"]}
    if names := [name for at, name in enumerate(result["dataset"]["classes"]) if at in lost]:
        found.append(
            f"LOST: all features detect {listed(names)}, but the subset that max_features allows does not."
        )
    frequent = result["repeats"]["frequent"]
    if frequent["misjudged_flows"] >= FREQUENT_FLOWS:  # Fewer are stray labels on such a row.
        found.append(
            f"MISJUDGED: the detector is wrong about {frequent['misjudged_flows']:,} of the "
            f"{frequent['flows']:,} flows that frequent rows stand for. No test figure includes them."
        )
    return found


def run_warnings(result: Result) -> list[str]:
    """What makes the headline figures misleading. It is shown before them."""
    unsaved = [f"NO DETECTOR IS SAVED, because {why}"] if (why := result["unsaved_because"]) else []
    stressed = [f"STRESS CHECK: {', '.join(_stresses(result))}."] if result["stress"] else []
    if result["stress"] and (rate := result["stress"]["detection_rate_unstressed"]) is not None:
        stressed[0] += f" As they were, {rate:.2%} of the test attacks are detected."
    return stressed + leak_warnings(result) + miss_warnings(result) + unsaved


def split_notes(result: Findings) -> list[str]:
    """What holds for this seed's split."""
    leaks, frequent, notes = result["leaks"], result["repeats"]["frequent"], []
    tested = result["dataset"]["rows"]["test"]
    overlap = f"{leaks['test_rows_in_training']:,} of {tested:,} test rows also occur in training"
    if leaks["protocol_leaks"]:
        notes.append(f"The paper protocol LEAKS: rows are split at random, and {overlap}.")
    elif leaks["test_rows_in_training"]:
        why = (
            "the test file is used whole"
            if has_test_file(result)
            else "time decides the split"
            if result["time"]
            else "their groups, or the protocol, put them there"
        )
        notes.append(f"{overlap}. They are scored, since {why}.")
    if made := leaks["synthetic_test_rows"]:
        notes.append(f"Classes were balanced before the split: {made:,} test rows are synthetic.")
    if left := result["dataset"]["dropped"].get("not_sampled"):
        notes.append(
            f"SAMPLED: the detector learnt from {result['dataset']['rows']['train']:,} training rows, rare "
            f"labels whole, and {left:,} rows were left unused (protocol.sample_rows). "
            "Every test row is scored."
        )
    future = [kind["type"] for kind in result["detection"]["types"] if not kind["seen"]]
    if result["time"] and future:
        notes.append(f"Attack types that occur only after the training rows: {listed(future, 40)}.")
    if result["transfer"] and (cause := result["transfer"]["not_alone_because"]):
        notes.append(f"The local rows alone could not be trained on. {cause}")
    if frequent["rows"] and not (has_test_file(result) or result["transfer"]):
        notes.append(
            "Frequent rows went to training before the split (protocol.frequent_share): "
            f"{frequent['rows']:,}, which keeps {frequent['flows']:,} flows from the test."
        )
    return notes


def data_notes(result: Findings) -> list[str]:
    """What holds for every run on this data."""
    data = result["dataset"]
    notes = ["SYNTHETIC DATA: these figures say nothing about real traffic."] if data["synthetic"] else []
    if unlabelled := data["dropped"].get("unlabelled"):
        notes.append(
            f"{unlabelled:,} rows are unlabelled: their label is empty or means unknown. They were neither "
            "trained on nor scored. If such a label means benign, add it to dataset.benign."
        )
    if timeless := data["dropped"].get("without_time"):
        notes.append(f"{timeless:,} rows have no time, and were neither trained on nor scored.")
    if data["bad_cells"]:
        notes.append(bad_cells_note(data["bad_cells"]))
    return notes + data["notes"]


def is_sampled(result: Findings) -> bool:
    return result["training"]["rows"] < result["training"]["offered_rows"]


def run_notes(result: Result) -> list[str]:
    """Everything, the warnings first."""
    training = result["training"]
    sample = f"The model was fitted on a sample: {training['rows']:,} of {training['offered_rows']:,} rows"
    sampled = [f"{sample} (model.max_rows)."] if is_sampled(result) else []
    return run_warnings(result) + data_notes(result) + split_notes(result) + sampled
