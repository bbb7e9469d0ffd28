"""Keeps results from being written over anything that the user brought."""

from collections.abc import Iterable
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.sessions.storage.files import refuse_study


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuses to replace one of `inputs`, or any study, pack, trip log or rating table.

    Links and other spellings of a path count as the same file. Earlier results may be replaced.
    """
    existing = {_identity(path): path for path in outputs if path.is_file()}
    if not existing:
        return
    for path in inputs:
        if path.is_file() and (output := existing.get(_identity(path))):
            raise InputError(Message("files.is_input"), output)
    for path in existing.values():
        refuse_study(path)
        if _holds_users_data(path):
            raise InputError(Message("files.is_users_data"), path)


def _identity(path: Path) -> tuple[int, int] | Path:
    status = path.stat()
    # Some network drives number no file.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _holds_users_data(path: Path) -> bool:
    from roadjury.engine.trips.findings import DbcNeeded, UnitUndecided
    from roadjury.engine.trips.loading import load_trips
    from roadjury.engine.trips.result_tables import is_result_table
    from roadjury.sessions.panel.rating_sources import holds_ratings

    if is_result_table(path):
        return False
    try:
        return holds_ratings(path) or bool(load_trips(path))
    except InputError as error:
        return isinstance(error, UnitUndecided | DbcNeeded)
