"""Reading sensors' logs and captures. The inputs are real files, repeated, so they are synthetic."""

import gzip
import sys
from pathlib import Path

import numpy as np

from benchmarks.measuring import process, timed
from idsbench.data.description import Description
from idsbench.data.fetch import default_folder
from idsbench.data.locate import Files
from idsbench.data.reading import read_described
from idsbench.readers.finding import find_sources
from idsbench.reporting.tables import Cell, Table, count, seconds

ROUNDS = 3
LOGS = {
    "Zeek, tab-separated": ("ctu_mixed/011/conn.log.labeled.gz", 110),
    "Zeek, JSON": ("sensors/zeek/json.conn.log.gz", 110),
    "Suricata's events": ("sensors/suricata/eve.json.gz", 100),
}
CAPTURES = {"Capture of a flood": "captures/hcrl/dos-synflooding-3.pcap.gz"}
NFSTREAM = (
    "import sys, nfstream; nfstream.NFStreamer(sys.argv[1], n_dissections=0, accounting_mode=1, "
    "statistical_analysis=True).to_csv('flows.csv')"
)


def _seconds_to_read(path: Path) -> float:
    """Into the table that a run works on, with nothing cached."""
    sources = find_sources(path).sources
    unique = ({path: f"{path} {number}"} for number in range(ROUNDS))
    return float(
        np.median([timed(read_described, Description(), Files(sources, [], key, []))[0] for key in unique])
    )


def reading() -> Table:
    rows: list[list[Cell]] = []
    for title, (name, copies) in LOGS.items():
        lines = gzip.decompress(default_folder(name).read_bytes()).splitlines(keepends=True)
        header, records = (
            [line for line in lines[:-1] if line.startswith(b"#") == wanted] for wanted in (True, False)
        )
        (path := Path(Path(name).stem)).write_bytes(b"".join(header + records * copies))
        took, total = _seconds_to_read(path), len(records) * copies
        rows.append([title, count(total), seconds(took), count(total / took), seconds(None)])
    for title, name in CAPTURES.items():
        (path := Path(Path(name).stem)).write_bytes(gzip.decompress(default_folder(name).read_bytes()))
        theirs = np.median([process(sys.executable, "-c", NFSTREAM, path).seconds for _ in range(ROUNDS)])
        took, total = _seconds_to_read(path), len(Path("flows.csv").read_text().splitlines()) - 1
        rows.append([title, count(total), seconds(took), count(total / took), seconds(theirs)])
    return Table(
        "formats", "Reading", ["Source", "Records", "Seconds", "A second", "nfstream alone, s"], rows
    )
