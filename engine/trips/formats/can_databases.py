"""Chooses the DBC files with which a log's raw CAN frames are decoded."""

from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.formats.mdf import SignalLog
from roadjury.engine.io.table import Table
from roadjury.engine.messages import Message
from roadjury.engine.trips.columns.candidates import find_columns, shows_motion, tables_show_motion
from roadjury.engine.trips.findings import DbcNeeded
from roadjury.engine.trips.trip import ReadOptions

_MOST_NEIGHBOURS = 20


def signal_tables(log: SignalLog, options: ReadOptions) -> tuple[list[Table], tuple[Message, ...]]:
    """A table for each group of signals, named or decoded, and notes."""
    named = log.named_signals()
    if not log.has_can_frames or (not options.dbc and tables_show_motion(named, options.columns)):
        if not named:
            raise InputError(Message("tables.mdf_without_signals"), log.path)
        return named, log.notes
    if options.dbc:
        if decoded := log.decoded_signals(options.dbc):
            return [*named, *decoded], log.notes
        raise DbcNeeded(Message("reading.dbc_does_not_fit", dbcs=[dbc.name for dbc in options.dbc]), log.path)
    dbc, decoded = _decode_with_neighbour(log)
    return [*named, *decoded], (*log.notes, Message("reading.dbc_beside", dbc=dbc.name))


def _decode_with_neighbour(log: SignalLog) -> tuple[Path, list[Table]]:
    """A DBC file in the same folder will do if all that yield motion agree on it."""
    neighbours = sorted(file for file in log.path.parent.iterdir() if file.suffix.lower() == ".dbc")
    fitting = {}
    for dbc in neighbours[:_MOST_NEIGHBOURS]:
        try:
            tables = log.decoded_signals([dbc])
        except InputError:
            continue
        if tables_show_motion(tables, {}):
            fitting[dbc] = tables
    readings = set(map(_fingerprint, fitting.values())) if len(fitting) > 1 else fitting
    if len(readings) == 1:
        return next(iter(fitting.items()))
    cause = Message(
        "reading.dbcs_disagree" if fitting else "reading.dbc_needed", dbcs=[dbc.name for dbc in fitting]
    )
    raise DbcNeeded(cause, log.path, Message("reading.name_the_dbc"))


def _fingerprint(tables: list[Table]) -> frozenset[tuple[str, bytes]]:
    return frozenset(
        (column.kind.value, table.read([column.index]).frame[column.index].to_numpy().round(9).tobytes())
        for table, columns in zip(tables, find_columns("", tables, {}), strict=True)
        if shows_motion(columns)
        for column in columns
    )
