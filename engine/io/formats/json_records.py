"""JSON logs: lists of records, a record to a line, lists of columns, and GeoJSON."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from roadjury.engine.errors import InputError
from roadjury.engine.io.formats.geojson import feature_records, features_of
from roadjury.engine.io.frames import FrameTable
from roadjury.engine.io.limits import (
    MAX_COLUMNS,
    MAX_DOCUMENT_BYTES,
    MAX_LISTED_CELLS,
    check_count,
    check_size,
)
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Opener, read_all
from roadjury.engine.messages import Message

Record = dict[str, Any]

_NEXT_VALUE = re.compile(r"[^\s,\x1e]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_TRACK = "track id"
_FEWEST_POINTS = 20
"""A shorter list is more likely a detail of one record, such as its satellites, than a trip."""
_NAMES_A_TRIP = re.compile(r"^(driver|vehicle)[ _]?(id|name)?$", re.IGNORECASE)


def read_json(source: str, opener: Opener, size_bytes: int, encoding: str) -> list[Table]:
    """A table for each list of records, and for each sensor that records name, as Sensor Logger's do."""
    check_size(source, size_bytes, MAX_DOCUMENT_BYTES)
    groups: dict[str, list[Record]] = defaultdict(list)
    notes = []
    try:
        document, is_cut_off, broken_rows = _parse(read_all(opener, encoding))
        if features := features_of(document):
            document, skipped = feature_records(features)
            notes += [Message("tables.features_without_times", count=skipped)] * bool(skipped)
            if not document:
                raise InputError(Message("tables.track_without_times"), source)
        for title, record in _records(document, "records", {}):
            groups[str(record.get("sensor", title)) if "value" not in record else title].append(record)
        check_count(source, len(groups), MAX_COLUMNS, "sensors")
        tables = [_table(source, title, records) for title, records in groups.items()]
    except (ValueError, RecursionError, OverflowError) as error:
        raise InputError(Message("tables.json_damaged", reason=error), source) from error
    if not tables:
        raise InputError(Message("tables.json_without_records"), source)
    tables[0].notes = (*notes, *[Message("tables.cut_off")] * is_cut_off)
    tables[0].broken_rows = broken_rows
    return list(tables)


def _parse(text: str) -> tuple[Any, bool, int]:
    """The document, whether it was cut off, and how many of its lines were broken."""
    if _SURROGATE_ESCAPE.search(text):
        text = _SURROGATE_ESCAPE.sub(r"\\u002", text)  # Half of such a pair cannot be stored as text.
    try:
        return json.loads(text), False, 0
    except json.JSONDecodeError as error:
        # Records may follow one another without a list round them, or in a list that was never closed.
        in_lines = error.msg == "Extra data"
        values, broken = _values_from(text, 0 if in_lines else text.find("[") + 1)
        if not values or (not in_lines and broken > 1):
            raise
        return values, not in_lines, broken * in_lines


def _values_from(text: str, at: int) -> tuple[list[Any], int]:
    """The objects and lists from `at` on, and the number of lines on which one could not be read."""
    values: list[Any] = []
    decoder, broken = json.JSONDecoder(), 0
    while (start := _NEXT_VALUE.search(text, at)) and broken <= len(values) + 1:
        try:
            value, at = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            broken += 1
            at = text.find("\n", start.start()) + 1 if text.find("\n", error.pos, -1) >= 0 else len(text)
        else:
            values += value if isinstance(value, list) else [value] * isinstance(value, dict)
    if start:
        raise ValueError("most of its lines are no records")
    return values, broken


def _records(node: Any, title: str, shared: Record) -> Iterator[tuple[str, Record]]:
    """The innermost long lists' records, each with the name of its list and with what `shared` says of it."""
    if isinstance(node, dict):
        if rows := _rows_of_columns(node):
            yield from ((title, shared | row) for row in rows)
            return
        for key, value in node.items():
            yield from _records(value, key, shared)
    elif isinstance(node, list):
        records = [each for each in node if isinstance(each, dict)]
        # A list of trips is shorter than their lists of points. A list of points is longer than theirs.
        if records and max(map(_longest_list, records[:100])) > max(len(records), _FEWEST_POINTS):
            for number, record in enumerate(records, 1):
                own = {key: value for key, value in record.items() if _NAMES_A_TRIP.search(key)}
                own |= {_TRACK: f"{shared.get(_TRACK, '')}-{number}".lstrip("-")} if len(records) > 1 else {}
                yield from _records(record, title, shared | own)
        else:
            yield from ((title, shared | record) for record in records)


def _longest_list(record: Record) -> int:
    """The length of the longest list of records within a record."""
    lengths = (
        _longest_list(value) if isinstance(value, dict) else len(value)
        for value in record.values()
        if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], dict))
    )
    return max(lengths, default=0)


def _rows_of_columns(node: Record) -> list[Record]:
    """The rows of a table that is written as a list for each column, or as "columns" and "data"."""
    names, rows = node.get("columns"), node.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows if isinstance(row, list)]
    columns = {
        key: value
        for key, value in node.items()
        if isinstance(value, list) and len(value) > _FEWEST_POINTS and not isinstance(value[0], dict)
    }
    if len(columns) < 2 or len(set(map(len, columns.values()))) > 1:
        return []
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _table(source: str, title: str, records: list[Record]) -> FrameTable:
    rows = [dict(_flattened(record)) for record in records]
    names = {name for row in rows for name in row}
    check_count(source, len(names), MAX_COLUMNS, "columns")
    check_count(source, len(names) * len(rows), MAX_LISTED_CELLS, "cells")
    return FrameTable(source, title, pd.DataFrame(rows, dtype=object).astype("str"))


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Nested keys are joined by dots. A value with its unit is named as in "speed (km/h)"."""
    for key, value in record.items():
        if not isinstance(value, dict):
            if value is not None and not isinstance(value, list):
                yield prefix + key, value
        elif value.get("type") == "Point" and isinstance(value.get("coordinates"), list):
            yield from zip(("longitude", "latitude"), value["coordinates"], strict=False)
        elif isinstance(value.get("value"), int | float | str) and value.keys() <= {"value", "unit", "units"}:
            unit = value.get("unit") or value.get("units")
            yield prefix + key + (f" ({unit})" if unit else ""), value["value"]
        else:
            yield from _flattened(value, f"{prefix}{key}.")
