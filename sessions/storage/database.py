"""An SQLite file that is saved with every change, and whose contents outlive the loss of its disk."""

import re
import shutil
import sqlite3
import threading
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.sessions.storage import copying, loading, sqlite_file
from roadjury.sessions.storage.file_format import FileFormat, Topic, table_topics
from roadjury.sessions.storage.files import drafting, unused_path
from roadjury.sessions.storage.sqlite_file import Unwritable

if TYPE_CHECKING:
    from filelock import BaseFileLock

Listener = Callable[[frozenset[Topic]], None]
_WRITTEN_TABLE = re.compile(r"\b(?:INTO|UPDATE|FROM)\s+(\w+)")


class Changes:
    """The statements of one transaction. They run twice, so give times and random values as parameters."""

    def __init__(self, memory: sqlite3.Connection, edit_counts: Counter[Topic]) -> None:
        self._memory, self._edit_counts = memory, edit_counts
        self.statements: list[tuple[str, list[Sequence[Any]]]] = []
        self.topics: set[Topic] = set()

    def execute(self, sql: str, parameters: Sequence[Any] = (), topic: Topic | None = None) -> int:
        """Returns the id of the row that was inserted, if one was. `topic` replaces that of the table."""
        row_id = self._memory.execute(sql, parameters).lastrowid or 0
        self._note(sql, [parameters], topic)
        return row_id

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], topic: Topic | None = None) -> None:
        if rows := list(rows):
            self._memory.executemany(sql, rows)
            self._note(sql, rows, topic)

    def _note(self, sql: str, rows: list[Sequence[Any]], topic: Topic | None) -> None:
        topic = topic or table_topics()[_WRITTEN_TABLE.findall(sql)[0]]
        self.statements.append((sql, rows))
        self.topics.add(topic)
        self._edit_counts[topic] += 1


def _refuse(problem: InputError) -> None:
    raise problem


class Database:
    """Works on a copy in memory and commits each transaction to the file as well. Any thread may call it.

    When the file fails, `problem` says why and `on_problem` hears of it. The copy still holds everything
    that people entered, and `save_as` gives it a new home. Only a large file's blobs are not in the copy.
    """

    def __init__(self, path: Path, file_format: FileFormat) -> None:
        """An empty database. It reaches the disk, at `path` or a free name like it, with its first change."""
        self.path, self.format = path.absolute(), file_format
        self.problem: InputError | None = None
        self.has_unsaved_changes = False
        self.on_problem: Callable[[InputError], None] = _refuse
        self.listeners: list[Listener] = []
        self.edit_counts: Counter[Topic] = Counter()
        """Rises with every edit and rollback, so that callers know when what they derived is stale."""
        self._lock = threading.RLock()
        self._changes: Changes | None = None
        self._file: sqlite3.Connection | None = None
        """After a failure it stays open, for the blobs that can still be read."""
        self._file_lock: BaseFileLock | None = None
        self._data_version = 0
        self._is_whole = True
        self._memory = sqlite_file.connect()
        self._memory.executescript(file_format.schema)

    @property
    def is_on_disk(self) -> bool:
        return self._file_lock is not None

    def preset(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Gives a new database its first rows. They are not worth a file until something else changes."""
        self._memory.executemany(sql, rows)

    def load(self) -> int:
        """Reads the file, which other programs may go on changing. Returns the number of its format."""
        self._file, self._data_version, number, self._is_whole = loading.load(
            self.path, self._memory, self.format
        )
        self.problem = InputError(Message("storage.opened_for_reading"), self.path)
        return number

    def release_file(self) -> None:
        """Closes the file of a database that is only read, unless blobs were left in it."""
        if self._is_whole:
            self._disconnect()

    def start_saving(self, format_number: int) -> None:
        """Makes the loaded file take every change. One of an earlier format is backed up, then replaced."""
        assert self._file
        try:
            self._file_lock = sqlite_file.lock(self.path)
            # A read-only file shows here, and so does one that release 1.0.1 has open.
            self._file.executescript("PRAGMA busy_timeout = 200; BEGIN IMMEDIATE; ROLLBACK")
            self._file.executescript("PRAGMA busy_timeout = 5000; PRAGMA synchronous = EXTRA")
            self.problem = None
            if format_number < self.format.number:
                with drafting(copying.backup_path(self.path, f"format {format_number}")) as draft:
                    shutil.copyfile(self.path, draft)
                self._save_to(self.path, ignore_progress)
        except sqlite3.Error as error:
            self._fail(sqlite_file.cause(error))
        except InputError as error:
            self._fail(error.cause)

    def query(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[sqlite3.Row]:
        with self._lock:
            return self._memory.execute(sql, parameters).fetchall()

    def blob(self, key: str) -> bytes | None:
        """The blob's bytes, or None if they were only in a file that has failed."""
        with self._lock:
            for connection in filter(None, (self._memory, self._file)):
                with suppress(sqlite3.Error):
                    if rows := connection.execute("SELECT data FROM blob WHERE key = ?", (key,)).fetchall():
                        return rows[0][0]
            return None

    @contextmanager
    def transaction(self) -> Iterator[Changes]:
        """All or nothing, and on disk when the block ends. An inner transaction joins the outer one."""
        with self._lock:
            if self._changes is not None:
                yield self._changes
                return
            changes = self._changes = Changes(self._memory, self.edit_counts)
            try:
                with self._memory:
                    self._memory.execute("BEGIN")
                    yield changes
                    self._check_size()
            except BaseException:
                self.edit_counts.update(changes.topics)
                raise
            finally:
                self._changes = None
            if not changes.statements:
                return
            self._store(changes)
            problem = self.problem if changes.topics - {Topic.CACHE, Topic.STORAGE} else None
            self.has_unsaved_changes |= problem is not None
        self._announce(changes.topics)
        if problem:
            self.on_problem(problem)

    def backup(self, reason: str) -> Path:
        """Writes a dated copy beside the file. That of a large study holds only its settings and panel."""
        path = copying.backup_path(self.path, reason if self._is_whole else f"{reason} (panel only)")

        def is_wanted(table: str) -> bool:
            return self._is_whole or table_topics().get(table) in (Topic.SETTINGS, Topic.PANEL)

        with copying.new_file(path, self.format) as draft, self._lock:
            copying.write_tables(self._memory, draft, is_wanted)
        return path

    def save_as(self, path: Path, progress: Progress = ignore_progress) -> None:
        """Moves the work to `path`, which must be free unless it holds this very file as last saved."""
        path = path.absolute()
        if path == self.path and self.is_on_disk:
            return
        if path.exists() and not (path == self.path and self._may_replace_own_file()):
            raise InputError(Message("files.exists"), path)
        self._save_to(path, progress)
        self._announce({Topic.STORAGE})

    def close(self) -> None:
        with self._lock:
            self._unlock()
            self._disconnect()
            self.problem = InputError(Message("storage.closed"), self.path)

    def _announce(self, topics: Collection[Topic]) -> None:
        for listener in list(self.listeners):
            listener(frozenset(topics))

    def _check_size(self) -> None:
        if self.format.max_bytes and sqlite_file.size_bytes(self._memory) > self.format.max_bytes:
            raise InputError(loading.too_large(self.format), self.path)

    def _store(self, changes: Changes) -> None:
        if self.is_on_disk:
            try:
                self._replay(changes)
                return
            except sqlite3.Error as error:
                self._fail(sqlite_file.cause(error))
        elif self.problem or changes.topics == {Topic.CACHE}:
            return
        else:
            try:
                self._save_to(unused_path(self.path), ignore_progress)
            except InputError as error:
                self.problem = error
        changes.topics.add(Topic.STORAGE)

    def _replay(self, changes: Changes) -> None:
        file = self._file
        assert file
        file.execute("BEGIN IMMEDIATE")
        is_untouched = sqlite_file.pragma(file, "data_version") == self._data_version
        if not is_untouched or sqlite_file.revision_on_disk(self.path) != sqlite_file.revision(self._memory):
            raise Unwritable(Message("storage.changed_elsewhere"))
        for sql, rows in changes.statements:
            file.executemany(sql, rows)
        renewal = ("INSERT OR REPLACE INTO setting VALUES ('revision', ?)", (f'"{uuid.uuid4().hex}"',))
        file.execute(*renewal)
        file.execute("COMMIT")
        self._memory.execute(*renewal)
        if Topic.TRIPS in changes.topics and sqlite_file.size_bytes(file) > loading.WHOLE_IN_MEMORY_BYTES:
            self._is_whole = False
            self._memory.execute("DELETE FROM blob")

    def _save_to(self, path: Path, progress: Progress) -> None:
        """Writes everything to `path` and carries on there. Others may work while the blobs are copied."""
        with ExitStack() as held:
            with copying.new_file(path, self.format) as draft:
                self._copy_blobs(draft, progress)
                held.enter_context(self._lock)
                self._copy_blobs(draft, ignore_progress)
                copying.write_tables(self._memory, draft, lambda name: self._is_whole or name != "blob")
                if path == self.path:
                    self._disconnect()  # Windows replaces no file that is open.
            self._disconnect()
            self._unlock()
            self.path, self._file = path, sqlite_file.connect(path)
            self._data_version = sqlite_file.pragma(self._file, "data_version")
            self.has_unsaved_changes = False
            self.start_saving(self.format.number)

    def _copy_blobs(self, draft: Path, progress: Progress) -> None:
        if not self._is_whole:
            keys = [key for (key,) in self.query("SELECT key FROM trip_arrays")]
            copying.write_blobs(keys, self.blob, draft, progress)

    def _may_replace_own_file(self) -> bool:
        try:
            sqlite_file.unlock(sqlite_file.lock(self.path))
            return sqlite_file.revision_on_disk(self.path) == sqlite_file.revision(self._memory)
        except sqlite3.Error:
            return False

    def _fail(self, cause: Message) -> None:
        if self._file:
            with suppress(sqlite3.Error):
                self._file.rollback()
        self._unlock()
        self.release_file()
        self.problem = InputError(Message("storage.not_saved", cause=cause), self.path)

    def _unlock(self) -> None:
        if self._file_lock:
            sqlite_file.unlock(self._file_lock)
            self._file_lock = None

    def _disconnect(self) -> None:
        if self._file:
            self._file.close()
            self._file = None
