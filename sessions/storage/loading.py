"""Checks a study or a pack, brings it to the present format, and copies it into memory."""

import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.sessions.storage import sqlite_file
from roadjury.sessions.storage.file_format import FileFormat
from roadjury.sessions.storage.sqlite_file import pragma

WHOLE_IN_MEMORY_BYTES = 64 * 2**20
"""A file up to this size is held in memory with its blobs. That is about 1,500 hours of driving."""


class Loaded(NamedTuple):
    file: sqlite3.Connection
    data_version: int
    """SQLite's counter of other programs' commits, at the moment of loading."""
    format_number: int
    is_whole: bool
    """False if the blobs were left on disk."""


def load(path: Path, memory: sqlite3.Connection, file_format: FileFormat) -> Loaded:
    """Fills `memory`, an empty database of `file_format`, from a sound file. The file is not changed."""
    if not path.is_file():
        raise InputError(Message("storage.no_such_file"), path)
    if file_format.max_bytes and path.stat().st_size > file_format.max_bytes:
        raise InputError(too_large(file_format), path)
    try:
        with ExitStack() as on_failure:
            file = on_failure.enter_context(closing(sqlite_file.connect(path)))
            number = _checked_format(path, file, file_format)
            data_version = pragma(file, "data_version")
            is_whole = number < file_format.number or path.stat().st_size <= WHOLE_IN_MEMORY_BYTES
            if is_whole and pragma(file, "integrity_check") != "ok":
                raise sqlite3.DatabaseError("its tables are inconsistent")
            if number < file_format.number:
                _load_migrated(file, number, memory, file_format)
            elif _layout(file) == _layout(memory):
                _copy(path, memory, with_blobs=is_whole)
            else:
                raise sqlite3.DatabaseError("its tables are not the expected ones")
            if memory.execute("PRAGMA foreign_key_check").fetchone():
                raise sqlite3.DatabaseError("its tables are inconsistent")
            on_failure.pop_all()
    except (sqlite3.Error, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise InputError(Message("storage.busy"), path) from error
        raise InputError(Message("storage.damaged", noun=file_format.noun, cause=error), path) from error
    return Loaded(file, data_version, number, is_whole)


def too_large(file_format: FileFormat) -> Message:
    return Message("storage.too_large", noun=file_format.noun, mib=(file_format.max_bytes or 0) >> 20)


def _checked_format(path: Path, file: sqlite3.Connection, expected: FileFormat) -> int:
    if pragma(file, "application_id") != expected.application_id:
        raise InputError(Message("storage.foreign", noun=expected.noun), path)
    if (number := pragma(file, "user_version")) > expected.number:
        raise InputError(Message("storage.newer", found=number, known=expected.number), path)
    if path.stat().st_size < sqlite_file.size_bytes(file):
        raise sqlite3.DatabaseError("its end is cut off")
    # Triggers and views are the only code that such a file can carry.
    if file.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
        raise sqlite3.DatabaseError("it holds code")
    return number


def _load_migrated(
    file: sqlite3.Connection, number: int, memory: sqlite3.Connection, file_format: FileFormat
) -> None:
    with tempfile.TemporaryDirectory(prefix="roadjury-") as folder:
        with closing(sqlite_file.connect(path := Path(folder, "migrating"), "rwc")) as copy:
            file.backup(copy)
            copy.executescript("PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF; BEGIN")
            for step in range(number, file_format.number):
                file_format.migrations[step](copy)
            copy.commit()
        _copy(path, memory, with_blobs=True)


def _copy(path: Path, memory: sqlite3.Connection, *, with_blobs: bool) -> None:
    with sqlite_file.attached(memory, path):
        present = set(sqlite_file.tables(memory, "other")) - (set() if with_blobs else {"blob"})
        names = [name for name in sqlite_file.tables(memory) if name in present]
        sqlite_file.copy_tables(memory, "other", "main", names)


def _layout(connection: sqlite3.Connection) -> set[tuple[str, ...]]:
    query = """SELECT part.type, part.name, column.name FROM sqlite_master AS part
               LEFT JOIN pragma_table_info(iif(part.type = 'table', part.name, '')) AS column"""
    return {tuple(row) for row in connection.execute(query)}
