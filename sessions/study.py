"""The study file and its settings. The stores beside this module own its other tables."""

import json
import uuid
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

from roadjury.engine.errors import InputError
from roadjury.engine.pipeline import MeasureSettings
from roadjury.engine.style.profile import DEFAULT_PROFILE, Profile, load_profile
from roadjury.sessions.storage.database import Database


class Study(Database):
    NOUN = "study"
    APPLICATION_ID = int.from_bytes(b"RJst")
    FORMAT = 1
    SCHEMA_FILES: ClassVar[tuple[str, ...]] = (
        "core.sql",
        "panel.sql",
        "rule_bases.sql",
        "trips.sql",
        "workload.sql",
    )

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # The profile is stored whole, so that a later release's built-in one cannot change what was rated.
        first = {"id": uuid.uuid4().hex, "profile": load_profile(DEFAULT_PROFILE).to_json()}
        self._memory.executemany(
            "INSERT INTO setting VALUES (?, ?)", [(k, json.dumps(v)) for k, v in first.items()]
        )

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def id(self) -> str:
        """Stays the same through renaming and copying."""
        return self.setting("id")

    def setting(self, key: str, default: Any = None) -> Any:
        rows = self.query("SELECT value FROM setting WHERE key = ?", (key,))
        try:
            return json.loads(rows[0]["value"]) if rows else default
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{self.path}: the setting '{key}' is damaged") from error

    def set_setting(self, key: str, value: Any) -> None:
        with self.transaction() as changes:
            changes.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", (key, json.dumps(value)))

    @property
    def profile(self) -> Profile:
        return Profile.from_json(self.setting("profile"))

    @profile.setter
    def profile(self, profile: Profile) -> None:
        self.set_setting("profile", profile.to_json())

    @property
    def speed_limit_kmh(self) -> float | None:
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
