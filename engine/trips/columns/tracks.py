"""Splits a table of many vehicles, trips or drivers into one set of rows for each."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, last_known, steps
from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import BLANKS, Texts, is_numeral, to_labels, to_texts
from roadjury.engine.messages import Message
from roadjury.engine.trips.columns.candidates import Column
from roadjury.engine.trips.columns.column_roles import Aid
from roadjury.engine.trips.columns.series import quantile
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import Role

KEYS = (Role.TRACK, Role.VEHICLE, Role.DRIVER)
LABELS = (*KEYS, Aid.OBJECT_TYPE, Aid.SUBJECT)

_SUBJECTS = {"agent", "focal", "focal_track", "ego", "subject"}
_PEOPLE = re.compile(
    r"pedestrian|pedtype|person(?![a-z])|walker|bicycle|(?<!motor)(?<!motor[ _])(cyclist|bike)"
)
_OBJECTS = re.compile(r"static|background|construction")
_FEWEST_ROWS_PER_TRACK = 3
_FEWEST_ROWS_PER_BARE_ID = 20
_LEAST_ROWS_PER_TIME = 1.2
"""With so many rows to each time, a table holds several tracks at once."""
_ABSENCE_STEPS, _REENTRY_DISTANCE = 100, 50.0
"""An id that is absent for so many steps and returns so far away (in m or ft) is another vehicle's."""

Labels = tuple[Ints, list[str]]
"""Each row's index into a column's distinct texts, and those texts."""


class Track(NamedTuple):
    label: str
    """What the columns that name it hold. It is empty for a table's only track."""
    driver: str | None
    vehicle: str | None
    rows: Ints | slice


def split_tracks(
    texts: Mapping[Column, Texts], times: Floats, places: list[Floats], all_tracks: bool, findings: Findings
) -> list[Track]:
    """The tracks that are to be judged. `places` are the x and y of a scene, or empty."""
    labelled = {
        column: to_labels(to_texts(cells)) for column, cells in texts.items() if column.kind in LABELS
    }
    keys = {
        column: _filled_down(*labelled[column])
        for column in labelled
        if column.kind in KEYS and _tells_apart(column, *labelled[column], times)
    }
    for column in reversed(keys):
        findings.use(Role(column.kind), column, None)
    splitting = [column for column, (codes, labels) in keys.items() if len(labels) > 1 and np.ptp(codes)]

    def text(column: Column, row: int) -> str:
        codes, labels = keys[column]
        label = labels[codes[row]]
        if is_numeral(label) and not label.isdigit():
            return f"{float(label.replace(',', '.')):.15g}"
        return "" if label in BLANKS else label

    def track(label: str, rows: Ints | slice, row: int) -> Track:
        names = (
            next((text(c, row) for c in keys if c.kind is role), None) for role in (Role.DRIVER, Role.VEHICLE)
        )
        return Track(label, next(names) or None, next(names) or None, rows)

    if not splitting:
        if _of_type(labelled, _PEOPLE, len(times)).all():
            raise InputError(Message("reading.no_vehicle"), findings.source)
        return [track("", slice(None), 0)]
    rows = np.lexsort([keys[column][0] for column in splitting])
    changes = np.any([np.diff(keys[column][0][rows]) for column in splitting], axis=0)
    groups = _wanted(
        rows, np.append(0, np.flatnonzero(changes) + 1), labelled, splitting[0], all_tracks, findings
    )
    tracks = []
    for group in groups:
        label = "-".join(text(column, group[0]) for column in splitting) if len(groups) > 1 else ""
        passes = _passes(group, times, places) if places and Role.DRIVER not in findings.columns else [group]
        tracks += [
            track(f"{label} ({n})" if n > 1 else label, own, own[0]) for n, own in enumerate(passes, 1)
        ]
    if len(tracks) > len(groups):
        findings.note("reading.id_reused")
    return tracks


def _filled_down(codes: Ints, labels: list[str]) -> Labels:
    """People write a name once and leave the cells below it empty."""
    if len(labels) == 1 or BLANKS.isdisjoint(labels):
        return codes, labels
    named = np.array([label not in BLANKS for label in labels])[codes]
    return codes[last_known(named)], labels


def _tells_apart(column: Column, codes: Ints, labels: list[str], times: Floats) -> bool:
    """Whether the column names tracks. An "id" may count rows, and a "track" may be a course in degrees."""
    if not column.chosen and any("E+" in label.upper() and is_numeral(label) for label in labels):
        return False  # a measured channel, such as a racing car's driver switch
    if column.chosen or len(labels) == 1:
        return True
    if len(labels) * _FEWEST_ROWS_PER_TRACK > len(codes):
        return False
    if column.kind is Role.DRIVER or len(column.concepts - {""}) > 1:
        return True
    if any(is_numeral(label) and float(label.replace(",", ".")) % 1 for label in labels):
        return False
    one_after_another = bool(np.count_nonzero(np.diff(codes)) < len(labels))
    at_once = _LEAST_ROWS_PER_TIME * len(np.unique(times)) < len(times)
    return at_once or (one_after_another and len(codes) > _FEWEST_ROWS_PER_BARE_ID * len(labels))


def _wanted(
    rows: Ints,
    starts: Ints,
    labelled: Mapping[Column, Labels],
    key: Column,
    all_tracks: bool,
    findings: Findings,
) -> list[Ints]:
    """The rows of the scene's subject where it names one, else those of each vehicle.

    `rows` are sorted by track, and each track begins at one of `starts`.
    """
    is_subject = np.logical_or.reduceat(_subject_rows(labelled, key)[rows], starts)
    is_person = np.logical_and.reduceat(_of_type(labelled, _PEOPLE, len(rows))[rows], starts)
    is_object = np.logical_and.reduceat(_of_type(labelled, _OBJECTS, len(rows))[rows], starts)
    only_subject = is_subject.any() and not all_tracks
    wanted = (is_subject if only_subject else ~is_object) & ~is_person
    if not wanted.any():
        code = "reading.subject_is_no_vehicle" if only_subject else "reading.no_vehicle"
        raise InputError(Message(code), findings.source)
    if not wanted.all():
        findings.note(
            "reading.other_tracks" if only_subject else "reading.no_vehicles", count=(~wanted).sum()
        )
    stops = np.append(starts[1:], len(rows))
    return [rows[start:stop] for start, stop in zip(starts[wanted], stops[wanted], strict=True)]


def _subject_rows(labelled: Mapping[Column, Labels], key: Column) -> Bools:
    track_codes, tracks = labelled[key]
    subject = np.zeros(len(track_codes), bool)
    for column, (codes, labels) in labelled.items():
        if column.kind is Aid.SUBJECT:
            places = {label: at for at, label in enumerate(tracks)}
            subject |= np.array([places.get(label, -1) for label in labels])[codes] == track_codes
        elif column.kind is Aid.OBJECT_TYPE:
            subject |= np.array([label.lower() in _SUBJECTS for label in labels])[codes]
    return subject


def _of_type(labelled: Mapping[Column, Labels], words: re.Pattern[str], count: int) -> Bools:
    """The rows whose type of object has one of these words."""
    found = np.zeros(count, bool)
    for column, (codes, labels) in labelled.items():
        if column.kind is Aid.OBJECT_TYPE:
            found |= np.array([words.search(label.lower()) is not None for label in labels])[codes]
    return found


def _passes(rows: Ints, times: Floats, places: list[Floats]) -> list[Ints]:
    """One id's rows, split wherever it leaves the scene and later enters it somewhere else."""
    ordered = rows[np.argsort(times[rows], kind="stable")]
    took = steps(times[ordered])
    absent = took > _ABSENCE_STEPS * quantile(took[took > 0])
    if not absent.any():
        return [rows]
    elsewhere = np.hypot(*(steps(axis[ordered]) for axis in places)) > _REENTRY_DISTANCE
    return np.split(ordered, np.flatnonzero(absent & elsewhere) + 1)
