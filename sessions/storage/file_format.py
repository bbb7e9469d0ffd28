"""The formats of studies and packs: their tables, and the topic that each table's changes belong to."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from sqlite3 import Connection

_SCHEMA_FOLDER = Path(__file__).parent / "schema"


class Topic(StrEnum):
    """What a change is about. A table's topic is the first word in the name of its file in `schema`."""

    SETTINGS = "settings"
    PROFILE = "profile"
    PANEL = "panel"
    TRIPS = "trips"
    WORKLOAD = "workload"
    ROADS = "roads"
    VIDEO = "video"
    CASEWORK = "casework"
    CACHE = "cache"
    """Results that can be computed again. They are never unsaved work."""
    STORAGE = "storage"
    """The file has moved, reached the disk or failed."""


@dataclass(frozen=True)
class FileFormat:
    noun: str
    application_id: int
    number: int
    topics: tuple[Topic, ...]
    """Those whose tables the file has."""
    migrations: Mapping[int, Callable[[Connection], None]]
    """By format number: the step that takes a working copy of such a file to the next format."""
    max_bytes: int | None = None

    @property
    def schema(self) -> str:
        header = f"PRAGMA application_id = {self.application_id}; PRAGMA user_version = {self.number};"
        return header + "".join(sql for topic, sql in _schema_files() if topic in self.topics)


@cache
def table_topics() -> dict[str, Topic]:
    return {
        table: topic for topic, sql in _schema_files() for table in re.findall(r"CREATE TABLE (\w+)", sql)
    }


@cache
def _schema_files() -> list[tuple[Topic, str]]:
    files = sorted(_SCHEMA_FOLDER.glob("*.sql"))
    return [(Topic(file.stem.split("_")[0]), file.read_text(encoding="utf-8")) for file in files]
