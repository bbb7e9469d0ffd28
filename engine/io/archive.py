"""Zip and gzip files, within the limits."""

import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.limits import MAX_ARCHIVE_MEMBERS, MAX_FILE_BYTES, MIB, check_count, check_size
from roadjury.engine.messages import Message

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_MAX_PACKING_RATIO = 200
"""Logs shrink 3 to 50 times."""


def check_unpacked_size(path: Path, size_bytes: int, limit_bytes: int = MAX_FILE_BYTES) -> None:
    check_size(str(path), size_bytes, limit_bytes)
    if size_bytes > max(64 * MIB, _MAX_PACKING_RATIO * path.stat().st_size):
        raise InputError(Message("tables.archive_ratio", ratio=_MAX_PACKING_RATIO), path)


@contextmanager
def open_archive(path: Path, limit_bytes: int = MAX_FILE_BYTES) -> Iterator[zipfile.ZipFile]:
    """A zip file that is within the limits.

    `zipfile` never unpacks more than a member declares, so the declared sizes are what to check.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            check_count(str(path), len(members), MAX_ARCHIVE_MEMBERS, "files")
            check_unpacked_size(path, sum(member.file_size for member in members), limit_bytes)
            if any(member.flag_bits & 1 for member in members):
                raise InputError(Message("tables.archive_locked"), path)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(Message("tables.archive_damaged", reason=error), path) from error


def is_workbook(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with open_archive(path) as archive:
        return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A temporary folder with the contents of a zip or gzip file."""
    with tempfile.TemporaryDirectory(prefix="roadjury-", ignore_cleanup_errors=True) as place:
        with path.open("rb") as stream:
            zipped = stream.read(2) == b"PK"
        if zipped:
            with open_archive(path) as archive:
                archive.extractall(place)
        else:
            _gunzip(path, Path(place, path.stem))
        yield Path(place)


def _gunzip(path: Path, target: Path) -> None:
    try:
        with gzip.open(path) as packed, target.open("wb") as plain:
            while block := packed.read(4 * MIB):
                plain.write(block)
                check_unpacked_size(path, plain.tell())
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(Message("tables.archive_damaged", reason=error), path) from error
