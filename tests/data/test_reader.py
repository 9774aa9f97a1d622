"""A table as people save it reads as the clean one does."""

import gzip
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import settings as examples
from hypothesis import strategies as st
from support import blocks_in, flows, load_dataset, settings

from idsbench.data.description import Description
from idsbench.pipeline import stages
from idsbench.readers import limits, packing
from idsbench.support.errors import UserError

TABLE = flows(300).replace({"service": {"dns": "café"}, "label": {"scan": "Web Attack – XSS"}})
TABLE.loc[[5, 9], "duration"] = [np.inf, np.nan]
CLEAN = TABLE.to_csv(index=False)
HEADER, *LINES = CLEAN.splitlines()


def arff():
    attributes = [f"@attribute '{name}' string" for name in TABLE]
    rows = TABLE.to_csv(index=False, header=False, na_rep="?", quotechar="'", quoting=2)
    return "\n".join(["% A comment", "@RELATION flows", *attributes, "@data", "% Another", rows])


TEXTS = {
    "semicolons and decimal commas": TABLE.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "bars": TABLE.to_csv(index=False, sep="|"),
    "all quoted": TABLE.to_csv(index=False, quoting=1),
    "title": "Flow export, sensor 4\n\n" + CLEAN,
    "padded title": "Flow export" + "," * HEADER.count(",") + "\n" + CLEAN,
    "separator hint": "sep=;\n" + TABLE.to_csv(index=False, sep=";"),
    "empty rows": "\n".join(
        [HEADER, "", *LINES[:50], "  ", *["," * HEADER.count(",")] * 999, *LINES[50:], ",,", ""]
    ),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "repeated header": "\n".join([HEADER, *LINES[:99], "\ufeff" + HEADER, *LINES[99:]]),
    "header repeated in capitals": "\n".join([HEADER, *LINES[:99], HEADER.upper(), *LINES[99:]]),
    "spaces": CLEAN.replace(",", " , "),
    "letter case": "\n".join([HEADER.upper().replace("_", " "), *LINES[:200], *map(str.upper, LINES[200:])]),
    "words for gaps": TABLE.to_csv(index=False, na_rep="-").replace("inf,", "Infinity,"),
    "one bad cell": TABLE.to_csv(index=False, na_rep="timeout"),
    "replacement character": CLEAN.replace("–", "\ufffd"),
    "decomposed accents": CLEAN.replace("é", "e\u0301", 9),
    "thousands": TABLE.assign(bytes_out=TABLE["bytes_out"].map("{:,.0f}".format)).to_csv(index=False),
    "row numbers": TABLE.to_csv(),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "arff": arff(),
    "json lines": TABLE.to_json(orient="records", lines=True, double_precision=15, date_format="iso").replace(
        "null", '"inf"', 1
    ),
    "hexadecimal": TABLE.assign(bytes_out=TABLE["bytes_out"].astype(int).map(hex)).to_csv(index=False),
}
ENCODED = {name: text.encode() for name, text in TEXTS.items()} | {
    encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")
}


def load(path, **keys):
    return load_dataset(Description(path=str(path), task="multiclass", **keys))


def assert_reads_clean(path):
    dataset = load(path)
    expected = TABLE.iloc[:, 5:-1]
    assert [name.lower().replace(" ", "_") for name in dataset.columns] == list(expected)
    for found, (_, cells) in zip(dataset.columns.values(), expected.items(), strict=True):
        np.testing.assert_array_equal(np.asarray(found), cells.to_numpy())
    assert np.array(dataset.classes)[dataset.y].tolist() == TABLE["label"].str.replace("–", "-").tolist()


@pytest.mark.parametrize("block", [2**24, 1500])
@pytest.mark.parametrize("variant", ENCODED)
def test_text_variants(variant, block, monkeypatch):
    monkeypatch.setattr(packing, "BLOCK_BYTES", block)
    monkeypatch.setenv("IDSBENCH_CACHE", "cache")
    Path("flows.csv").write_bytes(ENCODED[variant])
    assert_reads_clean("flows.csv")


def test_containers_and_files_with_columns_in_different_orders():
    TABLE.to_parquet("flows.parquet")
    TABLE.to_excel("flows.xlsx", index=False, startrow=2, startcol=1)
    Path("flows.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with zipfile.ZipFile("days.zip", "w") as archive:
        archive.writestr("days/1.csv", TABLE[:100].to_csv(index=False))
        archive.writestr("days/2.csv", TABLE.iloc[100:, ::-1].to_csv(index=False, sep=";"))
        archive.writestr("__MACOSX/days/._1.csv", b"\0\1")
        archive.writestr("days/README.txt", "Two days")
        archive.extractall("both")
    Path("both/days.zip").write_bytes(Path("days.zip").read_bytes())
    for path in ("flows.parquet", "flows.xlsx", "flows.csv.gz", "days.zip", "both", "both/days/*.csv"):
        assert_reads_clean(path)


def test_variants_give_the_same_predictions():
    found = []
    for content in (CLEAN.encode(), ("Export\n" + TEXTS["semicolons and decimal commas"]).encode("utf-16")):
        Path("flows.csv").write_bytes(content)
        found.append(
            stages.run(settings("dataset=file", "dataset.path=flows.csv", "model=lightgbm")).predictions
        )
    pd.testing.assert_frame_equal(*found, check_exact=True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", HEADER.encode(), "needs a header and rows"),
        ("a.csv", CLEAN.encode()[:-40], "truncated"),
        ("a.csv", "\n".join(LINES).encode(), "no header row"),
        ("a.csv", b"<html>\n<p>Please sign in</p>\n</html>", "not a table"),
        ("a.csv", bytes(range(256)) * 9, "not a table"),
        ("a.csv", b"size;label\n1,234;benign\n2,500;dos\n", "decimals or thousands"),
        ("a.csv", b"size,label\n1,benign\nlabel,size\ndos,2\n", "second header"),
        ("a.csv", b"size,label,class\n1,benign,benign\n2,dos,dos\n", "several columns"),
        ("a.csv", b"size,verdict\n1,benign\n2,dos\n", "no label column"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-200], "truncated"),
        ("a.zip", b"PK\3\4 cut short", "damaged"),
        ("a.parquet", TABLE.to_parquet()[:-99], "damaged"),
        ("a.csv", b"size;label\n3.482;benign\n139;dos\n", "decimals or thousands"),
        ("a.json", b'[\n  {"size": 1}\n]', "not JSON lines"),
        ("a.json", b'{"size": 1}\n{"size": 2', "no JSON object"),
        ("a.json", b'{"size": %b}\n' % (b"[" * 900 + b"]" * 900), "objects and lists"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named_with_the_cause(name, content, cause):
    Path(name).write_bytes(content)
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        load(name)


@pytest.mark.parametrize(("decimal", "size"), [("comma", 1.234), ("point", 1234)])
def test_an_unclear_comma_can_be_settled(decimal, size):
    Path("a.csv").write_text("size;label\n1,234;benign\n2,500;dos\n")
    assert load("a.csv", decimal=decimal).columns["size"][0] == size


def test_counters_keep_every_digit():
    Path("a.csv").write_text(f"small,large,huge,label\n1,{2**24 + 1},{2**70},benign\n2,3,4,dos\n")
    assert [float(column[0]) for column in load("a.csv").columns.values()] == [1, 2**24 + 1, 2**70]


def test_repeated_names_and_long_ids():
    Path("a.csv").write_text(f"size,size,site,label\n1,2,{2**60},benign\n3,4,{2**60 + 1},dos\n")
    dataset = load("a.csv", group=["site"])
    assert list(dataset.columns) == ["size", "size.1"] and dataset.groups.tolist() == [0, 1]


@pytest.mark.parametrize("unit", ["rows", "columns", "bytes when unpacked", "bytes in one line", "classes"])
def test_input_past_a_limit_is_refused(unit, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, unit, 4)
    monkeypatch.setenv("IDSBENCH_CACHE", "cache")
    Path("a.csv").write_text(CLEAN.rstrip())
    with pytest.raises(UserError, match=f"more than 4 {unit}"):
        load("a.csv")


def test_the_cache_is_used_follows_the_content_and_survives_damage(monkeypatch):
    monkeypatch.setenv("IDSBENCH_CACHE", "cache")
    Path("a.csv").write_text(CLEAN)
    load("a.csv")
    with monkeypatch.context() as patch:
        patch.setattr("idsbench.data.reading.read_table", None)
        assert_reads_clean("a.csv")
    (entry,) = Path("cache").rglob("*.arrow")
    content = entry.read_bytes()
    for damaged in (content[:9000] + bytes(2000) + content[11_000:], b""):
        entry.write_bytes(damaged)
        assert_reads_clean("a.csv")
    Path("a.csv").write_text("\n".join([HEADER, *LINES[:200]]))
    assert len(load("a.csv")) == 200


PIECES = [
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r\n",
    b'"',
    b"'",
    b"1",
    b"2,5",
    b"0.5",
    b"x",
    b"label",
    b" ",
    b"-",
    b"\x96",
    b"\xff\xfe",
    b"@relation r\n",
    b"@attribute a real\n",
    b"@data\n",
    b"a,b\n1,2\n",
    b"1e999",
    b"%",
    b"2020-01-01",
    *[b"{", b"}", b"[", b"]", b":", b'{"a":', b'{"a":1,"b":"x"}\n', b"null", b"\\", b"0x1f", b" M", b"{0 1}"],
    *[
        b"#",
        b"#fields\t",
        b"#types\tbool\t",
        b"   ",
        b"(empty)",
        b"Summary\n",
        b"NODATA",
        b"man",
        b"\x1f\x8b",
    ],
]
OPENINGS = [
    *[
        b"",
        b"",
        b"@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n",
        b"#fields\ta\tb\n",
        b'{"a":1}\n',
    ],
    b'{"timestamp":"1","flow_id":1,"event_type":"flow","tcp":{"tcp_flags":"1b"}}\n',
    *[b"srcaddr dstaddr log-status\n", b"SrcAddr,Proto\n", b"ts,te,td,sa,da,sp\n"],
]


@examples(derandomize=True, deadline=None, max_examples=2000, database=None)
@given(st.sampled_from(OPENINGS), st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join))
def test_any_bytes_give_a_table_or_a_message(opening, rest):
    content = opening + rest
    try:
        blocks = list(blocks_in([content], "fuzz.csv"))
    except UserError as error:
        assert "fuzz.csv" in str(error)
    else:
        assert all(len(column) == block.rows for block in blocks for column in block.columns.values())


@examples(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    st.lists(st.text('ab,"\n;é', min_size=1).map("x{}x".format), min_size=1, max_size=8), st.integers(1, 40)
)
@example(['x;a""\n;x'], 7)
def test_quoted_cells_survive_any_cut_into_chunks(labels, size):
    content = pd.DataFrame({"size": 1, "rate": 2, "label": labels}).to_csv(index=False).encode()
    chunks = [content[start : start + size] for start in range(0, len(content), size)]
    assert [label for block in blocks_in(chunks) for label in block.columns["label"]] == labels


@pytest.mark.parametrize(
    ("written", "read"), [("bo\u0308t", "böt"), ("\x1b[32mböt\x1b[0m", "\x1b[32mböt\x1b[0m")]
)
def test_accented_labels_keep_their_letters(written, read):
    Path("a.csv").write_text(f"size,rate,label\n1,2,benign\n3,4,{written}\n", "utf-8")
    assert load("a.csv").classes == ["benign", read]


def test_the_synthetic_mark_counts_in_any_letter_case():
    Path("a.csv").write_text("SIZE,SYNTHETIC,LABEL\n1,yes,benign\n3,yes,dos\n")
    dataset = load_dataset(Description(path="a.csv"))
    assert dataset.synthetic and list(dataset.columns) == ["SIZE"]


def agents(cells, size):
    """The last column of a table that is written with no quoting, and read `size` bytes at a time."""
    lines = [f"{row},0.5,{cell}\n" for row, cell in enumerate(cells)]
    content = "".join(["size,rate,label\n", *lines]).encode()
    chunks = [content[start : start + size] for start in range(0, len(content), size)]
    return [cell for block in blocks_in(chunks, "a.csv") for cell in block.columns["label"]]


@examples(derandomize=True, deadline=None, max_examples=200, database=None)
@given(
    st.lists(
        st.sampled_from(["curl", '"Mozilla', 'Safari"', '5" disk', '"', '"a""b']), min_size=1, max_size=9
    ),
    st.sampled_from([1, 7, 40, 2**20]),
)
def test_a_stray_quote_swallows_no_row(cells, size):
    assert agents(cells, size) == cells


@pytest.mark.parametrize("closing", ["curl", 'curl"'])
def test_a_quote_that_hides_rows_further_on_is_refused_with_its_line(closing):
    with pytest.raises(UserError, match=r"a\.csv, line 3: a quote opens at '\"Mozilla'"):
        agents(["curl", '"Mozilla\nfive', "curl", closing], 2**20)
