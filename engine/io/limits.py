"""The largest input that is read. Anything past these is refused before it is loaded."""

from roadjury.engine.errors import InputError

MIB = 2**20
MAX_FILE_BYTES = 8192 * MIB
"""Files that are read piece by piece, and all that an archive unpacks to."""
MAX_DOCUMENT_BYTES = 1024 * MIB
"""Files that are held whole in memory: XML, JSON, NMEA and unpacked workbooks."""
MAX_ROWS = 50_000_000
MAX_COLUMNS = 5_000
MAX_LINE_BYTES = MIB
MAX_LISTED_CELLS = 100_000_000
"""Rows times columns of a sheet, or of a table that is listed row by row."""
MAX_ARCHIVE_MEMBERS = 10_000


def check_size(source: str, size_bytes: int, limit_bytes: int) -> None:
    if size_bytes > limit_bytes:
        raise InputError(
            f"{source}: it holds {size_bytes / MIB:,.0f} MiB of data; the limit for this kind of file is "
            f"{limit_bytes // MIB:,} MiB. Split it into shorter files."
        )


def check_count(source: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"{source}: it has more than {limit:,} {things}, which is the limit.")
