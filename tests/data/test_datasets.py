import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import cli, flows, load_dataset, real, settings

from idsbench.data.audit import audit
from idsbench.protocols.overlap import overlaps
from idsbench.support.errors import UserError


def load(*overrides):
    return load_dataset(settings(*overrides).dataset)


def audited(*overrides):
    return audit(dataset := load(*overrides), overlaps(dataset, settings(*overrides).protocol, 0), 0)


@pytest.mark.parametrize(
    ("name", "folder", "rows", "features", "classes", "left_out"),
    [
        ("nsl_kdd", "nsl_kdd", 125_973 + 22_544, 41, 5, {"difficulty"}),
        ("cicids2017", "cicids2017_sample", 16_011, 77, 7, set()),
        ("cicids2017", "cicids2017_excerpt", 9_971, 77, 5, {"Destination Port"}),
        (
            "cicids2017_corrected",
            "cicids2017_corrected",
            43_419,
            82,
            7,
            {"id", "Flow ID", "Timestamp", "Attempted Category"},
        ),
        ("unsw_nb15", "unsw_nb15", 82_332, 42, 10, {"id", "label"}),
        ("ton_iot", "ton_iot", 211_043, 33, 10, {"src_ip", "dst_port", "label"}),
        ("rpl_cooja", "rpl_cooja", 189_932, 14, 5, {"Unnamed: 0"}),
    ],
)
def test_public_data(name, folder, rows, features, classes, left_out):
    dataset = load(f"dataset={name}", f"dataset.path='{real(folder)}'", "dataset.task=multiclass")
    assert (len(dataset), len(dataset.columns), len(dataset.classes)) == (rows, features, classes)
    assert left_out <= dataset.left_out.keys() and not dataset.bad_cells and not dataset.synthetic
    assert dataset.classes[0].lower() in ("benign", "normal") and dataset.y.min() == 0
    assert name != "rpl_cooja" or (len(set(dataset.groups)), len(set(dataset.series))) == (20, 240)


def test_the_audit_finds_the_known_defects():
    assert len(audited("dataset=nsl_kdd", f"dataset.path='{real('nsl_kdd')}'")["only_in_test"]) == 17
    assert audited("dataset=cicids2017", f"dataset.path='{real('cicids2017_sample')}'")["duplicates"] == 3104
    excerpt = audited("dataset=cicids2017", f"dataset.path='{real('cicids2017_excerpt')}'")
    assert ["Fwd Header Length", "Fwd Header Length.1"] in excerpt["identical_columns"]
    assert excerpt["infinities"].keys() == {"Flow Bytes/s", "Flow Packets/s"}
    assert "testing set" in cli("data", "audit", "dataset=unsw_nb15", f"dataset.path={real('unsw_nb15')}")


def test_the_audit_counts_planted_defects():
    frame = flows().assign(
        flat=1, twin=lambda rows: rows["ttl"], hint=lambda rows: rows["label"].factorize()[0] % 3
    )
    frame["jitter"] = np.r_[np.inf, np.nan, np.nan, frame["jitter"][3:]]
    relabelled = frame[frame["label"] == "dos"][-2:].assign(label="benign")
    pd.concat([frame, frame[10:15], relabelled]).to_csv("train.csv", index=False)
    pd.concat([frame[20:27], frame[30:31].assign(label="worm", ttl=-1)]).to_csv("test.csv", index=False)
    found = audited(
        "dataset=file", "dataset.path=train.csv", "dataset.test_path=test.csv", "dataset.drop=[twin]"
    )
    assert (found["duplicates"], found["equal_rows_with_different_labels"]) == (5, 4)
    assert found["overlap"] == [{"protocol": "strict", "test_rows": 8, "also_in_training": 7}]
    assert (found["constant_columns"], found["only_in_test"]) == (["flat"], ["worm"])
    assert (found["infinities"], found["gaps"]) == ({"jitter": 1}, {"jitter": 2})
    assert next(iter(found["single_column_accuracy"])) == "hint"


def test_nsl_kdd_as_arff_equals_the_text():
    chosen = settings("dataset=nsl_kdd").dataset
    rows = pd.read_csv(real("nsl_kdd") / "KDDTrain+.txt", names=chosen.columns, nrows=500)
    rows.to_csv("KDDTrain+.txt", header=False, index=False)
    rows = rows.iloc[:, :41].assign(**{"class": np.where(rows["label"] == "normal", "normal", "anomaly")})
    header = "".join(f"@attribute '{name}' real\n" for name in rows)
    Path("KDDTrain+.arff").write_text(
        f"@relation 'KDDTrain'\n{header}@data\n{rows.to_csv(header=False, index=False)}"
    )
    text, arff = (load("dataset=nsl_kdd", f"dataset.path='KDDTrain+.{suffix}'") for suffix in ("txt", "arff"))
    assert pd.DataFrame(text.columns).equals(pd.DataFrame(arff.columns)) and np.array_equal(text.y, arff.y)
    assert len(load("dataset=nsl_kdd", "dataset.path=.")) == 500


def test_both_cicids_archives_read_alike_and_once():
    labels = ["BENIGN", "DDoS", "Web Attack – Sql Injection"]
    plain = [
        " Destination Port, Fwd Header Length, Fwd Header Length,Flow Bytes/s, Label",
        *(f"80,{n},{n},Infinity,{label}" for n, label in enumerate(labels)),
    ]
    ids = [
        "Flow ID, Source IP, Source Port, Destination IP, Timestamp,",
        *["1e5,10.0.0.1,1,10.0.0.2,6/7/2017 8:59,"] * 3,
    ]
    Path("data").mkdir()
    with zipfile.ZipFile("data/MachineLearningCSV.zip", "w") as archive:
        archive.writestr("MachineLearningCVE/Thursday.csv", "\r\n".join(plain).replace("–", "\ufffd"))
    with zipfile.ZipFile("data/GeneratedLabelledFlows.zip", "w") as archive:
        lines = [*map(str.__add__, ids, plain), *["," * 9] * 288_602]
        archive.writestr("TrafficLabelling /Thursday.csv", "\r\n".join(lines).encode("cp1252"))
    for path in ("data", *Path("data").iterdir()):
        dataset = load("dataset=cicids2017", f"dataset.path={path}")
        assert dataset.classes == ["BENIGN", "DoS", "WebAttack"] and dataset.y.tolist() == [0, 1, 2]
        assert list(dataset.columns) == ["Fwd Header Length", "Fwd Header Length.1", "Flow Bytes/s"]


def test_attempted_flows_are_benign_unless_ignored():
    Path("a.csv").write_text(
        "size,Label,Attempted Category\n1,BENIGN,-1\n2,Botnet - Attempted,0\n3,Botnet,-1\n"
    )
    overrides = ["dataset=cicids2017_corrected", "dataset.path=a.csv"]
    assert load(*overrides).y.tolist() == [0, 0, 1]
    assert load(*overrides, "dataset.ignore=['* - Attempted']").y.tolist() == [0, -1, 1]


def test_swapped_unsw_files_are_told_apart():
    for name, rows in {"training": 10, "testing": 20}.items():
        frame = pd.DataFrame({"dur": np.arange(rows) / 7, "attack_cat": ["Normal", "DoS"] * (rows // 2)})
        frame.to_csv(f"UNSW_NB15_{name}-set.csv", index=False)
    dataset = load("dataset=unsw_nb15", "dataset.path=.")
    assert dataset.training_rows == 20 and "swapped" in dataset.notes[0]
    shutil.move("UNSW_NB15_training-set.csv", "other.csv")
    dataset = load("dataset=unsw_nb15", "dataset.path=.")
    assert len(dataset) == 20 and "No test file" in dataset.notes[0]


@pytest.mark.parametrize(
    ("dataset", "labels", "cause"),
    [
        ("cicids2017", ["BENIGN", "DDoS", "Worm"], "no label 'Worm'"),
        ("file", ["dos", "", "?"], "which label is benign"),
        ("file", ["dos", "scan"], "which label is benign"),
        ("file", ["0", "1", "2"], "which label is benign"),
        ("file", ["benign", "normal", "dos"], "which label is benign"),
        ("file", ["benign", "BENIGN"], "one class only"),
    ],
)
def test_doubtful_labels_are_refused(dataset, labels, cause):
    pd.DataFrame({"size": 1, "Label": labels}).to_csv("a.csv", index=False)
    with pytest.raises(UserError, match=cause):
        load(f"dataset={dataset}", "dataset.path=a.csv")


def test_identifiers_are_recognised_by_name_and_by_content():
    frame, rng = flows(), np.random.default_rng(0)
    frame = frame.assign(
        a=rng.permutation(600),
        b=frame["src_ip"],
        c=frame["timestamp"].dt.strftime("%d.%m.%Y %H:%M"),
        d=1.7e9 + rng.random(600) * 1e4,
        e=[f"C{n:x}z" for n in range(600)],
        f=np.arange(600) * 3,
    )
    frame.rename(columns={"src_ip": "id.orig_h", "dst_port": "L4_DST_PORT"}).to_csv("a.csv", index=False)
    dataset = load("dataset=file", "dataset.path=a.csv")
    assert list(dataset.columns) == list(frame.columns[5:-7])
    assert "L4_DST_PORT" in load("dataset=file", "dataset.path=a.csv", "dataset.keep=[l4_dst_port]").columns
