"""One export writes `tcp` where another writes 6. The numbers are IANA's."""

from collections.abc import Collection

import pandas as pd

from idsbench.readers.cells import Column, as_text, text_of

# Each protocol's names, with Suricata's first.
PROTOCOLS = {
    "0": ["HOPOPT"],
    "1": ["ICMP"],
    "2": ["IGMP"],
    "4": ["IPIP", "ipv4"],
    "6": ["TCP"],
    "17": ["UDP"],
    "41": ["IPv6"],
    "46": ["RSVP"],
    "47": ["GRE"],
    "50": ["ESP"],
    "51": ["AH"],
    "58": ["IPv6-ICMP", "icmp6", "icmpv6"],
    "88": ["EIGRP"],
    "89": ["OSPF"],
    "103": ["PIM"],
    "112": ["VRRP"],
    "132": ["SCTP"],
}
SPELLINGS = {
    word: [number, *map(str.lower, names)]
    for number, names in PROTOCOLS.items()
    for word in (number, *map(str.lower, names))
}


def protocol_number(word: str) -> str:
    """Of a name or a number. An unknown word stays, in lower case."""
    return SPELLINGS.get(word.lower(), [word.lower()])[0]


def respelt(column: Column, known: Collection[str | None] | None) -> pd.Categorical:
    """Each protocol as one of the `known` words has it; as its number if None are given."""

    def spelling(word: str) -> str:
        others = SPELLINGS.get(word.lower(), [word])
        return others[0] if known is None else next((o for o in (word, *others) if o in known), word)

    text = as_text(column)
    return text_of(text.codes, [spelling(word) for word in text.categories])
