import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import flows, refusal, run, settings

from idsbench.pipeline import stages
from idsbench.readers.times import read_times
from idsbench.runs.detector_files import detector_files

OWN = ["dataset=file", "dataset.path=flows.csv", "protocol=temporal", "model=lightgbm"]


def split_of(frame, *overrides):
    frame.to_csv("flows.csv", index=False)
    chosen = settings(*OWN, *overrides)
    dataset = chosen.protocol.load(chosen.dataset)
    return dataset, chosen.protocol.split(dataset, *chosen.splitting)


@pytest.mark.parametrize("seed", range(4))
def test_no_row_is_later_than_one_of_a_later_part(seed):
    """Whatever the order of the file, with ties, groups, and a flood that goes on throughout."""
    rng = np.random.default_rng(seed)
    frame = pd.concat([flows(900), flows(900).iloc[[5] * 300]], ignore_index=True)
    frame = frame.assign(timestamp=1.7e9 + rng.integers(200, size=1200), site=rng.integers(9, size=1200))
    grouping = "dataset.group=site" if seed % 2 else "dataset.drop=site"
    _, split = split_of(frame, grouping, "false_alarm_budget=0.2", f"seed={seed}")
    (fold,) = split.folds
    parts = [fold.train, fold.validation, fold.calibration, fold.test]
    ends = [frame["timestamp"][part].agg(["min", "max"]).tolist() for part in parts]
    assert all(earlier[1] < later[0] for earlier, later in itertools.pairwise(ends))
    for part, (first, _), (following, _) in zip(parts, ends, ends[1:], strict=False):
        assert fold.flows[part].sum() == frame["timestamp"].between(first, following, "left").sum()
    assert fold.flows[fold.test].sum() == pytest.approx(240, abs=8) and fold.test_rows_in_training == 1
    assert sum(map(len, parts)) + sum(split.dropped.values()) == 1200


def test_the_future_changes_nothing_in_the_detector():
    frame, detectors = flows(1500), []
    later = frame.copy()
    later.loc[1200:, frame.columns[7:-2]] = 7
    later.loc[1200:, "label"] = ["benign", "worm"] * 150
    for each in (frame, later):
        each.to_csv("flows.csv", index=False)
        method = ["selector=hho_efdm", "tuner=mvo", "false_alarm_budget=0.1", "novelty=true"]
        detectors.append(detector_files(stages.run(settings(*OWN, *method)).detector))
    assert detectors[0] == detectors[1]


def test_a_run_names_the_futures_attacks_and_scores_each_period():
    frame = flows(1000)
    frame.loc[950:, "label"], frame.loc[:1, "timestamp"] = "worm", None
    frame.to_csv("flows.csv", index=False)
    result = run("run", *OWN, "figures=true")
    assert any("only after the training rows: 'worm'" in note for note in result["notes"])
    assert result["dataset"]["dropped"]["without_time"] == 2 and Path("run/figures/over_time.pdf").exists()
    saved, last = pd.read_parquet("run/predictions.parquet"), result["time"]["periods"][-1]
    assert (saved["time"].dt.tz_localize(None).to_numpy() == frame["timestamp"][saved["row"]]).all()
    own = saved[saved["time"] >= pd.Timestamp(last["start"] - 1e-4, unit="s", tz="UTC")]
    assert (last["rows"], last["accuracy"]) == (len(own), (own["true"] == own["predicted"]).mean())


TIMES = pd.Series(pd.date_range("2017-07-03 09:00", periods=8, freq="h").repeat(25))
TIMES = pd.concat([TIMES, TIMES + pd.Timedelta(days=1)], ignore_index=True)


@pytest.mark.parametrize(
    ("columns", "overrides"),
    [
        ({"time": "%d/%m/%Y %H:%M"}, ["dataset.day_first=true"]),
        ({"time": "%m/%d/%y %I:%M:%S %p"}, ["dataset.day_first=false"]),
        ({"Timestamp": "%-d/%-m/%Y %-I:%M"}, ["dataset.day_first=true", "dataset.day_starts=8"]),
        ({"Time": "%H:%M:%S", "Date": "%Y-%m-%d"}, []),
        ({"seen": "%Y%m%d%H%M%S"}, ["dataset.time=seen"]),
        ({"ts": "%b %d, %Y %H:%M:%S"}, []),
    ],
)
def test_times_as_they_are_written(columns, overrides):
    frame = (
        flows(400).drop(columns="timestamp").assign(**{n: TIMES.dt.strftime(f) for n, f in columns.items()})
    )
    dataset, _ = split_of(frame, *overrides)
    assert (pd.to_datetime(dataset.times.values, unit="s") == TIMES).all()
    assert not set(columns) & set(dataset.columns)


@pytest.mark.parametrize(
    ("layout", "overrides", "cause"),
    [
        ("%d/%m/%Y %H:%M", [], "dataset.day_first"),
        ("%d/%m/%Y %I:%M", ["dataset.day_first=true"], "without AM and PM"),
        ("%H:%M:%S", [], "no date or time"),
        ("2024-01-01", [], "too few different times"),
    ],
)
def test_unclear_times_are_refused(layout, overrides, cause):
    flows(400).assign(timestamp=TIMES.dt.strftime(layout)).to_csv("flows.csv", index=False)
    assert cause in refusal("run", *OWN, *overrides)


def test_one_late_day_settles_the_order_and_plain_numbers_serve_too():
    times = TIMES + pd.Timedelta(days=9)
    dataset, _ = split_of(flows(400).assign(timestamp=times.dt.strftime("%d.%m.%Y %H:%M")))
    assert (pd.to_datetime(dataset.times.values, unit="s") == times).all()
    dataset, split = split_of(flows(400).assign(timestamp=np.arange(400)[::-1] / 8))
    assert not dataset.times.is_calendar and split.folds[0].test.tolist() == list(range(80))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1709294400.5", "2024-03-01 12:00:00.5"),
        ("1709294400500", "2024-03-01 12:00:00.5"),
        ("45352.5", "2024-03-01 12:00"),
        ("20240301T130000+0100", "2024-03-01 12:00"),
        ("25/03/2024 12:05 AM", "2024-03-25 00:05"),
        ("25/Mar/2024:12:00:00 +0100", "2024-03-25 11:00"),
        *(
            (part, None)
            for part in ("12:00:01", "2024-03-01", "2021 11:44:10", "03/04/2024 12:00", "17.5", "")
        ),
    ],
)
def test_a_time_is_never_made_from_a_part(written, meant):
    (found,) = read_times(pd.Series([written], dtype="str"))
    assert found == pd.Timestamp(meant, tz="UTC") if meant else found is pd.NaT
