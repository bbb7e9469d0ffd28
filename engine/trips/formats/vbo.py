"""Racelogic VBO: sections of text, the last of which is a table."""

import re

from roadjury.engine.errors import InputError
from roadjury.engine.io.delimited import DelimitedTable
from roadjury.engine.io.dialect import Dialect
from roadjury.engine.io.header import Cells, Heading
from roadjury.engine.io.limits import MAX_COLUMNS, check_count
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Opener
from roadjury.engine.trips.columns.column_roles import split_unit

_SECTION = re.compile(r"\s*\[(.+)\]\s*")
_STANDARD_UNITS = {"time": "hhmmss", "lat": "arcmin", "long": "arcmin west", "heading": "deg"}
_SAMPLE_ROWS = 10


def read_vbo(source: str, opener: Opener, size_bytes: int, head: tuple[str, str]) -> list[Table]:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    text_lines = re.split(r"\r\n?|\n", head[0])
    for number, line in enumerate(text_lines, 1):  # noqa: B007
        if section := _SECTION.fullmatch(line[:100]):
            lines = sections.setdefault(section[1].lower(), [])
            if section[1].lower() == "data":
                break
        elif line.strip():
            lines.append(line.strip())
    names = tuple(" ".join(sections.get("column names", [])).split())
    if "data" not in sections or not names:
        raise InputError(f"{source}: the VBO file lacks its [column names] or its [data] section.")
    check_count(source, len(names), MAX_COLUMNS, "columns")

    # [header] describes the same columns at more length, as in "velocity kmh".
    described = sections.get("header", [])
    stated = (
        [split_unit(line)[1] for line in described] if len(described) == len(names) else [None] * len(names)
    )
    units = tuple(
        _STANDARD_UNITS.get(name.lower()) or (unit.name if unit else "")
        for name, unit in zip(names, stated, strict=True)
    )
    rows: list[Cells] = [line.split() for line in text_lines[number : number + _SAMPLE_ROWS] if line.strip()]
    dialect = Dialect(" ", Heading(names, units, None, 0), rows, number, len(names))
    return [DelimitedTable(source, opener, size_bytes, head, dialect)]
