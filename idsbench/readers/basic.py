"""`dataset.features=basic`: the counters that flow sources share, in the same units from each."""

import numpy as np
import pyarrow as pa

from idsbench.readers.cells import Column, as_numbers, as_text, interpret, narrowed, text_of
from idsbench.readers.extractors import Extractor, letters_of
from idsbench.readers.protocol_numbers import PROTOCOLS, protocol_number
from idsbench.support.errors import UserError, listed

COUNTERS = ("src_packets", "dst_packets", "src_ip_bytes", "dst_ip_bytes")
BASIC = ("duration", "protocol", *COUNTERS)


def _protocol_name(word: str) -> str:
    """Zeek calls ICMP by one name over both versions of IP."""
    number = protocol_number(word)
    return "icmp" if number == "58" else PROTOCOLS.get(number, [number])[0].lower()


def basic_columns(
    source: str, cells: dict[str, pa.ChunkedArray], extractor: Extractor, decimal: str | None
) -> dict[str, Column]:
    if not (basic := extractor.basic):
        whose = f", from {extractor.name}," if extractor.name else ""
        raise UserError(
            f"{source}{whose} cannot supply the basic features ({', '.join(BASIC)}): {extractor.no_basic}."
        )
    by_letters = {letters_of(name): column for name, column in cells.items()}
    wanted = [basic.duration, extractor.fields["proto"], *(getattr(basic, name) for name in COUNTERS)]
    if missing := [name for name in wanted if letters_of(name) not in by_letters]:
        raise UserError(f"{source} lacks {listed(missing)}, which the basic features need.")
    written, protocol, *counters = (
        interpret(source, by_letters[letters_of(name)], decimal) for name in wanted
    )
    # Zeek gives a single packet no duration.
    duration = np.nan_to_num(as_numbers(written)[0].astype(float))
    if basic.wraps_at:
        duration = np.where(
            (duration > 0.9 * basic.wraps_at) & (duration <= basic.wraps_at),
            basic.wraps_at - duration,
            duration,
        )
    text = as_text(protocol)
    return {
        # To the millisecond, which is all that NetFlow and nfstream keep.
        "duration": narrowed((duration * basic.seconds).round(3)),
        "protocol": text_of(text.codes, [_protocol_name(word) for word in text.categories]),
        **{name: as_numbers(column)[0] for name, column in zip(COUNTERS, counters, strict=True)},
    }
