"""The steps from each released format to the next.

A step works on a copy of the old file, and only moves or converts what has changed its place or meaning. The
copy is then poured into the present schema, so new tables, and new columns with a default, need no step.
"""

from sqlite3 import Connection

from roadjury.sessions.storage.migrations import panel_1, trips_1, workload_1


def _study_from_1(file: Connection) -> None:
    for part in (panel_1, trips_1, workload_1):
        part.migrate(file)


STUDY_MIGRATIONS = {1: _study_from_1}
PACK_MIGRATIONS = {1: panel_1.migrate}
