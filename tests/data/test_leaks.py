"""Columns that give the label away, under any name, and those that only seem to."""

import numpy as np
import pandas as pd
import pytest
from support import cli, run, traffic

OWN = ["dataset=file", "dataset.path=a.csv", "model=knn"]
FRAME = traffic(900).sort_values("label", ascending=False, ignore_index=True)
ROWS, ATTACK, RNG = np.arange(900), FRAME["label"].to_numpy() == "attack", np.random.default_rng(0)
KIND = np.where(ATTACK, RNG.choice(["dos", "scan", "worm"], 900), "normal")


def spoilt(values, mark=np.nan):
    return pd.Series(values).mask(ROWS % 97 == 5, mark)


def sides(benign, attack):
    return np.where(ATTACK, RNG.choice(attack, 900), RNG.choice(benign, 900))


LEAKS = {
    "attackID": np.where(ATTACK, ROWS.astype(str), "---"),
    "attackDescription": np.where(ATTACK & (ROWS % 3 > 0), KIND, "-"),
    "detailedlabel": sides(["browser", "update"], ["c&c", "scan"]),
    "isMalicious": spoilt(ATTACK * 1, 1),
    "type": sides(["mail", "web"], ["dos", "scan"]),
    "with_gaps": spoilt(ATTACK * 7.0),
    "remark": np.where(ATTACK, RNG.integers(500, size=900), np.nan),
    **{f"x{n}": (kind == KIND) * 1 for n, kind in enumerate(["dos", "scan", "worm", "normal"])},
    "when": spoilt(1.7e9 + RNG.random(900) * 1e5, 0),
    "millis": spoilt(1.7e12 + RNG.integers(10**8, size=900)),
    "compact": 20240301000000 + RNG.integers(23, size=900) * 10000,
    "day_first": RNG.choice(["01.03.2024", "02.03.2024"], 900),
    "hour": [f"{8 + row % 9:02}:{row % 60:02}:00" for row in ROWS],
    "frame.time_relative": np.cumsum(RNG.pareto(0.7, 900)),
    "upTime": ROWS % 300 * 2.5,
    "n": spoilt(ROWS // 2),
    "peer": sides(["10.0.0.1", "10.0.0.2", "unknown"], ["10.0.0.66"]),
    "peer_number": sides([167772161, 167772162], [167772226, 167772227]),
    "Src Pt": RNG.integers(9, size=900),
    "destinationTransportPort": RNG.integers(9, size=900),
    "p1": RNG.choice([22, 53, 80, 443, 5000], 900),
    "p2": RNG.integers(32768, 61000, size=900),
}
INNOCENT = {
    **{name: RNG.lognormal(size=900) for name in ("ipv6.flow_label", "dnsLabelLen", "label_count")},
    "mpls_label": np.where(ATTACK, 0, RNG.choice([0, 16, 17], 900)),
    "threat_score": RNG.normal(ATTACK),
    "tls_version": RNG.choice(["1.1.0", "1.2.0"], 900),
    "dur_hms": [f"0:00:{second:02}" for second in RNG.integers(60, size=900)],
    "pkt_lens": RNG.choice(["60 52 40", "60 60 1500"], 900),
    "link_bps": RNG.choice([1.01e9, 1.05e9], 900),
    "window": RNG.choice([29200, 64240, 65535], 900),
    "land": ATTACK & (ROWS % 10 == 0),
}


def test_leaks_are_left_out_with_a_reason():
    FRAME.assign(**LEAKS).to_csv("a.csv", index=False)
    features = run("run", *OWN)["features"]
    assert features["available"] == list(FRAME.columns[:-1]) and features["left_out"].keys() == LEAKS.keys()


def test_innocent_columns_stay_and_raise_no_warning():
    FRAME.assign(**INNOCENT).to_csv("a.csv", index=False)
    result = run("run", *OWN)
    assert result["features"]["left_out"] == {} and result["notes"] == []


def test_a_flag_named_as_an_attack_stays_unless_it_is_a_copy():
    FRAME.assign(label=KIND, worm=KIND == "worm", is_dos=KIND == "dos").to_csv("a.csv", index=False)
    assert list(run("run", *OWN)["features"]["left_out"]) == ["is_dos"]


def test_a_feature_that_the_file_is_sorted_by_stays():
    FRAME.rename(columns={"bytes": "volume"}).sort_values("volume").to_csv("a.csv", index=False)
    assert run("run", *OWN)["features"]["left_out"] == {}


def first_line(*overrides):
    return next(
        line for line in cli("run", *overrides, "figures=false").splitlines() if "done in" not in line
    )


@pytest.mark.parametrize("column", [sides(["mon", "thu"], ["tue", "wed"]), spoilt(RNG.normal(9 * ATTACK))])
def test_a_nearly_perfect_column_stays_and_is_named_first(column):
    FRAME.assign(odd=column).to_csv("a.csv", index=False)
    assert first_line(*OWN).startswith("SUSPICIOUSLY PERFECT: 'odd' alone")


@pytest.mark.parametrize("shuffled", [False, True])
def test_bursts_of_near_duplicates_are_called_a_leak_until_they_are_groups(shuffled):
    burst = np.repeat(np.arange(100), 20)
    values = RNG.lognormal(2, 1, (100, 5))[burst] * RNG.normal(1, 1e-4, (2000, 5))
    frame = pd.DataFrame(values, columns=list("abcde")).assign(label=RNG.integers(2, size=100)[burst])
    frame = (
        frame.assign(burst=burst).sample(frac=1, random_state=0) if shuffled else frame.assign(burst=burst)
    )
    frame.to_csv("a.csv", index=False)
    assert "FIGURES LEAK: 100% of test rows" in (line := first_line(*OWN, "dataset.drop=burst"))
    assert "dataset.group" in line
    result = run("run", *OWN, "dataset.group=burst")
    assert result["leaks"]["near_duplicates"]["share"] == 0 and result["metrics"]["test"]["accuracy"] < 0.8


def test_a_label_that_means_unknown_is_neither_trained_on_nor_scored():
    words = ["NaN", "?", "-", "N/A", "Unknown", "", "NeedManualLabel", "---", "Background"]
    frame = FRAME.replace({"label": {"benign": "0", "attack": "1"}})
    frame.loc[::10, "label"] = words * 10
    frame.to_csv("a.csv", index=False)
    result = run("run", *OWN, "dataset.task=multiclass")
    assert result["dataset"]["classes"] == ["0", "1"] and result["dataset"]["dropped"]["unlabelled"] == 90
    assert np.sum(result["confusion"]["entire"]) == 810 and "90 rows are unlabelled" in result["notes"][0]
    assert run("again", *OWN, "dataset.benign=['0','-']")["dataset"]["dropped"]["unlabelled"] == 80
