"""`predict` on a stream, and its alerts."""

import ipaddress
import json
import os
import re
import signal
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sensors
from support import COMMAND, cli, flows, refusal, run

from idsbench.detection import eve, past
from idsbench.detection.flow_fields import community_id
from idsbench.preprocessing.window import Window
from idsbench.readers import limits, live

NEW = flows(600, day=1)
HEADER, *LINES = NEW.to_csv(index=False).splitlines(keepends=True)
ZEEK = sensors.simulate(300, seed=1)


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("monitor") / "run", "model=lightgbm", "dataset.rows=2000")
    return folder


@pytest.fixture(scope="module")
def zeek_detector(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zeek")
    (folder / "conn.log").write_text(sensors.zeek_tsv(sensors.simulate(600), labelled=True))
    run(
        folder / "run",
        "dataset=file",
        f"dataset.path={folder}/conn.log",
        "dataset.features=basic",
        "model=lightgbm",
    )
    return folder / "run"


def streamed(detector, pieces, *options):
    """Each piece arrives on its own. Returns what was printed."""

    def write():
        with Path("pipe").open("w") as pipe:
            for piece in pieces:
                print(piece, end="", file=pipe, flush=True)
                time.sleep(0.02)

    Path("pipe").unlink(missing_ok=True)
    os.mkfifo("pipe")
    threading.Thread(target=write, daemon=True).start()
    return cli("predict", detector, "pipe", "--out", "streamed.csv", *options)


def scored_alike(detector, text):
    Path("clean").write_text(text)
    cli("predict", detector, "clean", "--out", "clean.csv")
    return Path("clean.csv").read_text() == Path("streamed.csv").read_text()


def alerts(name="eve.json"):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


@pytest.mark.parametrize("together", [True, False])
def test_bad_lines_are_counted_and_cost_no_other_row(detector, together, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes in one line", 2**17)
    bad = ["cut,off\n", LINES[0].rstrip() + ",more\n", '2024,"never closed\n', "x" * 2**23 + "\n", "\0\0\n"]
    pieces = [
        piece for at, line in enumerate(bad) for piece in ("".join(LINES[at * 100 : at * 100 + 100]), line)
    ]
    pieces = [HEADER, *pieces, HEADER, *LINES[500:503], "".join(LINES[503:])]
    printed = streamed(detector, ["".join(pieces)] if together else pieces)
    assert "5 bad lines were skipped" in printed and scored_alike(detector, HEADER + "".join(LINES))


@pytest.mark.parametrize("form", ["json", "tsv"])
def test_so_are_those_of_a_sensors_log(zeek_detector, form):
    text = sensors.json_lines(sensors.zeek_records(ZEEK)) if form == "json" else sensors.zeek_tsv(ZEEK)
    lines = text.splitlines(keepends=True)
    bad = [lines[50][:40] + "\n", "[1, 2]\n", '{"other": 1}\n', '{"a":' * 900 + "1" + "}" * 900 + "\n"]
    printed = streamed(zeek_detector, ["".join(lines[:99]), *bad, "".join(lines[99:200] + bad + lines[200:])])
    assert "8 bad lines were skipped" in printed and scored_alike(zeek_detector, text)


def test_a_stream_of_the_wrong_kind_is_still_refused(detector):
    Path("a.csv").write_text("size,rate\n1,2\n")
    assert "lacks columns" in refusal("predict", detector, "a.csv", "--follow")
    assert "one log file" in refusal("predict", detector, ".", "--follow")


def test_a_followed_log_is_read_across_renaming_and_truncation(monkeypatch):
    monkeypatch.setattr(live, "PAUSE", 0)
    log = Path("log")
    log.write_text("a\nb")

    def append(path, text):
        with Path(path).open("a") as file:
            file.write(text)

    steps = [
        lambda: append(log, "c\n"),
        lambda: log.rename("old"),
        log.touch,
        lambda: append("old", "late\n"),
        lambda: (append("old", "cut"), append(log, "new\n")),
        lambda: log.write_text("emptied, and longer\n"),
    ]
    turns, read = iter(step for each in steps for step in (*[int] * 3, each, *[int] * 3)), []

    def goes_on():
        return (step := next(turns, None)) and (step() or True)

    with (
        pytest.raises(live.Stopped),
        live.LiveSource(log, follows=True, goes_on=goes_on).open() as (_, content),
    ):
        read.extend(content.chunks)
    assert b"".join(read) == b"a\nbc\nlate\ncut\nnew\nemptied, and longer\n"


def test_a_monitor_reports_as_time_passes_and_a_signal_closes_its_outputs(detector):
    Path("log").write_text(NEW.assign(jitter=NEW["jitter"] * 30).to_csv(index=False) + "ragged\n")
    words = [
        "predict",
        detector,
        "log",
        "--follow",
        "--out",
        "out.parquet",
        "--alerts",
        "eve.json",
        "--merge",
        "999",
    ]
    with subprocess.Popen(
        [*COMMAND, *words, "--every", "0.2"], stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as running:
        try:
            said = [running.stderr.readline() for _ in range(3)]
            assert "600 rows" in said[0] and "'ragged'" in said[1] and re.match("DRIFT.*calibrate", said[2])
            Path("log").rename("log.1")
            Path("log").write_text(HEADER + "".join(LINES[:50]) + LINES[50][:-3])
            next(line for line in running.stderr if "In all: 650 rows" in line)
        finally:
            running.send_signal(signal.SIGTERM)
        assert "650 rows" in running.communicate()[0] and running.returncode == 0
    scores = pd.read_parquet("out.parquet")
    assert scores["row"].tolist() == list(range(650))
    assert (
        sum(int(a["alert"]["metadata"]["count"][0]) for a in alerts())
        == (scores["predicted"] != "benign").sum()
    )


def test_repeats_of_one_class_and_pair_of_hosts_become_one_alert(detector, monkeypatch):
    flood = (
        NEW[NEW["label"] == "dos"]
        .iloc[[0] * 300]
        .assign(timestamp=1.7e9 + np.arange(300), src_ip=["10.0.0.1", "10.0.0.2"] * 150)
    )
    flood.to_csv("flood.csv", index=False)
    cli("predict", detector, "flood.csv", "--alerts", "eve.json", "--merge", "200")
    found = sorted(
        (a["src_ip"], a["timestamp"][14:19], *(a["alert"]["metadata"][key][0] for key in ("count", "last")))
        for a in alerts()
    )
    assert found[:2] == [
        ("10.0.0.1", "13:20", "100", "2023-11-14T22:16:38.000000+0000"),
        ("10.0.0.1", "16:40", "50", "2023-11-14T22:18:18.000000+0000"),
    ]
    monkeypatch.setattr(eve, "MOST_WAITING", 1)
    cli("predict", detector, "flood.csv", "--alerts", "crowded.json", "--merge", "200")
    assert len(found) == 4 and len(alerts("crowded.json")) == 300


def test_every_field_has_the_one_type_of_suricatas_schema(detector):
    hosts = ["10.0.0.1", "fe80::1%eth0", "aa:bb:cc:dd:ee:ff", "167772161", "-", "printer"]
    NEW.assign(src_ip=hosts * 100, dst_port=["80", "0x0050", "http", "", "70000", "80.0"] * 100).to_csv(
        "a.csv", index=False
    )
    cli("predict", detector, "a.csv", "--alerts", "eve.json")
    types = {"src_port": int, "dest_port": int, "alert": dict}
    types |= dict.fromkeys(["timestamp", "event_type", "src_ip", "dest_ip", "proto", "community_id"], str)
    inner = dict.fromkeys(["gid", "signature_id", "rev", "severity"], int) | {"metadata": dict}
    inner |= dict.fromkeys(["action", "signature", "category"], str)
    for alert in alerts():
        assert all(type(value) is types[key] for key, value in alert.items())
        assert {key: type(value) for key, value in alert["alert"].items()} == inner
        assert all(type(word) is str for words in alert["alert"]["metadata"].values() for word in words)
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+[+-]\d+", alert["timestamp"])
    assert {ipaddress.ip_address(a["src_ip"]).compressed for a in alerts() if "src_ip" in a} == {
        "10.0.0.1",
        "fe80::1",
    }
    assert {a.get("dest_port") for a in alerts()} == {80, None}


def test_a_date_and_a_clock_give_the_flows_time(detector):
    NEW.drop(columns="timestamp").assign(Date="2024-03-01", Time="12:30:05").to_csv("a.csv", index=False)
    cli("predict", detector, "a.csv", "--alerts", "eve.json")
    assert {alert["timestamp"] for alert in alerts()} == {"2024-03-01T12:30:05.000000+0000"}


def test_the_community_id_is_the_published_one_in_both_directions():
    one, other = ("128.232.110.120", 34855), ("66.35.250.204", 80)
    for ends in (one + other, other + one):
        flow = dict(zip(["src_ip", "src_port", "dest_ip", "dest_port"], ends, strict=True))
        assert community_id(flow | {"proto": "TCP"}) == "1:LQU9qZlK+B5F3KDmev6m5PMibrg="
        assert community_id(flow | {"proto": "ICMP"}) is None


def test_a_window_keeps_the_active_groups_and_forgets_the_quietest(monkeypatch):
    monkeypatch.setattr(past, "MOST_CELLS", 9 * 40)
    memory, forgotten = past.Past(Window(3, "sequence"), 1), 0
    for step in range(50):
        groups = pd.Categorical(["steady", *(f"{step} {n}" for n in range(9))])
        inputs, dropped = memory.expand(np.full((10, 1), step, np.float32), [groups])
        forgotten += dropped
    assert inputs[0].tolist() == [47, 48, 49] and 400 < forgotten < 450


def test_an_error_that_is_not_damage_is_not_called_damage(detector, monkeypatch):
    def missing(*_):
        raise OSError("libsomething.so: cannot open shared object file")

    NEW.to_csv("a.csv", index=False)
    monkeypatch.setattr("idsbench.support.devices._has_gpu", lambda: False)
    assert "no GPU" in refusal("predict", detector, "a.csv", "--device", "cuda")
    monkeypatch.setattr("idsbench.models.boosting.LightGBM.probabilities", missing)
    assert "is whole, but cannot run here" in refusal("predict", detector, "a.csv")
