"""A user's own verdicts on trips, from a table with the columns `trip` and `label`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.table_files import open_table
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import Measured

_IS_AGGRESSIVE = {"normal": False, "calm": False, "moderate": False, "aggressive": True}


def read_labels(path: Path, trips: Sequence[Measured]) -> list[bool | None]:
    """True for aggressive, False for normal, None for no label. A row names a trip, or its file."""
    table = open_table(path)
    trip_at, label_at = table.find("trip", "file", "name"), table.find("label", "style")
    if trip_at is None or label_at is None:
        raise InputError(Message("style.label_columns"), table.source)
    named = defaultdict(list)
    for index, trip in enumerate(trips):
        for name in {trip.name.casefold(), trip.path.name.casefold(), str(trip.path).casefold()}:
            named[name].append(index)
    labels: list[bool | None] = [None] * len(trips)
    for row in table.rows:
        name, word = row.cells[trip_at], row.cells[label_at]
        if not word:
            continue
        if (label := _IS_AGGRESSIVE.get(word.casefold())) is None:
            raise table.error(row, label_at, Message("style.unknown_label", word=word))
        if not (indexes := named.get(name.casefold())):
            raise table.error(row, trip_at, Message("style.unknown_trip", name=name))
        if len({trips[index].path for index in indexes}) > 1:
            raise table.error(row, trip_at, Message("style.ambiguous_trip", name=name))
        for index in indexes:
            if labels[index] not in (None, label):
                raise table.error(row, label_at, Message("style.conflicting_label", name=name))
            labels[index] = label
    return labels
