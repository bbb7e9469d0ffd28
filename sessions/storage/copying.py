"""Writes a database that is held in memory to a new file, for backups and for saving elsewhere."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress
from roadjury.sessions.storage import sqlite_file
from roadjury.sessions.storage.file_format import FileFormat
from roadjury.sessions.storage.files import drafting, unused_path


def backup_path(path: Path, reason: str) -> Path:
    name = f"{datetime.now():%Y-%m-%d %H%M%S} {reason}{path.suffix}"
    return unused_path(path.with_name(f"{path.stem} backups") / name)


@contextmanager
def new_file(path: Path, file_format: FileFormat) -> Iterator[Path]:
    """Yields a draft with empty tables, which takes the place of `path` once it is filled."""
    try:
        with drafting(path) as draft:
            with closing(sqlite_file.connect(draft, "rwc")) as copy:
                copy.executescript(f"PRAGMA synchronous = OFF; BEGIN; {file_format.schema}; COMMIT")
            yield draft
    except sqlite3.Error as error:
        raise InputError(Message("files.cannot_write", cause=sqlite_file.cause(error)), path) from error


def write_tables(memory: sqlite3.Connection, draft: Path, is_wanted: Callable[[str], bool]) -> None:
    names = list(filter(is_wanted, sqlite_file.tables(memory)))
    with sqlite_file.attached(memory, draft):
        sqlite_file.copy_tables(memory, "main", "other", names)


def write_blobs(
    keys: Collection[str], read: Callable[[str], bytes | None], draft: Path, progress: Progress
) -> None:
    """Leaves the draft with the blobs of `keys`, as far as they can be read. It keeps those that it has."""
    with closing(sqlite_file.connect(draft)) as copy:
        copy.executescript("PRAGMA foreign_keys = OFF; BEGIN")
        present = {key for (key,) in copy.execute("SELECT key FROM blob")}
        copy.executemany("DELETE FROM blob WHERE key = ?", [(key,) for key in present.difference(keys)])
        for index, key in enumerate(keys):
            progress(index / len(keys))
            if key not in present and (data := read(key)) is not None:
                copy.execute("INSERT INTO blob VALUES (?, ?)", (key, data))
        copy.commit()
