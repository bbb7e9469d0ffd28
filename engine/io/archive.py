"""Zip archives, within the limits."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.limits import MAX_ARCHIVE_MEMBERS, MAX_FILE_BYTES, MIB, check_count, check_size

_MAX_PACKING_RATIO = 200
"""Logs shrink 3 to 50 times."""


def check_unpacked_size(path: Path, size_bytes: int, limit_bytes: int = MAX_FILE_BYTES) -> None:
    check_size(str(path), size_bytes, limit_bytes)
    if size_bytes > max(64 * MIB, _MAX_PACKING_RATIO * path.stat().st_size):
        raise InputError(f"{path}: it unpacks to more than {_MAX_PACKING_RATIO} times its size, the limit.")


@contextmanager
def open_archive(path: Path, limit_bytes: int = MAX_FILE_BYTES) -> Iterator[zipfile.ZipFile]:
    """`zipfile` never unpacks more than a member declares, so the declared sizes are what to check."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            check_count(str(path), len(members), MAX_ARCHIVE_MEMBERS, "files")
            check_unpacked_size(path, sum(member.file_size for member in members), limit_bytes)
            if any(member.flag_bits & 1 for member in members):
                raise InputError(f"{path}: the archive is protected by a password. Unpack it first.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"{path}: the archive is damaged ({error}).") from error
