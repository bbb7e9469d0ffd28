"""From a file or a phone export's folder to its trips."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from roadjury.engine.errors import InputError
from roadjury.engine.io.frames import table_of_frame
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.text import readable
from roadjury.engine.trips.assembly import assemble
from roadjury.engine.trips.findings import UnitUndecided
from roadjury.engine.trips.formats.log_files import open_log
from roadjury.engine.trips.formats.long import spread_long_table
from roadjury.engine.trips.sources import find_trip_sources
from roadjury.engine.trips.trip import ReadOptions, Trip

__all__ = ["UnitUndecided", "find_trip_sources", "load_trips", "trips_from_frame"]

_NO_OPTIONS = ReadOptions()


def load_trips(
    path: Path, options: ReadOptions = _NO_OPTIONS, progress: Progress = ignore_progress
) -> list[Trip]:
    """At least one trip, or an `InputError`. One bad log in an archive does not stop the rest."""
    trips: list[Trip] = []
    refusals: list[InputError] = []
    with open_log(path, options) as recordings:
        for at, (name, tables, notes, _) in enumerate(recordings):
            try:
                found = assemble(
                    path, readable(name), tables, options, part_of(progress, at, len(recordings))
                )
            except InputError as error:
                refusals.append(error)
                continue
            for trip in found:
                place = trip.place and replace(trip.place, recording=at)
                trips.append(replace(trip, notes=(*notes, *trip.notes), place=place))
    if not trips:
        raise refusals[0]
    if causes := (*recordings[0].refusals, *refusals):
        # Notes go into reports, and a cause may quote the file.
        note = Message("reading.other_logs_refused", count=len(causes))
        trips[0] = replace(trips[0], notes=(*trips[0].notes, note), refusals=causes)
    return trips


def trips_from_frame(
    frame: pd.DataFrame, options: ReadOptions = _NO_OPTIONS, name: str = "table"
) -> list[Trip]:
    """The trips in a user's DataFrame, read as the same table in a file would be. The frame is not changed.

    An index that has a name or holds times counts as a column. `name` stands in for the file's name.
    """
    return assemble(Path(name), name, spread_long_table(table_of_frame(name, frame)), options)
