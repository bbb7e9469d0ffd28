"""Splits a table of many vehicles, trips or drivers into one set of rows for each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.io.cells import BLANKS, Texts, is_numeral, to_labels
from roadjury.engine.trips.columns.candidates import Column
from roadjury.engine.trips.columns.column_roles import Aid
from roadjury.engine.trips.columns.series import last_known
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import Role

_SUBJECTS = {"agent", "focal", "focal_track", "ego", "subject"}
_NO_VEHICLES = (
    "pedestrian",
    "person",
    "walker",
    "bicycle",
    "cyclist",
    "static",
    "background",
    "construction",
)
_FEWEST_ROWS_PER_TRACK = 3


class Track(NamedTuple):
    label: str
    """Empty for a file's only trip."""
    driver: str | None
    vehicle: str | None
    rows: Ints | slice


def split_tracks(
    texts: Mapping[Column, Texts], times: Floats, all_tracks: bool, findings: Findings
) -> list[Track]:
    kinds = (Role.TRACK, Role.VEHICLE, Role.DRIVER, Aid.OBJECT_TYPE, Aid.SUBJECT)
    labelled = {column: to_labels(cells) for column, cells in texts.items() if column.kind in kinds}
    keys = {
        column: _filled_down(*labelled[column])
        for column in labelled
        if column.kind in (Role.TRACK, Role.VEHICLE, Role.DRIVER)
        and _tells_apart(column, *labelled[column], times)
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

    def named(role: Role, row: int) -> str | None:
        return next((text(column, row) for column in keys if column.kind is role), None) or None

    if not splitting:
        return [Track("", named(Role.DRIVER, 0), named(Role.VEHICLE, 0), slice(None))]
    rows = np.flatnonzero(_wanted(labelled, splitting, all_tracks))
    rows = rows[np.lexsort([keys[column][0][rows] for column in splitting])]
    changes = np.any([np.diff(keys[column][0][rows]) for column in splitting], axis=0)
    groups = np.split(rows, np.flatnonzero(changes) + 1)
    return [
        Track(
            "-".join(text(column, group[0]) for column in splitting) if len(groups) > 1 else "",
            named(Role.DRIVER, group[0]),
            named(Role.VEHICLE, group[0]),
            group,
        )
        for group in groups
    ]


def _filled_down(codes: Ints, labels: list[str]) -> tuple[Ints, list[str]]:
    """People write a name once and leave the cells below it empty. Padding makes no new name."""
    if len(labels) == 1:
        return codes, labels
    first: dict[str, int] = {}
    codes = np.array([first.setdefault(label, at) for at, label in enumerate(labels)])[codes]
    if BLANKS.isdisjoint(labels):
        return codes, labels
    named = np.array([label not in BLANKS for label in labels])[codes]
    return codes[last_known(named)], labels


def _tells_apart(column: Column, codes: Ints, labels: list[str], times: Floats) -> bool:
    """An "id" may count rows or name messages, and a "track" may be a course in degrees."""
    if not column.chosen and any(is_numeral(label) and "E+" in label.upper() for label in labels):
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
    at_once = 1.2 * len(np.unique(times)) < len(times)
    return at_once or (one_after_another and len(codes) > 20 * len(labels))


def _wanted(labelled: Mapping[Column, tuple[Ints, list[str]]], keys: list[Column], all_tracks: bool) -> Bools:
    """The scene's subject where it names one, else everything that is a vehicle."""
    track_codes, tracks = labelled[keys[0]]
    subject, vehicle = np.zeros(len(track_codes), bool), np.ones(len(track_codes), bool)
    for column, (codes, labels) in labelled.items():
        if column.kind is Aid.SUBJECT:
            places = {label: at for at, label in enumerate(tracks)}
            subject |= np.array([places.get(label, -1) for label in labels])[codes] == track_codes
        elif column.kind is Aid.OBJECT_TYPE:
            words = [label.lower() for label in labels]
            subject |= np.array([word in _SUBJECTS for word in words])[codes]
            vehicle &= np.array([not any(other in word for other in _NO_VEHICLES) for word in words])[codes]
    if subject.any() and not all_tracks:
        return subject
    return vehicle if vehicle.any() else ~vehicle
