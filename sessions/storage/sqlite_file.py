"""Opening, vetting, locking and setting aside the SQLite files that hold studies and packs."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roadjury.engine.errors import InputError
from roadjury.sessions.storage.files import unused_path

if TYPE_CHECKING:
    from filelock import BaseFileLock

MAX_BYTES = 2**30
_OTHER_PROGRAM = "it is open in another program"


def load(path: Path, memory: sqlite3.Connection, noun: str) -> tuple[sqlite3.Connection, int]:
    """Copies a sound file over `memory`, an empty database of the expected kind.

    Returns the open file, and its `data_version` at that moment.
    """
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the {MAX_BYTES >> 30} GiB that a {noun} may have")
    try:
        with ExitStack() as on_failure:
            file = on_failure.enter_context(closing(connect_file(path)))
            _vet(path, file, memory, noun)
            version = pragma(file, "data_version")
            file.backup(memory)
            # A damaged header can forbid writing, even to the copy in memory.
            memory.executescript("BEGIN IMMEDIATE; ROLLBACK")
            if (
                pragma(memory, "integrity_check") != "ok"
                or memory.execute("PRAGMA foreign_key_check").fetchall()
            ):
                raise sqlite3.DatabaseError("its tables are inconsistent")
            on_failure.pop_all()
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a RoadJury {noun}, or a damaged one ({error})") from error
    return file, version


def _vet(path: Path, file: sqlite3.Connection, expected: sqlite3.Connection, noun: str) -> None:
    if pragma(file, "application_id") != pragma(expected, "application_id"):
        raise InputError(f"{path}: not a RoadJury {noun}")
    found, known = pragma(file, "user_version"), pragma(expected, "user_version")
    if found > known:
        raise InputError(f"{path}: saved by a newer RoadJury (format {found}; this one reads up to {known})")
    if path.stat().st_size < pragma(file, "page_count") * pragma(file, "page_size"):
        raise sqlite3.DatabaseError("its end is cut off")
    # This also keeps out triggers and views, the only code that such a file can carry.
    if _layout(file) != _layout(expected):
        raise sqlite3.DatabaseError("its tables are not the expected ones")


def connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON")
    return connection


def connect_file(path: Path) -> sqlite3.Connection:
    # SQLite wants a network share's host in the path, behind an empty authority.
    return connect(f"file://{'//' if path.drive.startswith(os.sep) else ''}{path.as_uri()[7:]}?mode=rw")


def lock(path: Path) -> "BaseFileLock":
    """Takes the lock that tells other programs that the file is open. It ends with the process.

    It is on a file of its own. The system drops SQLite's locks whenever anything in this process, such as a
    file dialog, opens and closes the database (sqlite.org/howtocorrupt.html, section 2.2).
    """
    from filelock import FileLock, Timeout

    target = path.resolve()
    file_lock = FileLock(target.with_name(f".{target.name}.lock"), thread_local=False)
    try:
        file_lock.acquire(blocking=False)
    except Timeout as error:
        raise sqlite3.OperationalError(_OTHER_PROGRAM) from error
    except OSError as error:
        raise sqlite3.OperationalError(error.strerror) from error
    return file_lock


def unlock(file_lock: "BaseFileLock") -> None:
    with suppress(OSError):
        Path(file_lock.lock_file).unlink()
    file_lock.release()


def revision(connection: sqlite3.Connection) -> list[str]:
    """The file's id, and a random mark that each commit renews. Together they identify its contents."""
    query = "SELECT value FROM setting WHERE key IN ('id', 'revision') ORDER BY key"
    return [value for (value,) in connection.execute(query)]


def revision_on_disk(path: Path) -> list[str]:
    """Read through a new connection: an old one trusts its cache if a copy has as many commits."""
    with closing(connect_file(path)) as file:
        return revision(file)


def backup_path(path: Path, reason: str) -> Path:
    name = f"{datetime.now():%Y-%m-%d %H%M%S} {reason}{path.suffix}"
    return unused_path(path.with_name(f"{path.stem} backups") / name)


def pragma(connection: sqlite3.Connection, name: str) -> Any:
    return connection.execute(f"PRAGMA {name}").fetchone()[0]


def _layout(connection: sqlite3.Connection) -> set[tuple[str, ...]]:
    query = """SELECT part.type, part.name, column.name FROM sqlite_master AS part
               LEFT JOIN pragma_table_info(iif(part.type = 'table', part.name, '')) AS column"""
    return {tuple(row) for row in connection.execute(query)}


def cause(error: sqlite3.Error) -> str:
    name = getattr(error, "sqlite_errorname", "")
    causes = {
        "SQLITE_BUSY": _OTHER_PROGRAM,
        "SQLITE_FULL": "the disk is full",
        "SQLITE_READONLY_DBMOVED": "it has been moved, or its drive removed",
        "SQLITE_READONLY": "it is read-only",
        "SQLITE_CANTOPEN": "it has been moved, or its drive removed",
        "SQLITE_IOERR": "its drive is full, faulty or removed",
    }
    return next((text for prefix, text in causes.items() if name.startswith(prefix)), str(error))
