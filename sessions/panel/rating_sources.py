"""Finds and reads the files that ratings come in: returned packs and rating tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.trips.result_tables import is_result_table
from roadjury.sessions.panel.copies import original_name
from roadjury.sessions.panel.packs import Pack, check_origin, read_returned_pack
from roadjury.sessions.panel.rating_tables import Submission, is_rating_table, read_rating_file
from roadjury.sessions.panel.roster import MAX_NAME_LENGTH, tidy_name
from roadjury.sessions.storage.files import PACK_SUFFIX
from roadjury.sessions.study_file import StudyFile

RATING_SUFFIXES = (PACK_SUFFIX, ".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_FILES_PROBED = 3


@dataclass
class Delivery:
    """Files that have been read and checked, but are not yet in the study."""

    packs: list[Pack] = field(default_factory=list)
    submissions: list[Submission] = field(default_factory=list)
    refusals: list[InputError] = field(default_factory=list)
    named_after_file: set[str] = field(default_factory=set)
    """The names that were taken from files, whose tables may be copies of others."""


def read_delivery(study: StudyFile, paths: Iterable[Path], progress: Progress = ignore_progress) -> Delivery:
    """The packs and tables in files and folders. One bad file does not stop the rest."""
    delivery, files = Delivery(), rating_files(paths)
    for index, path in enumerate(files):
        progress(index / len(files))
        try:
            if path.suffix.lower() == PACK_SUFFIX:
                delivery.packs.append(read_returned_pack(study, path))
                continue
            submissions = read_rating_file(path)
            for submission in submissions:
                if submission.origin and study.id:
                    check_origin(study, submission.source, *submission.origin)
                if not submission.name:
                    submission.name = _name_after(path, files)
                    delivery.named_after_file.add(submission.name)
            delivery.submissions += submissions
        except InputError as error:
            delivery.refusals.append(error)
    # An original goes before its copies.
    delivery.submissions.sort(key=lambda s: (s.round or 0, original_name(s.name) != s.name.casefold()))
    return delivery


def holds_ratings(path: Path) -> bool:
    """Tells packs and rating tables from trip logs. A folder is judged by its first few files."""
    try:
        files = rating_files([path])[:_FILES_PROBED]
    except OSError:
        return False
    return any(
        file.suffix.lower() == PACK_SUFFIX
        or (file.suffix.lower() in RATING_SUFFIXES and is_rating_table(file))
        for file in files
    )


def rating_files(paths: Iterable[Path]) -> list[Path]:
    found: dict[Path, Path] = {}
    for path in paths:
        inside = sorted(path.iterdir()) if path.is_dir() else []
        # Dots and tildes mark hidden files and Excel's locks.
        wanted = [
            each for each in inside if each.suffix.lower() in RATING_SUFFIXES and each.name[0] not in ".~"
        ]
        wanted = [each for each in wanted if not (each.name == "rules.csv" and is_result_table(each))]
        for file in wanted or [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _name_after(path: Path, files: Sequence[Path]) -> str:
    """The file's stem, with as many of its folders as tell it from files of the same name."""
    namesakes = {file.resolve().parent for file in files if file.stem.casefold() == path.stem.casefold()}
    depth = next(n for n in count() if len({each.parts[::-1][:n] for each in namesakes}) == len(namesakes))
    folders = path.resolve().parent.parts[::-1][:depth][::-1]
    return tidy_name(" ".join([*folders, path.stem]))[-MAX_NAME_LENGTH:]
