"""The largest input that is read. docs/data.md states these figures."""

from idsbench.support.errors import UserError

LIMITS = {
    "rows": 500_000_000,
    "columns": 10_000,
    "bytes when unpacked": 256 * 2**30,
    "bytes in a workbook when unpacked": 2**30,
    "bytes in one line": 2**24,
    "bytes of empty lines in a row": 2**26,
    "objects and lists in one line": 500,
    "files": 100_000,
    "labels": 10_000,
    "classes": 200,
}


def check_limit(subject: str, unit: str, count: int) -> None:
    if count > LIMITS[unit]:
        raise UserError(f"{subject} has more than {LIMITS[unit]:,} {unit}, which is the limit.")
