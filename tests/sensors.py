"""One simulated day of traffic, as each sensor would record it."""

import ipaddress
import json
import struct
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd

START = 1_709_280_000  # 2024-03-01 08:00 UTC
FLOODERS = [f"203.0.113.{host}" for host in range(1, 30)]
ATTACKERS = [*FLOODERS, "198.51.100.7", "198.51.100.9"]
NUMBERS = {"tcp": 6, "udp": 17}
ZEEK_HEADER = (
    "ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto service duration orig_bytes resp_bytes conn_state "
    "local_orig local_resp missed_bytes history orig_pkts orig_ip_bytes resp_pkts resp_ip_bytes "
    "tunnel_parents"
)
ZEEK_FIELDS = ZEEK_HEADER.split()


@dataclass(frozen=True)
class Flow:
    label: str
    time: int
    src: str
    src_port: int
    dst: str
    dst_port: int
    proto: str
    sizes: list  # Of each IP packet. The two sides take turns.
    gap_ms: int

    @property
    def basic(self):
        sent, received = self.sizes[::2], self.sizes[1::2]
        counters = [len(sent), len(received), sum(sent), sum(received)]
        names = ["duration", "protocol", "src_packets", "dst_packets", "src_ip_bytes", "dst_ip_bytes"]
        return dict(
            zip(names, [self.gap_ms * (len(self.sizes) - 1) / 1000, self.proto, *counters], strict=True)
        )


def simulate(count, seed=0):
    rng, flows = np.random.default_rng(seed), []
    for number in range(count):
        label = rng.choice(["benign", "flood", "guessing", "scan"], p=[0.6, 0.15, 0.15, 0.1])
        src, port, proto, packets, sizes = {
            "benign": (
                f"10.0.0.{rng.integers(2, 50)}",
                *[(443, "tcp"), (53, "udp")][number % 2],
                (2, 9),
                (200, 900),
            ),
            "flood": (rng.choice(FLOODERS), 80, "udp", (1, 2), (1000, 1400)),
            "guessing": ("198.51.100.7", 22, "tcp", (10, 14), (60, 120)),
            "scan": ("198.51.100.9", int(rng.integers(1, 1024)), "tcp", (1, 3), (40, 61)),
        }[label]
        sizes = rng.integers(*sizes, rng.integers(*packets)).tolist()
        gap = int(rng.integers(1, 70))
        flows.append(
            Flow(str(label), START + number, str(src), 20_000 + number, "10.0.0.1", port, proto, sizes, gap)
        )
    return flows


def _frame(flow, at):
    ends = [(flow.src, flow.src_port), (flow.dst, flow.dst_port)][:: 1 - 2 * (at % 2)]
    (src, src_port), (dst, dst_port), size = *ends, flow.sizes[at]
    addresses = ipaddress.ip_address(src).packed + ipaddress.ip_address(dst).packed
    ip = struct.pack("!BBHHHBBH", 0x45, 0, size, at, 0, 64, NUMBERS[flow.proto], 0) + addresses
    if flow.proto == "tcp":
        transport = struct.pack("!HHIIBBHHH", src_port, dst_port, at, 0, 0x50, 0x10 if at else 2, 1024, 0, 0)
    else:
        transport = struct.pack("!HHHH", src_port, dst_port, size - 20, 0)
    return (b"\2" * 12 + b"\x08\0" + (ip + transport).ljust(size, b"\0")).ljust(60, b"\0")


def packets(flows):
    return [
        (flow.time * 10**6 + at * flow.gap_ms * 1000, _frame(flow, at))
        for flow in flows
        for at in range(len(flow.sizes))
    ]


def pcap(flows):
    records = (struct.pack("<IIII", *divmod(time, 10**6), len(f), len(f)) + f for time, f in packets(flows))
    return struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1) + b"".join(records)


def pcapng(flows):
    def block(kind, body):
        body += b"\0" * (-len(body) % 4)
        return struct.pack("<II", kind, len(body) + 12) + body + struct.pack("<I", len(body) + 12)

    opening = block(0x0A0D0D0A, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1)) + block(
        1, struct.pack("<HHI", 1, 0, 65535)
    )
    return opening + b"".join(
        block(6, struct.pack("<IIIII", 0, *divmod(time, 2**32), len(f), len(f)) + f)
        for time, f in packets(flows)
    )


def zeek_records(flows, labelled=False):
    """Unset fields are left out."""
    for number, flow in enumerate(flows):
        duration, _, *counters = flow.basic.values()
        ends = [
            flow.src,
            flow.src_port,
            flow.dst,
            flow.dst_port,
            flow.proto,
            "dns" if flow.dst_port == 53 else None,
        ]
        payloads = (
            [duration, counters[2] - 28 * counters[0], counters[3] - 28 * counters[1]]
            if duration
            else [None] * 3
        )
        state = [
            "SF" if counters[1] else "S0",
            flow.label == "benign",
            True,
            0,
            ["ShR", "Shr", "D"][number % 3],
        ]
        values = [
            flow.time + 0.5,
            f"C{number:x}x",
            *ends,
            *payloads,
            *state,
            *(counters[at] for at in (0, 2, 1, 3)),
            None,
        ]
        record = dict(zip(ZEEK_FIELDS, values, strict=True)) | ({"label": flow.label} if labelled else {})
        yield {key: value for key, value in record.items() if value is not None}


def zeek_tsv(flows, labelled=False):
    names = ZEEK_FIELDS + ["label"] * labelled
    types = ["bool" if name.startswith("local") else "string" for name in names]
    lines = [
        "#separator \\x09",
        "#unset_field\t-",
        "#path\tconn",
        "\t".join(["#fields", *names]),
        "\t".join(["#types", *types]),
    ]
    for record in zeek_records(flows, labelled):
        cells = (record.get(name, "(empty)" if name == "tunnel_parents" else "-") for name in names)
        lines.append("\t".join(str(cell)[0] if isinstance(cell, bool) else str(cell) for cell in cells))
    return "\n".join([*lines, "#close\t2024-03-01-09-00-00", ""])


def json_lines(records):
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def eve(flows):
    """A DNS event comes before each flow."""
    for number, flow in enumerate(flows):
        _, _, sent, received, out, back = flow.basic.values()
        time = datetime.fromtimestamp(flow.time, timezone(timedelta(hours=2))).strftime(
            "%Y-%m-%dT%H:%M:%S.%f%z"
        )
        event = {"timestamp": "2024-03-02T00:00:00.000000+0200", "flow_id": number, "src_ip": flow.src}
        event |= {
            "src_port": flow.src_port,
            "dest_ip": flow.dst,
            "dest_port": flow.dst_port,
            "proto": flow.proto.upper(),
        }
        counters = {
            "pkts_toserver": sent,
            "pkts_toclient": received,
            "bytes_toserver": out,
            "bytes_toclient": back,
        }
        tcp = {"tcp": {"tcp_flags": ["1b", "16"][number % 2], "syn": True}} if flow.proto == "tcp" else {}
        yield event | {"event_type": "dns", "dns": {"type": "query"}}
        yield (
            event
            | {"event_type": "flow", "flow": counters | {"start": time, "alerted": flow.label != "benign"}}
            | tcp
        )


def netflow(flows):
    """As the version 2 datasets have it, with durations that have wrapped."""
    rows = []
    for flow in flows:
        duration, _, *counters = flow.basic.values()
        ends = [flow.src, flow.src_port, flow.dst, flow.dst_port, NUMBERS[flow.proto]]
        rows.append(
            [
                *ends,
                *counters,
                duration and 4294967 - round(1000 * duration),
                int(flow.label != "benign"),
                flow.label,
            ]
        )
    names = "IPV4_SRC_ADDR L4_SRC_PORT IPV4_DST_ADDR L4_DST_PORT PROTOCOL IN_PKTS OUT_PKTS IN_BYTES OUT_BYTES"
    return pd.DataFrame(rows, columns=[*names.split(), "FLOW_DURATION_MILLISECONDS", "Label", "Attack"])


def vpc(flows):
    lines = [
        f"2 123456789012 eni-1 {f.src} {f.dst} {f.src_port} {f.dst_port} {NUMBERS[f.proto]} {len(f.sizes)} "
        f"{sum(f.sizes)} {f.time} {f.time + 60} ACCEPT OK\n"
        for f in flows
    ]
    return "".join([*lines, f"2 123456789012 eni-1 - - - - - - - {START} {START} - NODATA\n"])
