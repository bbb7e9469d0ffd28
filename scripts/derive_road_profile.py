"""Derives resources/road_profile.json from everyday journeys.

    python -m scripts.derive_road_profile DATA

DATA is the folder of public logs that docs/accuracy.md lists.
"""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from roadjury import resources
from roadjury.engine.fuzzy.rules import INPUTS
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.windows import Status, Windows, window_features
from roadjury.engine.style.ordinary import fit_ordinary
from roadjury.engine.style.placing import pace_variable, size_variable
from roadjury.engine.style.profile import Profile
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Channel, Role, Trip

ORDINARY_LOGS = (
    "trips/canedge/00000002-60FE415D.decoded.mf4",
    "trips/dresden/2014-03-26-000-Data.csv",
    "trips/gpx/around-visnjan-with-car.gpx",
    "trips/gpx/D2SB4206.gpx",
    "trips/ikhyd/trip2_with_obd.csv",
    "trips/nmea/2025_05_01__145019_gps_file.txt",
    "trips/phyphox",
    "trips/sensor-logger",
    "trips/torque/trackLog.csv",
    "trips/twizy/T3_06_07_2021.csv",
    *(f"workload/participant_{number}.csv" for number in (1, 2, 5, 8, 9, 10)),
)
_GPS_ROLES = (Role.SPEED, Role.X, Role.Y, Role.HEADING, Role.SPEED_LIMIT)


def ordinary_trips(data: Path) -> list[Trip]:
    return [trip for log in ORDINARY_LOGS for trip in load_trips(data / log)]


def as_gps_log(trip: Trip) -> Trip:
    """What a 1 Hz receiver alone would have logged."""
    channels = {}
    for role in _GPS_ROLES:
        if channel := trip.channels.get(role):
            is_fast = np.median(np.diff(channel.time_s)) < 0.7
            kept = np.unique(channel.time_s // 1, return_index=True)[1] if is_fast else slice(None)
            channels[role] = Channel(channel.time_s[kept], channel.values[kept], channel.source)
    return replace(trip, channels=channels)


def both_ways(trip: Trip) -> list[Windows]:
    """With all its sensors and as a 1 Hz log, since one profile must serve both."""
    return [window_features(estimate_motion(version)) for version in (trip, as_gps_log(trip))]


def derive(trips: Iterable[Windows]) -> Profile:
    features = np.concatenate([each.features[each.status == Status.MOVING] for each in trips])
    ordinary = fit_ordinary(features)
    sizes = (features[:, 1:] / ordinary.at(features[:, 0])).T
    variables = (
        size_variable(name, size[~np.isnan(size)]) for name, size in zip(INPUTS[1:], sizes, strict=True)
    )
    return Profile("road", (pace_variable(), *variables), ordinary)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    profile = derive(
        windows for trip in ordinary_trips(parser.parse_args().data) for windows in both_ways(trip)
    )
    (resources.FOLDER / "road_profile.json").write_text(profile.to_json(), encoding="utf-8")
