"""What a log looks like and how it would be read, for the user to check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.table import Table, name_key
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.text import clock, counted
from roadjury.engine.trips.assembly import assemble
from roadjury.engine.trips.columns.candidates import find_columns, labels_of
from roadjury.engine.trips.findings import DbcNeeded, UnitUndecided
from roadjury.engine.trips.formats.log_files import may_hold_can_frames, open_log
from roadjury.engine.trips.trip import ColumnChoice, ReadOptions, Role

_ROWS = 20
_MOST_SHOWN_COLUMNS = 60


@dataclass(frozen=True)
class Preview:
    takes_dbc: bool
    labels: tuple[str, ...] = ()
    """Every column that can be given a role."""
    cells: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The first cells of the columns in use, then of some others."""
    columns: Mapping[Role, ColumnChoice] = field(default_factory=dict)
    summary: str = ""
    notes: tuple[Message, ...] = ()
    problem: InputError | None = None
    """Why the log cannot be read with these options."""
    undecided: Role | None = None
    """The role whose unit the user has to choose."""
    needs_dbc: bool = False


def preview_log(path: Path, options: ReadOptions, progress: Progress = ignore_progress) -> Preview:
    """Of a file that holds several recordings, the first."""
    preview = Preview(takes_dbc=may_hold_can_frames(path))
    try:
        with open_log(path, options) as recordings:
            name, tables, notes, refusals = recordings[0]
            notes = (*notes, *(Message("reading.refused", cause=error.without_advice) for error in refusals))
            labels = labels_of(tables)
            preview = replace(preview, labels=tuple(label for own in labels for label in own))
            try:
                preview = replace(preview, columns=_by_name(path, tables, options))
                trips = assemble(path, name, tables, options, progress)
                summary = (
                    f"{counted(len(trips), 'trip')}, {clock(sum(trip.duration_s for trip in trips))} long"
                )
                preview = replace(
                    preview,
                    columns=trips[0].columns,
                    summary=summary,
                    notes=(*notes, *trips[0].notes),
                )
            except UnitUndecided as error:
                columns = {**preview.columns, **error.columns}
                preview = replace(preview, columns=columns, problem=error, undecided=error.role)
            except InputError as error:
                preview = replace(preview, problem=error)
            return replace(preview, cells=_first_cells(tables, labels, preview.columns))
    except InputError as error:
        return replace(preview, problem=error, needs_dbc=isinstance(error, DbcNeeded))


def layout_of(path: Path) -> str:
    """The same for logs of one logger. Raw CAN looks alike from any vehicle, so there the folder decides."""
    if may_hold_can_frames(path):
        return str(path.resolve().parent)
    with open_log(path, ReadOptions()) as recordings:
        tables = recordings[0].tables
        return ";".join(sorted(",".join(map(name_key, table.names + table.units)) for table in tables))


def _by_name(path: Path, tables: Sequence[Table], options: ReadOptions) -> dict[Role, ColumnChoice]:
    found = [column for own in find_columns(str(path), tables, options.columns) for column in own]
    return {
        column.kind: ColumnChoice(column.label, column.unit.name if column.unit else None)
        for column in reversed(found)
        if isinstance(column.kind, Role)
    }


def _first_cells(
    tables: Sequence[Table], labels: list[tuple[str, ...]], columns: Mapping[Role, ColumnChoice]
) -> dict[str, list[str]]:
    places = {
        label: (table, at) for table, own in zip(tables, labels, strict=True) for at, label in enumerate(own)
    }
    used = [columns[role].name for role in Role if role in columns]
    shown = list(dict.fromkeys([*used, *places]))[:_MOST_SHOWN_COLUMNS]
    return {
        label: places[label][0].first_cells(places[label][1], _ROWS) for label in shown if label in places
    }
