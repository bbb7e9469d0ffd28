"""Tables with one reading to a row (time, signal, value), as OBD apps and bus tools write them."""

from collections.abc import Sequence

import numpy as np

from roadjury.engine.io.cells import take, to_labels
from roadjury.engine.io.limits import MAX_COLUMNS, check_count
from roadjury.engine.io.memory import Field, MemoryTable
from roadjury.engine.io.table import Table
from roadjury.engine.trips.columns.column_roles import Aid, meaning_of
from roadjury.engine.trips.trip import Role

_MOST_COLUMNS = 10


def spread_long_table(table: Table) -> Sequence[Table]:
    """A table for each set of signals that share their times. Any other table is returned as it is."""
    if len(table.names) > _MOST_COLUMNS or (value := table.find("value", "wert", "valeur", "valor")) is None:
        return [table]
    signal = table.find("pid", "signal", "signal name", "name", "parameter", "channel", "variable", "sensor")
    kinds = [meaning.kind if (meaning := meaning_of(name)) else None for name in table.names]
    time = next((at for at, kind in enumerate(kinds) if kind in (Role.TIME, Aid.DATE)), None)
    if signal is None or time is None:
        return [table]
    unit = table.find("unit", "units", "einheit")
    places = [at for at, kind in enumerate(kinds) if kind in (Role.LATITUDE, Role.LONGITUDE)]
    read = table.read([value, *places], {time, signal, signal if unit is None else unit})
    codes, names = to_labels(read.texts[signal])
    check_count(table.source, len(names), MAX_COLUMNS, "signals")

    order = np.argsort(codes, kind="stable")
    groups: dict[bytes, list[Field]] = {}
    for name, rows in zip(names, np.split(order, np.bincount(codes).cumsum()[:-1]), strict=False):
        times = take(read.texts[time], rows)
        fields = groups.setdefault(times.buffers()[2].to_pybytes(), [Field(table.names[time], "", times)])
        unit_text = "" if unit is None else read.texts[unit][int(rows[0])].as_py() or ""
        fields.append(Field(name, unit_text, read.numbers[value][rows]))
    spread = list(groups.values())
    if places:
        own = [Field(table.names[at], "", read.numbers[at]) for at in places]
        spread.append([Field(table.names[time], "", read.texts[time]), *own])
    return [MemoryTable(table.source, fields[1].name, fields) for fields in spread] or [table]
