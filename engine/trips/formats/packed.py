"""Zip and gzip files, unpacked into a temporary folder for as long as they are read."""

import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.archive import check_unpacked_size, open_archive
from roadjury.engine.io.limits import MIB

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_workbook(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with open_archive(path) as archive:
        return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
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
        raise InputError(f"{path}: the archive is damaged ({error}).") from error
