"""Cells, folders and publishers' layouts."""

import bz2
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import sensors
from pyarrow import parquet
from support import COMPOSER, audit, blocks_in, cli, load_dataset, real, refusal, run, traffic

from idsbench.config.describing import described
from idsbench.data.description import Description
from idsbench.preprocessing.encoder import Feature
from idsbench.readers import limits
from idsbench.readers.cells import as_numbers
from idsbench.readers.extractors import FACTS
from idsbench.readers.names import column_key
from idsbench.support.errors import UserError


def load(path, name="file", *overrides):
    return load_dataset(
        described(COMPOSER.config([f"dataset={name}", f"dataset.path='{path}'", *overrides], ["dataset"]))
    )


def loaded(frame, **keys):
    return load_dataset(Description(**keys), frame=frame)


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("0x18", 24),
        ("0XfF", 255),
        ("2.1 M", 2.1e6),
        ("3 k", 3000),
        ("1.5G", 1.5e9),
        ("4G", np.nan),
        ("0x", np.nan),
    ],
)
def test_a_cell_means_the_same_alone_and_among_words(cell, number):
    for others in ("", "word,1\n"):
        (block,) = blocks_in([f"a,b\n{cell},1\n{others}".encode()])
        np.testing.assert_equal(as_numbers(block.columns["a"])[0][0], number)


def test_a_stored_category_that_is_now_a_number_still_matches():
    (block,) = blocks_in([b"a,b\n0x18,1\nNONE!,1\n"])
    assert list(Feature("a", None, ["0x18", "none!", None]).read(block.columns["a"])) == ["0x18", "none!"]


@pytest.mark.parametrize(
    ("name", "words", "count"),
    [
        ("history", ["ShR", "Shr", "S", "s"], 4),
        ("path", ["ShADadFR", "ShADadfr"], 2),
        ("app", ["NetBIOS", "netbios", "DNS", "Dns"], 2),
    ],
)
def test_letter_case_counts_only_where_it_has_a_meaning(name, words, count):
    dataset = loaded(traffic(80).assign(**{name: np.resize(words, 80)}))
    assert dataset.columns[name].unique().size == count


def test_words_among_placeholders_are_categories_but_among_measures_gaps():
    frame = traffic(400).assign(method=["GET", "POST"] * 5 + ["0", "0.0"] * 195)
    frame["size"] = ["timeout"] * 3 + [str(size % 7) for size in range(40)] + ["0"] * 357
    dataset = loaded(frame)
    assert set(dataset.columns["method"]) == {"get", "post", "0"} and dataset.bad_cells == {"size": 3}


@pytest.mark.parametrize(("more", "overrides"), [("1.234.567;dos\n", []), ("", ["dataset.decimal=comma"])])
def test_points_between_thousands_can_be_settled(more, overrides):
    Path("a.csv").write_text(f"size;label\n3.482;benign\n139;dos\n{more}")
    assert load("a.csv", "file", *overrides).columns["size"][0] == 3482


def test_arff_as_weka_specifies_it():
    Path("a").write_text(
        "% Flows\n@relation r\n@attribute size numeric\n@attribute 'the app' {none, 'web, old'}\n"
        "@attribute label {normal,anomaly}\n@DATA\n1, 'web, old', normal % checked\n% 9,none,anomaly\n"
        "2\t'it\\'s'\tanomaly\n{0 3, 2 anomaly}, {5}\n{1 \"web, old\"}\n?,none,normal,{2}\n"
    )
    dataset = load("a")
    np.testing.assert_equal(dataset.columns["size"], [1, 2, 3, 0, np.nan])
    assert list(dataset.columns["the app"]) == ["web, old", "it's", "", "web, old", ""]
    assert dataset.y.tolist() == [0, 1, 1, 0, 0] and "2 ARFF rows have a weight" in dataset.notes[0]


def test_parquet_with_lists_bytes_empty_parts_and_partitions():
    table = pa.table(
        {"size": [1, 2], "ports": [[1, 2], None], "tag": [b"a", b"\xff"], "tcp": [{"syn": 1}, {"syn": 0}]}
    )
    for label, part in {"benign": table, "dos": table, "scan": table[:0]}.items():
        Path(f"flows/label={label}").mkdir(parents=True)
        parquet.write_table(part, f"flows/label={label}/part-0.parquet")
    Path("flows/_SUCCESS").touch()
    dataset = load("flows")
    assert list(dataset.columns) == ["size", "ports", "tag", "tcp.syn"] and dataset.y.tolist() == [0, 0, 1, 1]
    assert list(dataset.columns["tag"][:2]) == ["a", "\\xff"] and any(
        "no rows" in note for note in dataset.notes
    )


def test_every_table_in_a_folder_is_read_and_the_rest_is_named():
    Path("days").mkdir()
    text = traffic(50).to_csv(index=False).encode()
    files = {"dns.log": text, "license_server.csv": text, "mail.bz2": bz2.compress(text), "LICENSE": text}
    for name, content in (
        files | {"notes.md": b"Two days, both quiet.\n\nAsk the lab.\n", "a.png": b"\x89PNG\0"}
    ).items():
        Path("days", name).write_bytes(content)
    dataset = load("days")
    assert len(dataset) == 150 and dataset.notes == [
        "Skipped, as they hold no flows: 'LICENSE', 'a.png', 'notes.md'."
    ]


def test_a_distant_cell_in_a_workbook_is_refused():
    traffic(20).to_excel("a.xlsx", index=False)
    book = openpyxl.load_workbook("a.xlsx")
    book.active["ZZZ900000"] = "x"
    book.save("a.xlsx")
    with pytest.raises(UserError, match=r"far from its table.*column 18,278 and row 900,000"):
        load("a.xlsx")


def test_endless_empty_lines_are_refused(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes of empty lines in a row", 5000)
    with pytest.raises(UserError, match="empty lines"):
        blocks_in(b"\r\n" * 500 if at else b"a,b\n1,2\n" for at in range(10**9))


def test_running_out_of_memory_is_not_called_damage(monkeypatch):
    def exhausted(*arguments):
        raise pa.ArrowMemoryError("malloc failed")

    monkeypatch.setattr("pyarrow.csv.read_csv", exhausted)
    traffic(33).to_csv("a.csv", index=False)
    assert "Out of memory" in refusal("data", "audit", "dataset=file", "dataset.path=a.csv")


@pytest.mark.parametrize("benign", [[], ["*Normal*"]])
def test_hundreds_of_labels_serve_a_binary_task(benign):
    labels = [f"flow=From-Botnet-V{n}" for n in range(250)] + [
        "flow=From-Normal-V1",
        "flow=To-Background",
    ] * 25
    dataset = loaded(traffic(300).assign(label=labels), benign=benign)
    assert dataset.classes == ["benign", "attack"] and np.bincount(dataset.y + 2).tolist() == [25, 0, 25, 250]


def test_labels_come_from_the_path():
    Path("files").mkdir()
    for seed, name in enumerate(["1.benign", "1.mirai.syn", "2.mirai.udp"]):
        traffic(40, seed=seed).to_csv(f"files/{name}.csv", index=False)
    result = run(
        "run",
        "dataset=file",
        "dataset.path=files",
        r"dataset.label_in_path=\d+\.([a-z]+)[^/]*$",
        "dataset.task=multiclass",
        "model=knn",
    )
    assert result["dataset"]["classes"] == ["benign", "mirai"] and "label" in result["features"]["left_out"]
    assert "needs a group" in refusal(
        "data", "audit", "dataset=file", "dataset.path=files", "dataset.label_in_path=mirai"
    )


def test_cicflowmeters_versions_match_and_other_names_can_be_given():
    names = ["Total Backward Packets", "Flow Bytes/s", "Fwd Header Length", "Fwd Header Length.1"]
    rows = traffic(300)
    rows = pd.DataFrame(rows[["duration", "bytes", "rate", "rate"]].to_numpy(), columns=names).assign(
        label=rows["label"]
    )
    rows.to_csv("2017.csv", index=False)
    run("run", "dataset=file", "dataset.path=2017.csv", "model=lightgbm")
    cli("predict", "run", "2017.csv", "--out", "expected.csv")
    python = (
        rows.iloc[:, :3]
        .set_axis(["tot_bwd_pkts", "flow_byts_s", "fwd_header_len"], axis=1)
        .assign(tot_fwd_pkts=1)
    )
    python.to_csv("python.csv", index=False)
    assert "different extractors" in cli("predict", "run", "python.csv", "--out", "python_scores.csv")
    python.rename(columns={"flow_byts_s": "speed"}).to_csv("own.csv", index=False)
    assert "--rename" in refusal("predict", "run", "own.csv")
    cli("predict", "run", "own.csv", "--rename", "Speed=Flow Bytes/s", "--out", "own_scores.csv")
    assert (
        len({Path(name).read_text() for name in ("expected.csv", "python_scores.csv", "own_scores.csv")}) == 1
    )
    assert "bps" in load("2017.csv", "file", "dataset.rename={Flow Bytes/s: bps}").columns


def test_no_two_of_cicflowmeters_columns_share_a_key():
    assert len(set(map(column_key, FACTS["aliases"]))) == len(FACTS["aliases"])


def test_the_real_versions_of_cicflowmeter_have_the_same_columns():
    first, second = (
        {column_key(name) for name in pd.read_csv(path, nrows=0)}
        for path in sorted((real("sensors") / "cicflowmeter").iterdir())
    )
    corrected = set(map(column_key, pd.read_csv(next(real("cicids2017_corrected").iterdir()), nrows=0)))
    features = set(map(column_key, pd.read_csv(real("cicids2017_sample") / "sample.csv.gz", nrows=0)))
    assert features <= first and features - second == features - corrected == {"fwd header length.1"}


def test_a_bagit_archive_of_netflow():
    with zipfile.ZipFile("bag.zip", "w") as archive:
        rows = sensors.netflow(sensors.simulate(80)).replace(
            {"flood": "DDOS_attack-HOIC", "guessing": "SSH-Bruteforce", "scan": "Infilteration"}
        )
        archive.writestr("bag/data/NF-CICIDS2018-v3.csv", rows.to_csv(index=False))
        archive.writestr("bag/data/NetFlow_v3_Features.csv", "Feature,Description\nIN_BYTES,Bytes\n")
        archive.writestr("bag/bagit.txt", "BagIt-Version: 0.97\n")
    assert load("bag.zip", "nf_cse_cic_ids2018", "dataset.task=multiclass").classes == [
        "Benign",
        "BruteForce",
        "DDoS",
        "Infiltration",
    ]


def test_releases_without_a_header_or_a_label_column():
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.integers(9, size=(40, 47)))
    numbers.assign(category=["", " Fuzzers "] * 20, label=[0, 1] * 20).to_csv(
        "UNSW-NB15_1.csv", header=False, index=False
    )
    unsw = load("UNSW-NB15_1.csv", "unsw_nb15", "dataset.task=multiclass")
    assert (
        unsw.classes == ["Normal", "Fuzzers"] and len(unsw.columns) == 41 and unsw.y.tolist() == [0, 1] * 20
    )
    Path("kdd").mkdir()
    for name in ("kddcup.data_10_percent.gz", "corrected.gz"):
        numbers.iloc[:, :41].assign(label=["normal.", "smurf."] * 20).to_csv(
            f"kdd/{name}", header=False, index=False
        )
    kdd = load("kdd", "kdd99", "dataset.task=multiclass")
    assert kdd.classes == ["normal", "dos"] and (kdd.training_rows, len(kdd)) == (40, 80)
    Path("iot").mkdir()
    for name in ("BenignTraffic1", "DDoS-HTTP_Flood-", "Mirai-udpplain12", "XSS"):
        traffic(9).drop(columns="label").to_csv(f"iot/{name}.pcap.csv", index=False)
    assert load("iot", "ciciot2023", "dataset.task=multiclass").classes == ["Benign", "DDoS", "Mirai", "Web"]


@pytest.mark.parametrize(
    ("name", "rows", "classes", "absent"),
    [
        ("nf_unsw_nb15", 71_709, 10, "Label"),
        ("nf_ton_iot", 50_822, 10, "L4_DST_PORT"),
        ("nf_bot_iot", 45_317, 5, "DNS_QUERY_ID"),
        ("cse_cic_ids2018", 5594, 2, "Timestamp"),
        ("cic_ddos2019", 8000, 12, "Inbound"),
        ("ciciot2023", 19_252, 8, "label_binary"),
        ("iot23", 23_145, 4, "label"),
        ("ctu_mixed", 20_058, 2, "local_orig"),
    ],
)
def test_real_samples_load_by_name(name, rows, classes, absent):
    dataset = load(real(name), name, "dataset.task=multiclass")
    assert (len(dataset), len(dataset.classes)) == (rows, classes) and absent in dataset.left_out


@pytest.mark.parametrize(
    ("name", "rows", "extractor"),
    [
        ("zeek", 4504, "Zeek"),
        ("suricata", 3512, "Suricata"),
        ("argus", 6724, "Argus"),
        ("nfdump", 4593, "nfdump"),
    ],
)
def test_real_sensors_load(name, rows, extractor):
    found = audit(real("sensors") / name)
    assert (found["rows"], found["extractor"]) == (rows, extractor)
