"""Which columns of a log could play which role: by their names, or on the user's word."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from roadjury.engine.errors import InputError
from roadjury.engine.io.table import Table, name_key
from roadjury.engine.trips.columns.column_roles import Aid, Kind, meaning_of, sensor_in, split_unit
from roadjury.engine.trips.columns.known_layouts import documented_names, documented_units
from roadjury.engine.trips.columns.units import DIMENSIONS, Unit, as_dimension, find_unit
from roadjury.engine.trips.options import unit_for
from roadjury.engine.trips.trip import ColumnChoice, Role

_MOST_RIVALS = 4
_LISTED_NAMES = 12
_TIME_OF_DAY = re.compile(r"\d:\d\d:\d\d")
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
        list(_recognise(documented_names(table), table.units, own, _sensor_of(table)))
        for table, own in zip(tables, labels, strict=True)
    ]
    for table, own, columns in zip(tables, labels, found, strict=True):
        if table.sample and not any(column.kind in (Role.TIME, Aid.DATE, Aid.FIX_TIME) for column in columns):
            columns += _nameless_clocks(table, own)[:1]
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


def shows_motion(columns: Sequence[Column]) -> bool:
    kinds = {column.kind for column in columns}
    return any(needed <= kinds for needed in ({Role.SPEED}, {Aid.VELOCITY_X}, *_POSITIONS))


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
        meaning = meaning_of(names[index], units[index] or documented, sensor.removeprefix("linear "))
        if meaning:
            doubt = meaning.doubt + sensor.startswith("linear ")
            columns.append(Column(index, labels[index], meaning.kind, meaning.unit, doubt, meaning.concepts))
    kinds = {column.kind for column in columns}
    if {Role.LATITUDE, Role.LONGITUDE, Role.X, Role.Y} <= kinds:
        # Beside coordinates, an x and a y without a unit are as likely an accelerometer's.
        columns = [column for column in columns if column.kind not in (Role.X, Role.Y) or column.unit]
    columns.sort(key=lambda column: column.doubt)
    rivals: Counter[Kind] = Counter()
    kept = []
    for column in columns:
        rivals[column.kind] += 1
        if rivals[column.kind] <= _MOST_RIVALS:
            kept.append(column)
    return tuple(kept)


def _nameless_clocks(table: Table, labels: tuple[str, ...]) -> list[Column]:
    """The columns that hold times, by their first cell or their type, whatever they are called."""
    return [
        _plain(table, at, labels, Role.TIME)
        for at, cell in enumerate(table.sample[0])
        if table.units[at] == "s" or _TIME_OF_DAY.search(cell)
    ]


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
    raise InputError(f'{source}: there is no column "{name}". The columns are {listed(tables)}.')


def _bare_key(name: str) -> str:
    return name_key(name.partition("(")[0].partition("[")[0]) or name


def _plain(table: Table, index: int, labels: tuple[str, ...], role: Role) -> Column:
    unit = find_unit(table.units[index]) or split_unit(table.names[index])[1]
    return Column(index, labels[index], role, as_dimension(unit, DIMENSIONS.get(role)))
