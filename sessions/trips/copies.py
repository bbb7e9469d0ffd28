"""What makes a fleet's totals too small or too large: files that were not loaded, and copies."""

from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from roadjury.sessions.study import Study
from roadjury.sessions.trips.store import TripRecord

_SETTING = "not_loaded"


def files_not_loaded(study: Study) -> dict[Path, str]:
    """Each with its cause."""
    return {Path(path): cause for path, cause in study.setting(_SETTING, {}).items()}


def keep_files_not_loaded(study: Study, causes: Mapping[Path, str]) -> None:
    """A refused file alone is not worth a new study file, and does not count as unsaved work."""
    if study.is_on_disk and causes != files_not_loaded(study):
        study.set_setting(_SETTING, {str(path): cause for path, cause in causes.items()})


def copies(records: Iterable[TripRecord], rated_ids: Container[int] = ()) -> list[TripRecord]:
    """The trips that repeat another: the same bytes, read in the same way.

    The original is the one that the user has worked on, or else the one added first.
    """

    def precedence(record: TripRecord) -> tuple[bool, bool, bool, int]:
        return record.id not in rated_ids, not record.label, record.driver == record.name, record.id

    firsts: dict[tuple[str, int, str], TripRecord] = {}
    return [
        record
        for record in sorted(records, key=precedence)
        if firsts.setdefault((record.sha256, record.position, record.options), record) is not record
    ]
