"""Picks the reader for a log. Its content decides, not its name."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.io.delimited import DelimitedTable
from roadjury.engine.io.table import Table
from roadjury.engine.io.table_files import OLD_EXCEL_MAGIC, PARQUET_MAGIC, ZIP_MAGIC, open_tables, reading
from roadjury.engine.io.text import Opener, read_head
from roadjury.engine.text import readable
from roadjury.engine.trips.columns.candidates import find_columns, shows_motion
from roadjury.engine.trips.columns.column_roles import sensor_in
from roadjury.engine.trips.formats.long import spread_long_table
from roadjury.engine.trips.formats.nmea import is_nmea, read_nmea
from roadjury.engine.trips.sources import export_files, find_trip_sources
from roadjury.engine.trips.trip import ReadOptions

_MDF_MAGICS = (b"MDF     ", b"UnFinMF ")
_GZIP_MAGIC = b"\x1f\x8b"
_VBO_SECTION = re.compile(r"\[column names\]", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


class Recording(NamedTuple):
    name: str
    tables: Sequence[Table]
    notes: tuple[str, ...] = ()
    refusals: tuple[str, ...] = ()
    """Of other logs in the same archive."""


@contextmanager
def open_log(path: Path, options: ReadOptions) -> Iterator[list[Recording]]:
    """At least one recording. Its tables can be read until the context ends."""
    with reading(path), ExitStack() as resources:
        yield _recordings(path, options, resources, may_unpack=True)


def is_mdf(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(8) in _MDF_MAGICS
    return False


def text_tables(source: str, opener: Opener, size_bytes: int) -> Sequence[Table]:
    with opener() as stream:
        # Receivers mix binary messages in with their sentences.
        if is_nmea(stream.read(16384)):
            return read_nmea(source, opener, size_bytes)
    text, _ = head = read_head(source, opener)
    if text[:200].lstrip().startswith("<"):
        from roadjury.engine.trips.formats.xml_tracks import read_xml

        return read_xml(source, opener, size_bytes)
    if _JSON_START.match(text):
        from roadjury.engine.trips.formats.records import read_json

        return read_json(source, opener, size_bytes, head[1])
    if "[" in text and _VBO_SECTION.search(text):
        from roadjury.engine.trips.formats.vbo import read_vbo

        return read_vbo(source, opener, size_bytes, head)
    return spread_long_table(DelimitedTable(source, opener, size_bytes, head))


def _recordings(path: Path, options: ReadOptions, resources: ExitStack, may_unpack: bool) -> list[Recording]:
    if path.is_dir():
        return [_export(path)]
    with path.open("rb") as stream:
        magic = stream.read(8)
    if magic in _MDF_MAGICS:
        from roadjury.engine.trips.formats.mdf import open_mdf

        return [Recording(path.stem, *open_mdf(path, options, resources))]
    if magic.startswith((ZIP_MAGIC, _GZIP_MAGIC)):
        from roadjury.engine.trips.formats.packed import is_workbook, unpacked

        if not is_workbook(path):
            if not may_unpack:
                raise InputError(f"{path}: an archive within an archive is not read. Unpack it first.")
            return _unpacked_recordings(path, resources.enter_context(unpacked(path)), options, resources)
    if magic.startswith((ZIP_MAGIC, OLD_EXCEL_MAGIC, PARQUET_MAGIC)):
        return _sheet_recordings(path, open_tables(path))
    return [Recording(path.stem, text_tables(str(path), lambda: path.open("rb"), path.stat().st_size))]


def _export(folder: Path) -> Recording:
    tables, notes = [], []
    for file in export_files(folder):
        try:
            tables += open_tables(file) if file.stat().st_size else []
        except InputError:
            if sensor_in(file.stem) in ("gps", "position"):
                raise
            notes.append(f"Left out {readable(file.name)}, which could not be read.")
    if not tables:
        raise InputError(f"{folder}: the folder is not a phone's export, or it cannot be read.")
    return Recording(folder.resolve().name, tables, tuple(notes))


def _sheet_recordings(path: Path, sheets: list[Table]) -> list[Recording]:
    """Sheets that each show motion are trips of their own. Otherwise they are one trip's sensors."""
    moving = [sheet for sheet in sheets if shows_motion(find_columns(sheet.source, [sheet], {})[0])]
    if len(moving) > 1:
        return [Recording(f"{path.stem}#{sheet.title}", [sheet]) for sheet in moving]
    return [Recording(path.stem, spread_long_table(sheets[0]) if len(sheets) == 1 else sheets)]


def _unpacked_recordings(
    path: Path, folder: Path, options: ReadOptions, resources: ExitStack
) -> list[Recording]:
    sources = find_trip_sources([folder])
    if not sources:
        raise InputError(f"{path}: the archive holds no log.")
    recordings, refusals = [], []
    for source in sources:
        try:
            found = _recordings(source, options, resources, may_unpack=False)
        except InputError as error:
            refusals.append(str(error).replace(str(folder), str(path)))
            continue
        place = "".join(f"{part}/" for part in source.relative_to(folder).parts[:-1])
        for each in found:
            for table in each.tables:
                table.source = table.source.replace(str(folder), str(path))
            alone = len(sources) == len(found) == 1
            recordings.append(each._replace(name=path.stem if alone else f"{path.stem}#{place}{each.name}"))
    if not recordings:
        raise InputError(refusals[0])
    recordings[0] = recordings[0]._replace(refusals=tuple(refusals))
    return recordings
