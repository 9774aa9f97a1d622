"""A seeded traffic simulator. It exercises the tool, and supports no claim of accuracy."""

import numpy as np
import pandas as pd

from idsbench.readers.cells import Column
from idsbench.readers.columns import Columns
from idsbench.readers.extractors import usual_role
from idsbench.readers.table import FlowTable

SHARES = {
    "benign": 0.55,
    "dos": 0.16,
    "scan": 0.12,
    "brute_force": 0.08,
    "botnet": 0.075,
    "exfiltration": 0.015,
}
# Each attack stands out in one column, so a good subset needs each of them or its redundant twin.
INFORMATIVE = {
    "packet_rate": "dos",
    "host_fanout": "scan",
    "service": "brute_force",
    "duration": "botnet",
    "bytes_out": "exfiltration",
}
REDUNDANT = {"packets_per_minute": "packet_rate", "kilobytes_out": "bytes_out"}
NOISE = [
    "protocol",
    "ttl",
    "window_size",
    "jitter",
    "header_bytes",
    "idle_time",
    "retries",
    "hops",
    "noise_a",
    "noise_b",
]
MARK = "synthetic"


def simulate(flows: int, day: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(day)
    counts = np.maximum(np.round(np.array(list(SHARES.values())) * flows).astype(int), 8)
    counts[0] += flows - counts.sum()
    label = rng.permutation(np.repeat(list(SHARES), counts))

    def heavy_tailed(median: float, name: str = "", zeros: float = 0) -> np.ndarray:
        marked = label == INFORMATIVE.get(name)
        values = median * np.exp(rng.normal(size=flows) + 5 * marked)
        return np.round(values * (marked | (rng.random(flows) >= zeros)), 3)

    usual = rng.choice(["http", "https", "dns", "smtp", "ssh"], flows, p=[0.3, 0.45, 0.17, 0.07, 0.01])
    frame = pd.DataFrame(
        {
            "timestamp": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(86400 * (day + np.arange(flows) / flows), "s").round("ms"),
            "src_ip": np.char.add("192.0.2.", rng.integers(1, 255, flows).astype(str)),
            "src_port": rng.integers(1024, 65536, flows),
            "dst_ip": np.char.add("198.51.100.", rng.integers(1, 255, flows).astype(str)),
            "dst_port": rng.choice([22, 25, 53, 80, 443], flows),
            "protocol": rng.choice(["tcp", "udp", "icmp"], flows, p=[0.7, 0.25, 0.05]),
            "service": np.where(label == "brute_force", rng.choice(["ssh", "ftp"], flows), usual),
            "duration": heavy_tailed(2, "duration", zeros=0.85),
            "packet_rate": heavy_tailed(20, "packet_rate"),
            "bytes_out": heavy_tailed(900, "bytes_out", zeros=0.5).round(),
            "host_fanout": 1 + heavy_tailed(3, "host_fanout", zeros=0.9).round(),
        }
    )
    frame["packets_per_minute"] = (frame["packet_rate"] * 60).round(2)
    frame["kilobytes_out"] = (frame["bytes_out"] / 1024).round(4)
    for position, name in enumerate(NOISE[1:]):
        frame[name] = heavy_tailed(10.0) if position % 2 else rng.integers(0, 8 * (position + 1), flows)
    return frame.assign(**{MARK: "yes"}, label=label)


def demo_table(flows: int, with_time: bool = False) -> FlowTable:
    frame = simulate(flows)
    unread = list(frame.columns[with_time:5])
    frame["timestamp"] = (frame["timestamp"] - pd.Timestamp(0)).dt.total_seconds()
    columns: dict[str, Column] = {
        name: cells.to_numpy(float) if cells.dtype.kind in "if" else pd.Categorical(cells.astype(object))
        for name, cells in frame.drop(columns=unread).items()
    }
    return FlowTable(
        Columns.of(columns), [flows], unread, {}, {name: role for name in frame if (role := usual_role(name))}
    )
