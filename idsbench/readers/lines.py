"""From bytes in any documented encoding to whole lines of UTF-8."""

import itertools
from collections.abc import Iterator

from bs4.dammit import EncodingDetector, UnicodeDammit

from idsbench.readers.bad_lines import BadLines
from idsbench.readers.limits import LIMITS, check_limit


def _decoded(text: bytes) -> bytes:
    """A byte-order mark decides; Latin-1 covers the five bytes that Windows-1252 lacks."""
    return str(
        UnicodeDammit(text, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    ).encode()


def whole_lines(name: str, chunks: Iterator[bytes], bad: BadLines | None = None) -> Iterator[bytes]:
    """Text that is cut only at line ends. Each piece is decoded under the file's byte-order mark."""
    opening = next(chunks, b"")
    first, marked = EncodingDetector.strip_byte_order_mark(opening)
    mark, rest, empty = opening[: len(opening) - len(first)], b"", 0
    line_ends = [end.encode(marked or "ascii") for end in "\n\r"]
    is_overlong = False
    for chunk in itertools.chain([first], chunks):
        if is_overlong:  # The rest of that line is dropped.
            _, found, chunk = chunk.partition(line_ends[0])
            is_overlong = not found
        text = rest + chunk
        end = next((at + len(ending) for ending in line_ends if (at := text.rfind(ending)) >= 0), 0)
        rest = text[end:]
        empty = 0 if chunk.strip(b"\0\t\n\r ,;|") else empty + len(chunk)
        if bad and len(rest) > LIMITS["bytes in one line"]:
            bad.add(f"it has more than {LIMITS['bytes in one line']:,} bytes.")
            rest, is_overlong = b"", True
        check_limit(name, "bytes in one line", len(rest))
        check_limit(name, "bytes of empty lines in a row", 0 if bad else empty)
        if end:
            yield _decoded(mark + text[:end])
    if rest:
        yield _decoded(mark + rest + line_ends[0])
