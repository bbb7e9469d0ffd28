"""The largest input that is read. Anything past these is refused before it is loaded."""

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message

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
        cause = Message("tables.too_large", size_mib=size_bytes / MIB, limit_mib=limit_bytes // MIB)
        raise InputError(cause, source)


def check_count(source: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(Message("tables.too_many", limit=limit, things=things), source)
