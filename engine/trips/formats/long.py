"""Tables with one reading to a row (time, signal, value), as OBD apps and bus tools write them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from roadjury.engine.io.cells import to_labels
from roadjury.engine.io.frames import FrameTable
from roadjury.engine.io.limits import MAX_COLUMNS, check_count
from roadjury.engine.io.table import Table
from roadjury.engine.trips.columns.column_roles import Aid, meaning_of
from roadjury.engine.trips.columns.known_layouts import documented_units
from roadjury.engine.trips.trip import Role

_MOST_COLUMNS = 10
_SIGNAL_NAMES = ("pid", "signal", "signal name", "name", "parameter", "channel", "variable", "sensor", "key")
_SHARED = (Role.TIME, Aid.DATE, Role.VEHICLE, Role.DRIVER, Role.TRACK)
"""The columns that belong to every signal's table."""


def spread_long_table(table: Table) -> Sequence[Table]:
    """A table for each set of signals that share their times. Any other table is returned as it is."""
    if len(table.names) > _MOST_COLUMNS or (value := table.find("value", "wert", "valeur", "valor")) is None:
        return [table]
    signal = table.find(*_SIGNAL_NAMES)
    kinds = [meaning.kind if (meaning := meaning_of(name)) else None for name in table.names]
    if signal is None or {Role.TIME, Aid.DATE}.isdisjoint(kinds):
        return [table]
    unit = table.find("unit", "units", "einheit")
    shared = [at for at, kind in enumerate(kinds) if kind in _SHARED]
    own = [at for at, kind in enumerate(kinds) if kind in (Role.LATITUDE, Role.LONGITUDE, Role.SPEED)]
    read = table.read((), {value, signal, *shared, *own, *([] if unit is None else [unit])})
    codes, names = to_labels(read.frame[signal])
    check_count(table.source, len(names), MAX_COLUMNS, "signals")
    units = dict(zip(names, documented_units(tuple(names), ""), strict=True))
    units |= dict(zip(table.names, table.units, strict=True))

    def columns(places: list[int]) -> pd.DataFrame:
        return read.frame[places].set_axis([table.names[at] for at in places], axis=1)

    keys = columns(shared)
    hashes = pd.util.hash_pandas_object(keys, index=False).to_numpy()
    groups: dict[bytes, list[pd.DataFrame]] = {}
    order = np.argsort(codes, kind="stable")
    for name, rows in zip(names, np.split(order, np.bincount(codes).cumsum()[:-1]), strict=False):
        group = groups.setdefault(hashes[rows].tobytes(), [keys.iloc[rows]])
        group.append(read.frame[value].iloc[rows].set_axis(group[0].index).to_frame(name))
        if unit is not None:
            units[name] = read.frame[unit].iloc[rows[0]] or units[name]
    frames = [pd.concat(group, axis=1) for group in groups.values()]
    frames += [columns([*shared, *own])] if own else []
    spread = [FrameTable(table.source, str(frame.columns[len(shared)]), frame, units) for frame in frames]
    for each in spread[:1]:
        each.notes, each.broken_rows = table.notes, read.broken_rows
    return spread or [table]
