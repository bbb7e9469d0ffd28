"""Opens a log as recordings, each with its tables. The content decides the format, not the name."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.io.archive import is_workbook, unpacked
from roadjury.engine.io.signatures import CAN_FORMATS, ROS_FORMATS, Format, format_of
from roadjury.engine.io.table import Table
from roadjury.engine.io.table_files import open_tables, reading
from roadjury.engine.io.text import Opener
from roadjury.engine.io.text_formats import read_text_log
from roadjury.engine.messages import Message
from roadjury.engine.trips.columns.candidates import tables_show_motion
from roadjury.engine.trips.columns.column_roles import sensor_in
from roadjury.engine.trips.formats.long import spread_long_table
from roadjury.engine.trips.sources import bag_files, export_files, find_trip_sources
from roadjury.engine.trips.trip import ReadOptions


class Recording(NamedTuple):
    name: str
    tables: Sequence[Table]
    notes: tuple[Message, ...] = ()
    refusals: tuple[InputError, ...] = ()
    """Of other logs in the same archive."""


@contextmanager
def open_log(path: Path, options: ReadOptions) -> Iterator[list[Recording]]:
    """At least one recording. Its tables can be read until the context ends."""
    with reading(path), ExitStack() as resources:
        yield _recordings(path, options, resources, may_unpack=True)


def may_hold_can_frames(path: Path) -> bool:
    with suppress(OSError):
        return format_of(path) in CAN_FORMATS
    return False


def text_tables(source: str, opener: Opener, size_bytes: int) -> Sequence[Table]:
    """The tables of a log that is text, with a column for each signal."""
    return [each for table in read_text_log(source, opener, size_bytes) for each in spread_long_table(table)]


def _recordings(path: Path, options: ReadOptions, resources: ExitStack, may_unpack: bool) -> list[Recording]:
    # The readers of binary formats import large libraries, so each is imported only for its own files.
    is_bag = path.is_dir() and bool(bag_files(path))
    if path.is_dir() and not is_bag:
        return [_export(path)]
    kind = Format.SQLITE if is_bag else format_of(path)
    if kind in ROS_FORMATS:
        from roadjury.engine.io.formats.ros import read_ros

        return [Recording(path.resolve().name if is_bag else path.stem, read_ros(path, kind))]
    if kind in CAN_FORMATS:
        return [_signal_recording(path, kind, options, resources)]
    if kind is Format.FIT:
        from roadjury.engine.io.formats.fit import read_fit

        return [Recording(path.stem, read_fit(path))]
    if kind in (Format.ZIP, Format.GZIP) and not is_workbook(path):
        if not may_unpack:
            raise InputError(Message("reading.nested_archive"), path)
        return _unpacked_recordings(path, resources.enter_context(unpacked(path)), options, resources)
    if kind in (Format.ZIP, Format.OLD_EXCEL, Format.PARQUET):
        return _sheet_recordings(path, open_tables(path))
    return [Recording(path.stem, text_tables(str(path), lambda: path.open("rb"), path.stat().st_size))]


def _signal_recording(path: Path, kind: Format, options: ReadOptions, resources: ExitStack) -> Recording:
    from roadjury.engine.io.formats.mdf import SignalLog
    from roadjury.engine.trips.formats.can_databases import signal_tables

    if kind is Format.MDF:
        return Recording(path.stem, *signal_tables(SignalLog.open(path, resources), options))
    from roadjury.engine.io.formats.can_logs import open_can_log

    return Recording(path.stem, *signal_tables(open_can_log(path, kind, resources), options))


def _export(folder: Path) -> Recording:
    tables, unread = [], 0
    for file in export_files(folder):
        try:
            tables += open_tables(file) if file.stat().st_size else []
        except InputError:
            if sensor_in(file.stem) in ("gps", "position"):
                raise
            unread += 1
    if not tables:
        raise InputError(Message("reading.not_an_export"), folder)
    notes = (Message("reading.files_unread", count=unread),) if unread else ()
    return Recording(folder.resolve().name, tables, notes)


def _sheet_recordings(path: Path, sheets: list[Table]) -> list[Recording]:
    """Sheets that each show motion are trips of their own. Otherwise they are one trip's sensors."""
    spread = [spread_long_table(sheet) for sheet in sheets]
    moving = [(sheet, own) for sheet, own in zip(sheets, spread, strict=True) if tables_show_motion(own, {})]
    if len(moving) > 1:
        return [Recording(f"{path.stem}#{sheet.title}", own) for sheet, own in moving]
    return [Recording(path.stem, [table for own in spread for table in own])]


def _unpacked_recordings(
    path: Path, folder: Path, options: ReadOptions, resources: ExitStack
) -> list[Recording]:
    sources = find_trip_sources([folder])
    if not sources:
        raise InputError(Message("reading.empty_archive"), path)
    recordings, refusals = [], []
    for source in sources:
        try:
            found = _recordings(source, options, resources, may_unpack=False)
        except InputError as error:
            member = (error.source or str(source)).replace(str(folder), str(path))
            refusals.append(type(error)(error.cause, member, error.script_advice))
            continue
        place = "".join(f"{part}/" for part in source.relative_to(folder).parts[:-1])
        for each in found:
            for table in each.tables:
                table.source = table.source.replace(str(folder), str(path))
            alone = len(sources) == len(found) == 1
            recordings.append(each._replace(name=path.stem if alone else f"{path.stem}#{place}{each.name}"))
    if not recordings:
        raise refusals[0]
    recordings[0] = recordings[0]._replace(refusals=tuple(refusals))
    return recordings
