"""What a study and an expert pack share: a file that saves itself, settings, and announcements of changes."""

import json
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import MeasureSettings
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.style.profile import DEFAULT_PROFILE, Profile, load_profile
from roadjury.sessions.storage.database import Database, Listener
from roadjury.sessions.storage.file_format import FileFormat, Topic

AnyPath = str | PathLike[str]
_parsed_profile = lru_cache(maxsize=8)(Profile.from_json)


class StudyFile:
    """Every change is on disk before its call returns. Only the stores in `sessions` use `database`."""

    FORMAT: ClassVar[FileFormat]

    def __init__(self, database: Database) -> None:
        self.database = database

    @classmethod
    def untitled(cls, path: AnyPath) -> Self:
        """A new one that reaches the disk, at `path` or a free name like it, with its first change."""
        database = Database(Path(path), cls.FORMAT)
        # The profile is stored whole, so that a later release's built-in one cannot change what was rated.
        first = {"id": uuid.uuid4().hex, "profile": load_profile(DEFAULT_PROFILE).to_json()}
        database.preset("INSERT INTO setting VALUES (?, ?)", [(k, json.dumps(v)) for k, v in first.items()])
        return cls(database)

    @classmethod
    def create(cls, path: AnyPath) -> Self:
        """A new file. An existing one is never replaced."""
        new = cls.untitled(path)
        new.save_as(path)
        return new

    @classmethod
    def open(cls, path: AnyPath) -> Self:
        """Opens the file for editing. If it cannot be written, `problem` says so at once.

        A file of an earlier format is brought to the present one, after a backup.
        """
        opened, format_number = cls._load(path)
        opened.database.start_saving(format_number)
        return opened

    @classmethod
    def read(cls, path: AnyPath) -> Self:
        """Opens the file for reading. It is never changed, and other programs may go on changing it."""
        opened, _ = cls._load(path)
        opened.database.release_file()
        return opened

    @classmethod
    def _load(cls, path: AnyPath) -> tuple[Self, int]:
        database = Database(Path(path), cls.FORMAT)
        format_number, loaded = database.load(), cls(database)
        try:
            loaded._verify()
        except InputError:
            database.close()
            raise
        return loaded, format_number

    def _verify(self) -> None:
        """Raises `InputError` if the contents are damaged."""
        for key in ("id", "profile"):
            if not isinstance(self.setting(key), str):
                raise InputError(Message("storage.damaged_setting", key=key), self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @property
    def path(self) -> Path:
        return self.database.path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def id(self) -> str:
        """Stays the same through renaming and copying."""
        return self.setting("id")

    @property
    def is_on_disk(self) -> bool:
        return self.database.is_on_disk

    @property
    def problem(self) -> InputError | None:
        """Why changes do not reach the disk, if they do not. `save_as` then rescues them."""
        return self.database.problem

    @property
    def has_unsaved_changes(self) -> bool:
        return self.database.has_unsaved_changes

    def tolerate_problems(self) -> None:
        """A change that cannot be saved no longer raises. The caller watches `problem` instead."""
        self.database.on_problem = lambda _: None

    def keep_in_memory(self) -> None:
        """Changes to an untitled or read file are neither saved nor refused from now on."""
        self.database.problem = InputError(Message("storage.in_memory"), self.path)
        self.tolerate_problems()

    def holds(self, path: Path) -> bool:
        """Whether that file is the one at work here. An untitled one only has a name in mind."""
        return path.resolve() == self.path.resolve() and (self.is_on_disk or bool(self.problem))

    def save_as(self, path: AnyPath, progress: Progress = ignore_progress) -> None:
        """Carries on in a new file."""
        self.database.save_as(Path(path), progress)

    def backup(self, reason: str) -> Path:
        """Writes a dated copy into a folder beside the file. That of a large study leaves out its trips."""
        return self.database.backup(reason)

    def transaction(self) -> AbstractContextManager[object]:
        """Makes the changes in a `with` block one change: all are saved and announced together, or none."""
        return self.database.transaction()

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Calls `listener` with the topics of each change, on the thread that made it.

        Returns the function that ends the subscription.
        """
        self.database.listeners.append(listener)
        return lambda: self.database.listeners.remove(listener)

    def setting(self, key: str, default: Any = None) -> Any:
        rows = self.database.query("SELECT value FROM setting WHERE key = ?", (key,))
        try:
            return json.loads(rows[0]["value"]) if rows else default
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(Message("storage.damaged_setting", key=key), self.path) from error

    def set_setting(self, key: str, value: Any, topic: Topic = Topic.SETTINGS) -> None:
        with self.database.transaction() as changes:
            changes.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", (key, json.dumps(value)), topic)

    @property
    def profile(self) -> Profile:
        return _parsed_profile(self.setting("profile"))

    @profile.setter
    def profile(self, profile: Profile) -> None:
        self.set_setting("profile", profile.to_json(), Topic.PROFILE)

    @property
    def speed_limit_kmh(self) -> float | None:
        """The limit for logs that give none."""
        return self.setting("speed_limit_kmh")

    @speed_limit_kmh.setter
    def speed_limit_kmh(self, limit: float | None) -> None:
        self.set_setting("speed_limit_kmh", limit)

    @property
    def measure_settings(self) -> MeasureSettings:
        return MeasureSettings(**self.setting("measure", {}))

    @measure_settings.setter
    def measure_settings(self, settings: MeasureSettings) -> None:
        self.set_setting("measure", asdict(settings))
