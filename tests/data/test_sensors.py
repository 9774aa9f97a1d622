"""Zeek, Suricata, NetFlow and captures: reading, labelling, and scoring one with another's detector."""

import bz2
import gzip
import json
import lzma
import os
import re
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sensors
from support import QUICK, ROUNDING, audit, blocks_in, cli, real, refusal, run

import idsbench
from idsbench.readers import packing
from idsbench.readers.basic import COUNTERS
from idsbench.readers.capture import whole_bytes

FLOWS = sensors.simulate(300)
BASIC = pd.DataFrame([flow.basic for flow in FLOWS])
SOURCES = {
    "zeek": sensors.zeek_tsv(FLOWS).encode(),
    "zeek json": sensors.json_lines(sensors.zeek_records(FLOWS)).encode(),
    "netflow": sensors.netflow(FLOWS).to_csv(index=False).encode(),
    "parquet": sensors.netflow(FLOWS).to_parquet(),
    "pcap": sensors.pcap(FLOWS),
    "pcapng": sensors.pcapng(FLOWS),
    "eve": sensors.json_lines(sensors.eve(FLOWS)).encode(),
    "vpc": sensors.vpc(FLOWS).encode(),
}
RULES = """
- {label: flood, src: 203.0.113.0/24, dst_port: 80, proto: UDP}
- {label: guessing, src: [198.51.100.7], dst_port: 20-23, proto: 6}
- {label: scan, src: 198.51.100.0/24}
"""


def table_of(source, *overrides):
    if isinstance(source, bytes):
        Path("traffic").write_bytes(source)
    printed = cli(
        "data",
        "flows",
        "traffic" if isinstance(source, bytes) else source,
        *overrides,
        "--out",
        "t.parquet",
        "--force",
    )
    return pd.read_parquet("t.parquet"), printed


def piped(content):
    """The path of a named pipe that gives the content in small pieces."""

    def write():
        with suppress(BrokenPipeError), Path("pipe").open("wb", buffering=0) as pipe:
            pipe.writelines(content[start : start + 3001] for start in range(0, len(content), 3001))

    Path("pipe").unlink(missing_ok=True)
    os.mkfifo("pipe")
    threading.Thread(target=write, daemon=True).start()
    return "pipe"


@pytest.mark.parametrize("name", ["zeek", "zeek json", "netflow", "pcap", "pcapng"])
def test_every_two_way_source_gives_the_true_basic_features(name):
    table, _ = table_of(SOURCES[name], "dataset.features=basic")
    pd.testing.assert_frame_equal(table[list(BASIC)], BASIC, check_dtype=False)


@pytest.mark.parametrize(("name", "cause"), [("eve", "link-layer"), ("vpc", "one-way")])
def test_other_sources_are_refused_the_basic_features(name, cause):
    Path("traffic").write_bytes(SOURCES[name])
    assert cause in refusal("data", "flows", "traffic", "dataset.features=basic", "--out", "t.csv")


@pytest.mark.parametrize("name", ["zeek", "zeek json", "netflow", "pcap", "eve", "vpc"])
def test_rules_label_every_source_alike_and_no_identifier_is_a_feature(name):
    Path("rules.yaml").write_text(RULES)
    table, _ = table_of(SOURCES[name], "dataset.rules=rules.yaml")
    assert table["label"].tolist() == [flow.label for flow in FLOWS]
    found = audit("traffic", "dataset.rules=rules.yaml")
    assert {rule["label"]: rule["flows"] for rule in found["rules"]} == {
        label: sum(flow.label == label for flow in FLOWS) for label in ("flood", "guessing", "scan")
    }
    marks = r"port|addr|orig_h|id\.|seen|local|alerted|start|uid|label|attack"
    assert not [name for name in found["feature_names"] if re.search(marks, name.lower())]


@pytest.mark.parametrize("name", ["zeek", "eve", "vpc"])
def test_rules_on_times_heed_their_zones(name):
    rule = "[{label: dos, start: '2024-03-01 09:00:10+01:00', end: '2024-03-01 08:00:19.9'}]"
    table, _ = table_of(SOURCES[name], f"dataset.rules={rule}")
    assert table.index[table["label"] == "dos"].tolist() == list(range(10, 20))


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("label: dos", "list of rules"),
        ("- {label: dos, src: 10.0.0.300}", "rule 1.src"),
        ("- {label: dos, dst_port: http}", "neither a port"),
        ("- {label: dos, sport: 1}", "no key rule 1.sport"),
        ("- {label: dos, src: }", "no value for 'src'"),
        ("- {label: dos, start: 2024-03-01}", "needs each flow's time"),
        ("- {label: dos", "cannot be read"),
    ],
)
def test_bad_rules_are_refused(rules, cause):
    Path("rules.yaml").write_text(rules)
    Path("traffic").write_bytes(SOURCES["netflow"])
    assert cause in refusal(
        "run", "dataset=file", "dataset.path=traffic", "dataset.rules=rules.yaml", "model=knn"
    )


def test_an_edit_to_the_rules_is_not_hidden_by_the_cache_and_an_idle_rule_is_named():
    Path("traffic").write_bytes(SOURCES["zeek"])
    Path("rules.yaml").write_text(RULES)
    before = audit("traffic", "dataset.rules=rules.yaml")
    Path("rules.yaml").write_text(RULES.replace("dst_port: 80", "dst_port: 81"))
    after = audit("traffic", "dataset.rules=rules.yaml")
    assert before["rules"][0]["flows"] > after["rules"][0]["flows"] == 0
    assert any("Rule 1 (flood) labels no flow" in note for note in after["notes"])


def test_zeeks_two_formats_and_iot_23s_read_alike():
    tsv, as_json = (table_of(SOURCES[name])[0] for name in ("zeek", "zeek json"))
    pd.testing.assert_frame_equal(tsv[list(as_json)], as_json)
    lines = sensors.zeek_tsv(FLOWS, labelled=True).splitlines()
    spaced = "\n".join("   ".join(line.rsplit("\t", 1)) if line.count("\t") > 9 else line for line in lines)
    pd.testing.assert_frame_equal(table_of(spaced.encode())[0].drop(columns="label"), tsv)


def test_what_is_no_flow_is_counted():
    table, printed = table_of(SOURCES["eve"])
    assert "300 of Suricata's events are not flows" in printed and set(table["tcp.tcp_flags"].dropna()) == {
        27,
        22,
    }
    assert "1 VPC records say NODATA" in table_of(SOURCES["vpc"])[1]
    header = (
        "version account-id interface-id srcaddr dstaddr srcport dstport protocol "
        "packets bytes start end action log-status\n"
    )
    assert len(table_of(header.encode() + SOURCES["vpc"])[0]) == 300
    table, printed = table_of(b"StartTime,Proto,SrcAddr,DstAddr,TotPkts\n1,man,0,0,0\n2,tcp,a,b,3\n")
    assert len(table) == 1 and "1 of Argus's records" in printed
    dump = b"ts,te,td,sa,da,ipkt,ibyt\n1,2,0.5,a,b,3,2.1 M\n"
    dump += b"Summary\nflows,bytes,packets,avg_bps,avg_pps,avg_bpp\n1,2,3,4,5,6\n"
    assert table_of(dump)[0]["ibyt"].tolist() == [2_100_000]


@pytest.mark.parametrize(
    "compress", [gzip.compress, bz2.compress, lzma.compress, lambda data: pa.compress(data, "zstd", True)]
)
def test_compression_is_known_by_content_in_files_and_pipes(compress):
    for name in ("zeek", "parquet"):
        expected, packed = table_of(SOURCES[name])[0], compress(SOURCES[name])
        pd.testing.assert_frame_equal(table_of(packed)[0], expected)
        pd.testing.assert_frame_equal(table_of(piped(packed))[0], expected)
        Path("cut").write_bytes(packed[: len(packed) // 2])
        assert "cut is truncated or damaged" in refusal("data", "flows", "cut", "--out", "cut.csv")


@pytest.mark.parametrize("name", ["pcap", "pcapng"])
def test_a_capture_that_is_cut_off_gives_its_whole_flows_and_says_so(name):
    whole = getattr(sensors, name)(FLOWS[:100])
    table, printed = table_of(SOURCES[name][: len(whole) + 30], "dataset.features=basic")
    pd.testing.assert_frame_equal(table[list(BASIC)], BASIC[:100], check_dtype=False)
    assert f"cut off or damaged after {len(whole):,} of" in printed


@pytest.mark.parametrize("name", ["pcap", "pcapng"])
def test_the_walk_over_damaged_records_ends_inside_the_file(name):
    rng, whole = np.random.default_rng(0), getattr(sensors, name)(FLOWS[:2])
    for _ in range(500):
        damaged = np.frombuffer(whole, np.uint8)[: rng.integers(10, len(whole))].copy()
        damaged[rng.integers(4, len(damaged), 9)] = rng.choice([0, 1, 255], 9)
        assert 0 <= whole_bytes(damaged.tobytes()) <= len(damaged)


def test_without_nfstream_the_message_gives_the_command(monkeypatch):
    monkeypatch.setattr("idsbench.readers.capture.find_spec", lambda name: None)
    Path("a.pcap").write_bytes(SOURCES["pcap"])
    assert "pip install" in refusal("data", "flows", "a.pcap", "--out", "a.csv")


def test_a_detector_from_zeeks_logs_scores_a_capture_and_netflow():
    Path("conn.log").write_text(sensors.zeek_tsv(sensors.simulate(900, seed=1), labelled=True))
    run("zeek", "dataset=file", "dataset.path=conn.log", "dataset.features=basic", "model=lightgbm")
    scores = {}
    for name in ("zeek", "pcap", "netflow"):
        Path("traffic").write_bytes(SOURCES[name])
        printed = cli("predict", "zeek", "traffic", "--out", "scores.csv", "--alerts", f"{name}.json")
        scores[name] = pd.read_csv("scores.csv")
        assert ("different extractors" in printed) == (name != "zeek")
        pd.testing.assert_frame_equal(scores[name], scores["zeek"])
    assert (
        np.mean((scores["pcap"]["predicted"] != "benign") == [flow.label != "benign" for flow in FLOWS])
        > 0.97
    )
    alert = json.loads(Path("pcap.json").read_text().splitlines()[0])
    flow = FLOWS[int(alert["alert"]["metadata"]["row"][0])]
    assert (alert["src_ip"], alert["dest_port"], alert["proto"]) == (
        flow.src,
        flow.dst_port,
        flow.proto.upper(),
    )
    assert pd.Timestamp(alert["timestamp"]).timestamp() == flow.time


@pytest.mark.filterwarnings("ignore::idsbench.TrafficWarning", "ignore::idsbench.ResultWarning")
@pytest.mark.parametrize("seed", range(4))
def test_the_same_rows_score_alike_from_a_file_a_pipe_and_a_data_frame(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    spellings = {
        "flags": ["0x18", "0X02", "24", "-", "0x29"],
        "size": ["2.1 M", "316", "1e3", "", "3 K"],
        "history": ["ShR", "Shr", "S", "-"],
        "proto": ["tcp", "TCP", "udp", "Udp"],
        "method": ["0", "0.0", "0", "0", "0", "0", "GET", "POST"],
    }
    cells = pd.DataFrame(
        {name: np.sort(rng.choice(words, 400))[:: rng.choice([1, -1])] for name, words in spellings.items()}
    )
    cells = cells.apply(lambda column: np.roll(column, rng.integers(400))).assign(
        rate=rng.random(400).round(2)
    )
    marks = cells.apply(lambda column: pd.factorize(column)[0] % 2).sum(axis=1)
    labelled = cells.assign(label=np.where(marks + rng.normal(size=400) > 3, "dos", "benign"))
    detector = idsbench.run(*QUICK, "model=mlp", data=labelled).detector
    expected = detector.predict(cells).filter(like="p_")
    assert expected.round(4).nunique().min() > 20
    monkeypatch.setattr(packing, "BLOCK_BYTES", int(rng.integers(300, 2000)))
    for content in (cells.to_csv(index=False), cells.to_json(orient="records", lines=True)):
        Path("rows").write_text(content)
        for route in ("rows", piped(content.encode())):
            np.testing.assert_allclose(detector.predict(route).filter(like="p_"), expected, **ROUNDING)
    np.testing.assert_allclose(
        detector.predict(pd.read_csv(piped(cells.to_csv(index=False).encode()))).filter(like="p_"),
        expected,
        **ROUNDING,
    )


def test_json_keys_may_come_and_go_and_change_their_type():
    lines = [b'{"a":1,"n":{"b":[1,2]}}\n', b'{"a":"-","c":true}\n', b'{"a":2.5,"n":{"b":[]}}\n']
    (block,) = blocks_in([b"".join(lines)])
    assert list(block.columns["a"]) == ["1", "", "2.5"] and list(block.columns["c"]) == ["", "true", ""]
    assert [list(block.names) for block in blocks_in(lines)] == [["a", "n.b"], ["a", "c"], ["a", "n.b"]]


def test_a_zeek_folder_gives_its_connections_and_names_the_rest():
    Path("logs").mkdir()
    Path("logs/conn.08.log.gz").write_bytes(gzip.compress(SOURCES["zeek"]))
    Path("logs/conn.log").write_bytes(SOURCES["zeek json"])
    Path("logs/dns.log").write_text("#separator \\x09\n#path\tdns\n#fields\tts\tquery\n1\ta\n")
    Path("logs/http.log").write_text('{"ts":1,"uri":"/"}\n')
    Path("logs/stderr.log").write_text("listening on eth0, with no filter\nreceived termination signal\n")
    found = audit("logs")
    assert found["rows"] == 600 and "'dns.log', 'http.log', 'stderr.log'" in found["notes"][0]
    assert "can be scored, but not trained on" in found["notes"][-1]


def test_data_flows_replaces_nothing_and_its_csv_reads_back_alike():
    Path("a.csv").write_text("dir,size,label\n->,1,benign\n=1+1,2.5,dos\n")
    assert "is an input" in refusal("data", "flows", "a.csv", "--out", "a.csv", "--force")
    cli("data", "flows", "a.csv", "--out", "b.csv")
    assert (
        "exists" in refusal("data", "flows", "a.csv", "--out", "b.csv")
        and "'=1+1" in Path("b.csv").read_text()
    )
    pd.testing.assert_frame_equal(table_of("b.csv")[0], table_of("a.csv")[0])


@pytest.mark.parametrize(
    ("name", "flows"), [("synscan.pcap", 1994), ("KakaoTalk_chat.pcap", 38), ("http_ipv6.pcap", 15)]
)
def test_reference_captures_have_as_many_flows_as_ndpi_counts(name, flows):
    assert len(table_of(real("captures") / "ndpi" / name)[0]) == flows


@pytest.mark.parametrize("name", ["wikipedia", "pppoe", "q-in-q", "mpls-in-vlan"])
def test_reference_captures_have_the_packets_and_bytes_of_zeeks_logs(name):
    def counts(ending):
        table = table_of(real("captures") / "zeek" / f"{name}.{ending}", "dataset.features=basic")[0]
        return Counter(table[["protocol", *COUNTERS]].itertuples(index=False, name=None))

    # One lone data packet comes from port 80, which Zeek takes for the answering side.
    ours, zeeks = counts("pcap"), counts("conn.log")
    turned = [[("tcp", 1, 0, 1500, 0)], [("tcp", 0, 1, 0, 1500)]] if name == "mpls-in-vlan" else [[], []]
    assert [list(ours - zeeks), list(zeeks - ours)] == turned


def test_a_flow_that_opens_with_an_answer_belongs_to_the_other_side():
    Path("rules.yaml").write_text("- {label: flood, src: 111.0.0.0/8, dst: 192.168.0.13, dst_port: 554}")
    found = audit(real("captures") / "hcrl/dos-synflooding-3.pcap.gz", "dataset.rules=rules.yaml")
    assert found["rules"][0]["flows"] == pytest.approx(11_843, abs=15)
