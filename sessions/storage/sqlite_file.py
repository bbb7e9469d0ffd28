"""Connecting to, locking and copying the SQLite files that hold studies and packs."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roadjury.engine.messages import Message

if TYPE_CHECKING:
    from filelock import BaseFileLock

_CAUSES = {
    "SQLITE_BUSY": "storage.open_elsewhere",
    "SQLITE_FULL": "storage.disk_full",
    "SQLITE_READONLY_DBMOVED": "storage.moved",
    "SQLITE_READONLY": "storage.read_only",
    "SQLITE_CANTOPEN": "storage.moved",
    "SQLITE_IOERR": "storage.faulty_drive",
}


class Unwritable(sqlite3.Error):
    """A reason of our own not to write to a file, with its message as the one argument."""


def cause(error: sqlite3.Error) -> Message:
    if isinstance(error, Unwritable):
        return error.args[0]
    name = getattr(error, "sqlite_errorname", "")
    code = next((code for prefix, code in _CAUSES.items() if name.startswith(prefix)), None)
    return Message(code) if code else Message("storage.other", cause=error)


def connect(path: Path | None = None, mode: str = "rw") -> sqlite3.Connection:
    """A connection to a file, or to a new database in memory. Any thread may use it."""
    uri = _uri(path, mode) if path else "file::memory:"
    connection = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON")
    return connection


def pragma(connection: sqlite3.Connection, name: str) -> Any:
    return connection.execute(f"PRAGMA {name}").fetchone()[0]


def size_bytes(connection: sqlite3.Connection) -> int:
    return pragma(connection, "page_count") * pragma(connection, "page_size")


def tables(connection: sqlite3.Connection, schema: str = "main") -> list[str]:
    """With SQLite's own table of counters first, so that a copy never reuses a removed trip's id."""
    query = f"SELECT name FROM {schema}.sqlite_master WHERE type = 'table' ORDER BY name != 'sqlite_sequence'"
    return [name for (name,) in connection.execute(query)]


@contextmanager
def attached(connection: sqlite3.Connection, path: Path) -> Iterator[None]:
    """Gives the file the name `other` for one transaction, in which references are not checked."""
    connection.execute("PRAGMA foreign_keys = OFF")
    try:
        connection.execute("ATTACH ? AS other", (_uri(path, "rw"),))
        try:
            with connection:
                connection.execute("BEGIN")
                yield
        finally:
            connection.execute("DETACH other")
    finally:
        connection.execute("PRAGMA foreign_keys = ON")


def copy_tables(connection: sqlite3.Connection, source: str, target: str, names: Iterable[str]) -> None:
    """Copies the columns that the target's tables share with the source's; the others take their defaults."""
    for table in names:
        wanted, present = (
            [row["name"] for row in connection.execute(f"PRAGMA {schema}.table_info({table})")]
            for schema in (target, source)
        )
        columns = ", ".join(f'"{name}"' for name in wanted if name in present)
        connection.execute(f"INSERT INTO {target}.{table} ({columns}) SELECT {columns} FROM {source}.{table}")


def lock(path: Path) -> "BaseFileLock":
    """Takes the lock that tells other programs that the file is open. It ends with the process.

    It is on a file of its own. The system drops SQLite's locks whenever anything in this process, such as a
    file dialog, opens and closes the database (sqlite.org/howtocorrupt.html, section 2.2).
    """
    from filelock import FileLock, Timeout

    target = path.resolve()
    if not os.access(target.parent, os.W_OK):
        raise Unwritable(Message("storage.read_only_folder"))
    file_lock = FileLock(target.with_name(f".{target.name}.lock"), thread_local=False)
    try:
        file_lock.acquire(blocking=False)
    except Timeout as error:
        raise Unwritable(Message("storage.open_elsewhere")) from error
    except OSError as error:
        raise Unwritable(Message("storage.other", cause=error.strerror)) from error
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
    """The revision as a new connection reads it. An old one may answer from its cache after a copy."""
    with closing(connect(path)) as file:
        return revision(file)


def _uri(path: Path, mode: str) -> str:
    path = path.absolute()
    # SQLite wants a network share's host in the path, behind an empty authority.
    return f"file://{'//' if path.drive.startswith(os.sep) else ''}{path.as_uri()[7:]}?mode={mode}"
