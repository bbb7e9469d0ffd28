"""JSON logs: a list of records, or one record to a line."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import to_texts
from roadjury.engine.io.limits import (
    MAX_COLUMNS,
    MAX_DOCUMENT_BYTES,
    MAX_LISTED_CELLS,
    check_count,
    check_size,
)
from roadjury.engine.io.memory import Field, MemoryTable
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Opener, open_text


def read_json(source: str, opener: Opener, size_bytes: int, encoding: str) -> list[Table]:
    """A table for each sensor that the records name, as Sensor Logger's do."""
    check_size(source, size_bytes, MAX_DOCUMENT_BYTES)
    with open_text(opener, encoding) as stream:
        text = stream.read()
    groups: dict[str, list[dict[str, str]]] = defaultdict(list)
    try:
        for record in _records(text):
            if isinstance(record, dict):
                groups[str(record.pop("sensor", "records"))].append(dict(_flattened(record)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: the JSON is damaged or nested too deeply ({error}).") from error
    if not groups:
        raise InputError(f"{source}: the JSON holds no list of records, so it is no log.")
    check_count(source, len(groups), MAX_COLUMNS, "sensors")
    tables: list[Table] = []
    for title, records in groups.items():
        names = list(dict.fromkeys(name for record in records for name in record))
        check_count(source, len(names), MAX_COLUMNS, "columns")
        check_count(source, len(names) * len(records), MAX_LISTED_CELLS, "cells")
        fields = [Field(name, "", to_texts([record.get(name, "") for record in records])) for name in names]
        tables.append(MemoryTable(source, title, fields))
    return tables


def _records(text: str) -> list[Any]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        lines = text.split("\n")
        whole = lines if lines[-1].rstrip().endswith("}") else lines[:-1]
        return [json.loads(line) for line in whole if line.strip()]
    if isinstance(document, dict):
        return max((value for value in document.values() if isinstance(value, list)), key=len, default=[])
    return list(document)


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None and not isinstance(value, list):
            yield prefix + key, str(value)
