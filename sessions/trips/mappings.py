"""Remembers how the user chose to read a log, for other logs with the same columns."""

import hashlib
from dataclasses import replace
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.storage.files import write_text
from roadjury.sessions.storage.folders import settings_folder


def remember(path: Path, options: ReadOptions) -> None:
    """Options that choose nothing forget what was remembered."""
    from roadjury.engine.trips.options import options_to_json

    file = _file_for(path)
    if options == ReadOptions():
        file.unlink(missing_ok=True)
    else:
        write_text(file, options_to_json(replace(options, dbc=tuple(dbc.absolute() for dbc in options.dbc))))


def recall(path: Path) -> ReadOptions | None:
    """Opens the log only if anything has been remembered at all."""
    try:
        if not any(_folder().iterdir()):
            return None
        from roadjury.engine.trips.options import options_from_json

        return options_from_json(_file_for(path).read_text("utf-8", errors="replace"))
    except (OSError, InputError):
        return None  # Reading the log itself will say what is wrong with it.


def _folder() -> Path:
    return settings_folder() / "mappings"


def _file_for(path: Path) -> Path:
    """One file for each layout, so that two programs never write over each other's mappings."""
    from roadjury.engine.trips.preview import layout_of

    return _folder() / f"{hashlib.sha256(layout_of(path).encode(errors='replace')).hexdigest()[:24]}.json"
