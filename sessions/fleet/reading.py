"""Builds a fleet's tables from what the study keeps."""

from dataclasses import fields
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from roadjury.engine.arrays import Floats
from roadjury.engine.style.summary import Summary
from roadjury.sessions.fleet.frames import query_frame
from roadjury.sessions.fleet.tables import Fleet, FleetSource
from roadjury.sessions.fleet.verdict_rows import EPISODE_FIELDS, JOURNEY_FIELDS
from roadjury.sessions.storage.database import Database
from roadjury.sessions.workload.summaries import workload_summaries

if TYPE_CHECKING:
    from roadjury.sessions.study import Study

_TRIP_COLUMNS = {
    **{"trip_id": int, "trip": "str", "driver": "str", "vehicle": "str", "label": "str", "start_time": "str"},
    **{"measure_version": int, "duration_s": float, "distance_km": float},
}
_COUNTS = [
    "trip_id",
    "journey",
    "dismissed",
    "unreviewed",
    *(f.name for f in fields(Summary) if f.type is int),
]
_DAYS_PER_DRIVER = 10**6
"""More than there are days since 1970, so that a driver's number and a day's make one."""


def read_fleet(study: "Study", key: str) -> Fleet:
    """The fleet, with the kept verdicts that have this key and are as new as their trips."""
    database = study.database
    journey_rows = _kept_rows(database, key, "journeys", len(JOURNEY_FIELDS))
    episode_rows = _kept_rows(database, key, "episodes", len(EPISODE_FIELDS))
    columns = ", ".join(["id", "name", *list(_TRIP_COLUMNS)[2:]])
    trips = query_frame(database, f"SELECT {columns} FROM trip ORDER BY id", _TRIP_COLUMNS).set_index(
        "trip_id"
    )
    tags = query_frame(database, "SELECT trip_id, tag FROM trip_tag", {"trip_id": int, "tag": "str"})
    query = "SELECT trip_id, group_concat(tag, ', ') FROM trip_tag GROUP BY trip_id"
    trips = trips.assign(
        start=wall_clock(trips.start_time),
        tags=query_frame(database, query, {"trip_id": int, "tags": "str"}).set_index("trip_id").tags,
        is_judged=trips.index.isin(journey_rows[:, 0].astype(int)),
    ).join(workload_summaries(study))
    source = FleetSource(
        jury=study.jury,
        trips=trips.drop(columns=["duration_s", "distance_km", "high_workload_share"]),
        tags=tags,
        episode_rows=episode_rows,
        reviews=study.casework.reviews_table()[["decision", "reason", "note", "coached"]],
        coaching_dates=study.casework.coaching_dates(),
    )
    return Fleet(source, _journeys(journey_rows, trips))


def _kept_rows(database: Database, key: str, column: str, width: int) -> Floats:
    query = f"""SELECT {column} FROM verdict JOIN trip ON id = trip_id
                WHERE key = ? AND verdict.revision = trip.revision ORDER BY id"""
    return np.frombuffer(b"".join([row[0] for row in database.query(query, (key,))]), "<f8").reshape(
        -1, width
    )


def wall_clock(iso_times: pd.Series) -> pd.Series:
    """The times as a clock beside the logger showed them, without their zones."""
    local = iso_times.str.replace(r"[-+]\d\d:\d\d(:\d\d)?$", "", regex=True)
    return pd.to_datetime(local, format="ISO8601", errors="coerce").astype("datetime64[ms]")


def _journeys(rows: Floats, trips: pd.DataFrame) -> pd.DataFrame:
    """A trip that has not been judged is one journey with nothing in it but its time and distance."""
    journeys = pd.DataFrame(rows, columns=JOURNEY_FIELDS, copy=False)
    if not (is_known := journeys.trip_id.astype(int).isin(trips.index)).all():
        journeys = journeys[is_known]  # The trip was removed while this was being read.
    if len(blank := trips.loc[~trips.is_judged, ["duration_s", "distance_km"]].reset_index()):
        blank = blank.assign(journey=1, end_s=blank.duration_s).reindex(columns=JOURNEY_FIELDS, fill_value=0)
        journeys = pd.concat([journeys, blank]).sort_values("trip_id", kind="stable")
    journeys = journeys.astype(dict.fromkeys(_COUNTS, int)).reset_index(drop=True)
    own = trips.loc[journeys.trip_id].reset_index(drop=True)
    start = own.start + pd.to_timedelta(journeys.start_s, "s")
    day = start.to_numpy("datetime64[D]").astype(np.int64)
    driver_day = np.where(
        start.isna(), -1 - journeys.index, own.driver.factorize()[0] * _DAYS_PER_DRIVER + day
    )
    trusted_s = (journeys.duration_s * own.workload_trusted_share).where(own.high_workload_share.notna(), 0)
    return journeys.assign(
        trip=own.trip,
        driver=own.driver,
        vehicle=own.vehicle,
        start=start,
        driver_day=pd.factorize(driver_day)[0],
        workload_known_s=trusted_s,
        high_workload_s=(trusted_s * own.high_workload_share).fillna(0),
    )
