"""Which columns of a log could play which role: by their names, or on the user's word."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import BLANKS
from roadjury.engine.io.table import Table, name_key
from roadjury.engine.messages import Message
from roadjury.engine.trips.columns.column_roles import (
    UNKNOWN_WORD,
    Aid,
    Kind,
    meaning_of,
    sensor_in,
    split_unit,
)
from roadjury.engine.trips.columns.known_layouts import documented_names, documented_units
from roadjury.engine.trips.columns.notation import WKT_POINT
from roadjury.engine.trips.columns.units import DIMENSIONS, Unit, as_dimension, find_unit
from roadjury.engine.trips.options import unit_for
from roadjury.engine.trips.trip import ColumnChoice, Role

_MOST_RIVALS = 4
_LISTED_NAMES = 12
_TIME_OF_DAY = re.compile(r"\d:\d\d:\d\d")
_EPOCH = re.compile(r"1\d{9}(\d{3}){0,3}(\.\d+)?")
_GLANCE_ROWS = 20
_POSITIONS = ({Role.LATITUDE, Role.LONGITUDE}, {Role.X, Role.Y})


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    label: str
    """Its name, made unique within the log."""
    kind: Kind
    unit: Unit | None
    doubt: int = 0
    concepts: frozenset[str] = frozenset()
    chosen: bool = False
    """Whether the user gave it this role."""
    unit_chosen: bool = False
    needs_proof: bool = False
    """Whether the file's name speaks against this role, so that the values must plainly show it."""
    number: str = ""
    """As in "Speed2", which may be the second vehicle's."""


def labels_of(tables: Sequence[Table]) -> list[tuple[str, ...]]:
    """A name that several tables share gets its table's title; a repeat within a table, its number."""
    if len(tables) == 1 and len(set(tables[0].names)) == len(tables[0].names):
        return [tables[0].names]
    shared = Counter(name for table in tables for name in set(table.names))
    seen: Counter[str] = Counter()

    def label(table: Table, name: str) -> str:
        name = f"{table.title}/{name}" if shared[name] > 1 else name
        seen[name] += 1
        return name if seen[name] == 1 else f"{name} #{seen[name]}"

    return [tuple(label(table, name) for name in table.names) for table in tables]


def find_columns(
    source: str, tables: Sequence[Table], choices: Mapping[Role, ColumnChoice]
) -> list[list[Column]]:
    """For each table, the likeliest first."""
    labels = labels_of(tables)
    found = [
        _nominated(table, own, is_alone=len(tables) == 1) for table, own in zip(tables, labels, strict=True)
    ]
    for role, choice in choices.items():
        places = _locate(source, tables, labels, choice.name) if choice.name else {}
        replaced = _replaced_by(role, choices) if choice.name or role is Role.TRACK else {role}
        for at, table in enumerate(tables):
            if role is Role.TIME and at not in places:
                continue
            index = places.get(at)
            known = next((column for column in found[at] if column.index == index), None)
            found[at] = [
                column
                for column in found[at]
                if column.chosen or (column.kind not in replaced and column.index != index)
            ]
            if index is not None:
                column = known if known and known.kind == role else _plain(table, index, labels[at], role)
                unit = unit_for(role, choice.unit) if choice.unit else column.unit
                found[at].insert(0, replace(column, unit=unit, chosen=True, unit_chosen=bool(choice.unit)))
    return found


def shows_motion(columns: Iterable[Column]) -> bool:
    """Whether the columns include a speed or a position."""
    kinds = {column.kind for column in columns}
    return any(needed <= kinds for needed in ({Role.SPEED}, {Aid.VELOCITY_X}, *_POSITIONS))


def tables_show_motion(tables: Sequence[Table], choices: Mapping[Role, ColumnChoice]) -> bool:
    found = find_columns(tables[0].source, tables, choices) if tables else []
    return shows_motion(column for own in found for column in own if not column.needs_proof)


def listed(tables: Sequence[Table]) -> str:
    """The log's columns, for a message."""
    names = [label[:40] for labels in labels_of(tables) for label in labels]
    more = f" and {len(names) - _LISTED_NAMES} more" if len(names) > _LISTED_NAMES else ""
    return ", ".join(names[:_LISTED_NAMES]) + more


@lru_cache(256)
def _recognise(
    names: tuple[str, ...], units: tuple[str, ...], labels: tuple[str, ...], sensor: str
) -> tuple[Column, ...]:
    columns = []
    for index, documented in enumerate(documented_units(names, sensor.removeprefix("linear "))):
        unit = units[index] or ("" if split_unit(names[index])[1] else documented)
        meaning = meaning_of(names[index], unit, sensor.removeprefix("linear "))
        if meaning:
            doubt = meaning.doubt + sensor.startswith("linear ")
            number = "".join(word for word in split_unit(names[index])[0] if word.isdigit())
            columns.append(
                Column(
                    index, labels[index], meaning.kind, meaning.unit, doubt, meaning.concepts, number=number
                )
            )
    kinds = {column.kind for column in columns}
    if {Role.LATITUDE, Role.LONGITUDE, Role.X, Role.Y} <= kinds:
        # Beside coordinates, an x and a y without a unit are as likely an accelerometer's.
        columns = [column for column in columns if column.kind not in (Role.X, Role.Y, Aid.Z) or column.unit]
    columns.sort(key=lambda column: column.doubt)
    rivals: Counter[tuple[Kind, str]] = Counter()
    kept = []
    for column in columns:
        rivals[column.kind, column.number] += 1
        if rivals[column.kind, column.number] <= _MOST_RIVALS:
            kept.append(column)
    return tuple(kept)


def _nominated(table: Table, labels: tuple[str, ...], is_alone: bool) -> list[Column]:
    """The columns that their names or their first cells put forward."""
    names, sensor = documented_names(table), _sensor_of(table)
    columns = list(_recognise(names, table.units, labels, sensor))
    if sensor and is_alone and not shows_motion(columns):
        # The file's name may be a sensor's by chance, as in "gravity hill".
        plain = _recognise(names, table.units, labels, "")
        columns = [replace(column, needs_proof=column.kind in (Role.X, Role.Y)) for column in plain]
    if not any(positions <= {column.kind for column in columns} for positions in _POSITIONS):
        columns = _points_in_cells(table, labels) + columns
    clocks = [column for column in columns if column.kind in (Role.TIME, Aid.DATE, Aid.FIX_TIME)]
    if not any(_may_be_a_clock(table, column) for column in clocks):
        columns += _nameless_clocks(table, labels, taken={column.index for column in clocks})[:1]
    return columns


def _may_be_a_clock(table: Table, column: Column) -> bool:
    if column.doubt >= UNKNOWN_WORD:
        return False
    if table.holds_numbers(column.index) is not False:
        return True
    return any(re.search(r"\d", cell) for cell in table.first_cells(column.index, _GLANCE_ROWS))


def _nameless_clocks(table: Table, labels: tuple[str, ...], taken: set[int]) -> list[Column]:
    """The columns that hold times of day or rising epoch times, whatever they are called."""
    clocks = []
    for at in set(range(len(labels))) - taken:
        cells = [cell for cell in table.first_cells(at, _GLANCE_ROWS) if cell not in BLANKS]
        is_epoch = all(map(_EPOCH.fullmatch, cells)) and len(set(cells)) > 1 and cells == sorted(cells)
        if cells and (is_epoch or _TIME_OF_DAY.search(cells[0]) or (table.units[at] == "s" and not taken)):
            clocks.append(replace(_plain(table, at, labels, Role.TIME), doubt=UNKNOWN_WORD - 1))
    return sorted(clocks, key=lambda column: column.index)


def _points_in_cells(table: Table, labels: tuple[str, ...]) -> list[Column]:
    """Both coordinates of the first column that holds well-known text, as in POINT(3.0 47.0)."""
    for at, label in enumerate(labels):
        cells = [] if table.holds_numbers(at) else table.first_cells(at, _GLANCE_ROWS)
        if point := next(filter(None, (re.match(WKT_POINT, cell) for cell in cells)), None):
            in_degrees = abs(float(point["x"])) <= 180 and abs(float(point["y"])) <= 90
            kinds = (Role.LATITUDE, Role.LONGITUDE) if in_degrees else (Role.X, Role.Y)
            return [Column(at, label, kind, None) for kind in kinds]
    return []


def _sensor_of(table: Table) -> str:
    """What the title says of a table of three axes."""
    last_letters = {name.partition("(")[0].strip()[-1:].lower() for name in table.names}
    sensor = sensor_in(table.title) if last_letters >= set("xyz") else None
    if sensor in (None, "gps", "position") or (sensor == "veto" and _is_a_track(table)):
        return ""
    return f"linear {sensor}" if "line" in table.title.lower() else str(sensor)


def _is_a_track(table: Table) -> bool:
    """A trip named "left turn" is no sensor, although "left" rules a column out."""
    return not any(word in table.title.lower() for word in ("magnet", "orient", "uncalib"))


def _replaced_by(role: Role, choices: Mapping[Role, ColumnChoice]) -> set[Kind]:
    if role in (Role.X, Role.Y) and Role.LATITUDE not in choices:
        return {role, Role.LATITUDE, Role.LONGITUDE}
    rivals: dict[Role, set[Kind]] = {Role.SPEED: {Aid.VELOCITY_X, Aid.VELOCITY_Y}, Role.TRACK: {Role.VEHICLE}}
    return {role, *rivals.get(role, ())}


def _locate(source: str, tables: Sequence[Table], labels: list[tuple[str, ...]], name: str) -> dict[int, int]:
    """The column's index in each table that has it."""
    names = [table.names for table in tables]
    for among, key in (
        (labels, str),
        (names, str),
        (labels, name_key),
        (names, name_key),
        (names, _bare_key),
    ):
        keys = [list(map(key, own)) for own in among]
        if places := {at: own.index(key(name)) for at, own in enumerate(keys) if key(name) in own}:
            return places
    raise InputError(Message("reading.no_such_column", name=name, columns=listed(tables)), source)


def _bare_key(name: str) -> str:
    return name_key(name.partition("(")[0].partition("[")[0]) or name


def _plain(table: Table, index: int, labels: tuple[str, ...], role: Role) -> Column:
    unit = find_unit(table.units[index]) or split_unit(table.names[index])[1]
    return Column(index, labels[index], role, as_dimension(unit, DIMENSIONS.get(role)))
