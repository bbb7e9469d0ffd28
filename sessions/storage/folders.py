"""Where the program keeps things for this user. `ROADJURY_HOME` puts them all under one folder."""

import os
from pathlib import Path

import platformdirs


def settings_folder() -> Path:
    return _folder("settings", platformdirs.user_config_path("RoadJury", appauthor=False))


def log_folder() -> Path:
    return _folder("logs", platformdirs.user_log_path("RoadJury", appauthor=False))


def cache_folder() -> Path:
    """Holds what can be built again, such as the indexes of maps."""
    return _folder("cache", platformdirs.user_cache_path("RoadJury", appauthor=False))


def studies_folder() -> Path:
    """Holds the demo, and studies that the user has not placed anywhere."""
    return _folder("studies", platformdirs.user_data_path("RoadJury", appauthor=False) / "studies")


def _folder(name: str, default: Path) -> Path:
    home = os.environ.get("ROADJURY_HOME")
    return Path(home) / name if home else default
