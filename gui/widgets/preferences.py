"""What this user prefers, whatever the study."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from roadjury.sessions.storage.folders import settings_folder

_MOST_RECENT = 8


def get(key: str, default: Any) -> Any:
    stored = _settings().value(key)
    return json.loads(stored) if isinstance(stored, str) else default


def put(key: str, value: Any) -> None:
    _settings().setValue(key, json.dumps(value))


def last_folder() -> Path:
    return Path(get("last_folder", str(Path.home())))


def set_last_folder(folder: Path) -> None:
    put("last_folder", str(folder))


def recent_studies() -> list[Path]:
    return [Path(name) for name in get("recent", [])]


def add_recent_study(path: Path) -> None:
    put("recent", [str(each) for each in dict.fromkeys([path, *recent_studies()])][:_MOST_RECENT])


def _settings() -> QSettings:
    return QSettings(str(settings_folder() / "window.ini"), QSettings.Format.IniFormat)
