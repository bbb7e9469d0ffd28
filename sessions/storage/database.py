"""An SQLite file that is saved with every change, and whose contents outlive the loss of its disk."""

import os
import sqlite3
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.sessions.storage import sqlite_file
from roadjury.sessions.storage.files import drafting, replacing, unused_path

if TYPE_CHECKING:
    from filelock import BaseFileLock

_SCHEMA_FOLDER = Path(__file__).parent / "schema"


class Changes:
    """The statements of one transaction. They run twice, so give times and random values as parameters."""

    def __init__(self, memory: sqlite3.Connection) -> None:
        self._memory = memory
        self.statements: list[tuple[str, list[Sequence[Any]]]] = []

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> int:
        """Returns the id of the row that was inserted, if one was."""
        self.statements.append((sql, [parameters]))
        return self._memory.execute(sql, parameters).lastrowid or 0

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.statements.append((sql, list(rows)))
        self._memory.executemany(*self.statements[-1])


def _refuse(problem: str) -> None:
    raise InputError(problem)


class Database:
    """Works on a copy in memory and commits each transaction to the file as well. Any thread may call it.

    When the file fails, `problem` says why and `on_problem` hears of it. The copy still holds everything,
    and `save_as` gives it a new home.
    """

    NOUN: ClassVar[str]
    APPLICATION_ID: ClassVar[int]
    FORMAT: ClassVar[int]
    SCHEMA_FILES: ClassVar[tuple[str, ...]]

    def __init__(self, path: Path) -> None:
        """Empty. It reaches the disk, at `path` or a free name like it, with its first change."""
        self.path = path.absolute()
        self.problem: str | None = None
        self.has_unsaved_changes = False
        self.on_problem: Callable[[str], None] = _refuse
        self._lock = threading.RLock()
        self._changes: Changes | None = None
        self._file: sqlite3.Connection | None = None
        self._version = 0
        self._file_lock: BaseFileLock | None = None
        self._memory = sqlite_file.connect("file::memory:")
        self._memory.executescript(
            f"PRAGMA application_id = {self.APPLICATION_ID}; PRAGMA user_version = {self.FORMAT};"
            + "".join((_SCHEMA_FOLDER / name).read_text(encoding="utf-8") for name in self.SCHEMA_FILES)
        )

    @classmethod
    def create(cls, path: Path) -> Self:
        database = cls(path)
        database.save_as(path)
        return database

    @classmethod
    def read(cls, path: Path) -> Self:
        """A copy of the file's contents, which other programs may go on changing."""
        database = cls(path)
        database._load().close()
        database.problem = f"{path}: it was opened for reading only"
        return database

    @classmethod
    def open(cls, path: Path) -> Self:
        """For editing. If the file cannot be written, `problem` says so at once."""
        database = cls(path)
        database._attach(database._load())
        return database

    @property
    def is_on_disk(self) -> bool:
        return self._file is not None

    def holds(self, path: Path) -> bool:
        """Whether that file is the one at work here. An empty database only has a name in mind."""
        return path.absolute() == self.path and (self.is_on_disk or bool(self.problem))

    def query(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[sqlite3.Row]:
        with self._lock:
            return self._memory.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[Changes]:
        """All or nothing, and on disk when the block ends. An inner transaction joins the outer one."""
        with self._lock:
            if self._changes is not None:
                yield self._changes
                return
            changes = self._changes = Changes(self._memory)
            try:
                with self._memory:
                    self._memory.execute("BEGIN")
                    yield changes
            finally:
                self._changes = None
            if changes.statements:
                self._store(changes)

    def write_copy(self, path: Path) -> None:
        with self._lock, replacing(path) as draft:
            draft.write_bytes(self._memory.serialize())

    def backup(self, reason: str) -> Path:
        """A dated copy in a folder beside the file."""
        with self._lock:
            path = sqlite_file.backup_path(self.path, reason)
            self.write_copy(path)
            return path

    def save_as(self, path: Path) -> None:
        """Moves the work to `path`, which must be free unless it holds this very file as last saved."""
        path = path.absolute()
        with self._lock:
            if path == self.path and self._file:
                return
            if path.exists() and not (path == self.path and self._may_replace_own_file()):
                raise InputError(Message("files.exists"), path)
            with drafting(path) as draft:
                draft.write_bytes(self._memory.serialize())
            self._detach()
            self.path, self.problem, self.has_unsaved_changes = path, None, False
            file = sqlite_file.connect_file(path)
            self._version = sqlite_file.pragma(file, "data_version")
            self._attach(file)

    def close(self) -> None:
        with self._lock:
            self._detach()
            self.problem = f"{self.path}: it has been closed"

    def _load(self) -> sqlite3.Connection:
        file, self._version = sqlite_file.load(self.path, self._memory, self.NOUN)
        return file

    def _attach(self, file: sqlite3.Connection) -> None:
        self._file = file
        if not os.access(self.path.parent, os.W_OK):
            self._fail("its folder is read-only")
            return
        try:
            self._file_lock = sqlite_file.lock(self.path)
            file.execute("PRAGMA synchronous = EXTRA")
            # A read-only file shows here, before anything is lost.
            file.executescript("BEGIN IMMEDIATE; ROLLBACK")
        except sqlite3.Error as error:
            self._fail(sqlite_file.cause(error))

    def _may_replace_own_file(self) -> bool:
        try:
            sqlite_file.unlock(sqlite_file.lock(self.path))
            return sqlite_file.revision_on_disk(self.path) == sqlite_file.revision(self._memory)
        except sqlite3.Error:
            return False

    def _store(self, changes: Changes) -> None:
        if self._file:
            try:
                self._replay(self._file, changes)
            except sqlite3.Error as error:
                self._fail(sqlite_file.cause(error))
        elif not self.problem:
            try:
                self.save_as(unused_path(self.path))
            except InputError as error:
                self.problem = str(error)
        if self.problem:
            self.has_unsaved_changes = True
            self.on_problem(self.problem)

    def _replay(self, file: sqlite3.Connection, changes: Changes) -> None:
        file.execute("BEGIN IMMEDIATE")
        is_untouched = sqlite_file.pragma(file, "data_version") == self._version
        if not (
            is_untouched and sqlite_file.revision_on_disk(self.path) == sqlite_file.revision(self._memory)
        ):
            raise sqlite3.OperationalError("another program has changed or replaced it")
        for sql, rows in changes.statements:
            file.executemany(sql, rows)
        renewal = ("INSERT OR REPLACE INTO setting VALUES ('revision', ?)", (f'"{uuid.uuid4().hex}"',))
        file.execute(*renewal)
        file.execute("COMMIT")
        self._memory.execute(*renewal)

    def _fail(self, cause: str) -> None:
        self._detach()
        self.problem = f"{self.path} cannot be saved: {cause}"

    def _detach(self) -> None:
        if self._file:
            self._file.close()
            self._file = None
        if self._file_lock:
            sqlite_file.unlock(self._file_lock)
            self._file_lock = None
