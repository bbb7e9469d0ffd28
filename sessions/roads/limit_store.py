"""The limits that the user has set in a study."""

import json
import sqlite3
from collections.abc import Iterable

from roadjury.engine.roads.user_limits import Correction, TripLimit, UserLimit, Zone
from roadjury.sessions.storage.database import Database


def read_limits(database: Database, where: str = "1", *values: object) -> dict[int, UserLimit]:
    """By id, oldest first."""
    rows = database.query(f"SELECT * FROM user_limit WHERE {where} ORDER BY id", values)
    return {row["id"]: _limit_of(row) for row in rows}


def write_limit(database: Database, limit: UserLimit, limit_id: int | None) -> int:
    """Returns its id. It replaces the limit with that id, and any for the same road, trip or stretch."""
    fields: dict[str, object] = {"id": limit_id, "limit_kmh": limit.limit_kmh}
    with database.transaction() as changes:
        if isinstance(limit, Zone):
            fields |= {"name": limit.name, "corners": json.dumps(limit.corners_deg)}
        elif isinstance(limit, Correction):
            fields |= {"name": limit.name, "way_id": limit.way_id}
        else:
            start_s, end_s = limit.span_s or (None, None)
            same = (limit.trip_id, start_s, end_s)
            changes.execute("DELETE FROM user_limit WHERE trip_id = ? AND start_s IS ? AND end_s IS ?", same)
            fields |= {"trip_id": limit.trip_id, "start_s": start_s, "end_s": end_s}
        marks = ", ".join("?" * len(fields))
        return changes.execute(
            f"INSERT OR REPLACE INTO user_limit ({', '.join(fields)}) VALUES ({marks})", [*fields.values()]
        )


def delete_limits(database: Database, limit_ids: Iterable[int]) -> None:
    with database.transaction() as changes:
        changes.executemany("DELETE FROM user_limit WHERE id = ?", [(each,) for each in limit_ids])


def _limit_of(row: sqlite3.Row) -> UserLimit:
    if row["corners"]:
        return Zone(row["limit_kmh"], row["name"], json.loads(row["corners"]))
    if row["trip_id"] is None:
        return Correction(row["limit_kmh"], row["way_id"], row["name"])
    return TripLimit(
        row["limit_kmh"], row["trip_id"], None if row["start_s"] is None else (row["start_s"], row["end_s"])
    )
