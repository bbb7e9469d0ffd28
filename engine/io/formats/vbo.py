"""Racelogic VBO: sections of text, the last of which is a table."""

import re

from roadjury.engine.errors import InputError
from roadjury.engine.io.delimited import DelimitedTable
from roadjury.engine.io.dialect import Dialect
from roadjury.engine.io.header import Cells, Heading, is_unit
from roadjury.engine.io.limits import MAX_COLUMNS, check_count
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Head, Opener
from roadjury.engine.messages import Message

_SECTION = re.compile(r"\s*\[(.+)\]\s*")
_STANDARD_UNITS = {"time": "hhmmss", "lat": "arcmin", "long": "arcmin west", "heading": "deg"}
_SAMPLE_ROWS = 10


def read_vbo(source: str, opener: Opener, size_bytes: int, head: Head) -> list[Table]:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    text_lines = re.split(r"\r\n?|\n", head.text)
    for number, line in enumerate(text_lines, 1):  # noqa: B007
        if section := _SECTION.fullmatch(line[:100]):
            lines = sections.setdefault(section[1].lower(), [])
            if section[1].lower() == "data":
                break
        else:
            lines.append(line.strip())
    names = tuple(" ".join(sections.get("column names", [])).split())
    if "data" not in sections or not names:
        raise InputError(Message("tables.vbo_incomplete"), source)
    check_count(source, len(names), MAX_COLUMNS, "columns")
    rows: list[Cells] = [line.split() for line in text_lines[number : number + _SAMPLE_ROWS] if line.strip()]
    dialect = Dialect(" ", Heading(names, _units(names, sections), None, 0), rows, number, len(names))
    return [DelimitedTable(source, opener, size_bytes, head, dialect)]


def _units(names: tuple[str, ...], sections: dict[str, list[str]]) -> tuple[str, ...]:
    """Each column's unit.

    [header] describes every column, as in "velocity kmh". [channel units] has a line for each channel that
    follows the standard ones, and so ends with the last column.
    """
    described = [line.replace("_", " ").split() for line in sections.get("header", []) if line]
    in_header = [words[-1] if len(words) > 1 and is_unit(words[-1]) else "" for words in described]
    in_header = in_header if len(in_header) == len(names) else [""] * len(names)
    listed = sections.get("channel units", [])
    listed = listed[:-1] if listed[-1:] == [""] else listed  # the line that ends the section
    listed = [""] * (len(names) - len(listed)) + listed if len(listed) <= len(names) else [""] * len(names)
    return tuple(
        _STANDARD_UNITS.get(name.lower()) or own or unit
        for name, own, unit in zip(names, in_header, listed, strict=True)
    )
