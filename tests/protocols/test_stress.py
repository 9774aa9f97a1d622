from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sensors
from support import flows, refusal, run

import idsbench

ZEEK = ["dataset=file", "dataset.path=conn.log", "model=lightgbm"]


def test_the_asked_share_of_labels_is_flipped_and_no_test_label():
    (plain,), (noisy,) = (
        idsbench.load_splits("dataset.rows=2000", f"stress.flipped_labels={s}") for s in (0, 0.2)
    )
    for part, share in {"train": 0.2, "validation": 0.2, "test": 0}.items():
        assert (getattr(plain, part)[1] != getattr(noisy, part)[1]).mean() == pytest.approx(share, abs=0.002)


def test_flipped_labels_hide_no_copy_of_the_true_ones():
    flows().assign(rule=lambda frame: (frame["label"] != "benign") * 7).to_csv("a.csv", index=False)
    result = run("run", "dataset=file", "dataset.path=a.csv", "model=knn", "stress.flipped_labels=0.3")
    assert "rule" in result["features"]["left_out"] and result["notes"][0].startswith("STRESS CHECK: 30%")
    assert result["stress"]["flipped_rows"] == 144


@pytest.mark.parametrize(("features", "size"), [("basic", "src_ip_bytes"), ("all", "orig_ip_bytes")])
def test_attacks_are_padded_and_delayed_as_their_packets_would_be(features, size):
    simulated = sensors.simulate(400)
    Path("conn.log").write_text(sensors.zeek_tsv(simulated, labelled=True))
    words = [*ZEEK, f"dataset.features={features}", "stress.padding=300", "stress.delay=2"]
    x = idsbench.load_splits(*words, "preprocessing=none")[0].test[0]
    for row in x.index:
        flow = simulated[row]
        sent, is_attack = flow.sizes[::2], flow.label != "benign"
        assert x[size][row] == sum(min(packet + 300 * is_attack, 1500) for packet in sent)
        if len(flow.sizes) > 1:
            assert x["duration"][row] == pytest.approx(
                flow.basic["duration"] + 2 * is_attack * (len(sent) - 1)
            )
    plain, stressed = run("plain", *words[:-2]), run("stressed", *words)
    assert stressed["stress"]["detection_rate_unstressed"] == plain["metrics"]["test"]["detection_rate"]
    assert [path.read_bytes() for path in sorted(Path("plain/detector").iterdir())] == [
        path.read_bytes() for path in sorted(Path("stressed/detector").iterdir())
    ]
    scores = [pd.read_parquet(f"{name}/predictions.parquet") for name in ("plain", "stressed")]
    assert np.array_equal(*(each["p_attack"][each["true"] == "benign"] for each in scores))


def test_columns_of_unknown_meaning_are_not_stressed():
    assert "dataset.features=basic" in refusal("run", "stress.padding=100", "model=knn")
