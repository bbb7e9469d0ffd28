"""Simulated rated drives, shared by the workload tests."""

from dataclasses import replace
from functools import cache

import numpy as np

from roadjury.engine.simulate.drives import ALL_ROLES, simulate_drive, write_plain_csv
from roadjury.engine.trips.trip import Channel, Role
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.simulated import simulate_workload

QUICK = TrainingSettings(Learner.CONTEXT, most_levels=3)


@cache
def rated_drive(seed=0, duration_s=600):
    drive = simulate_drive(seed, duration_s, roads=("town", "country"))
    return drive, simulate_workload(drive.truth, drive.time_s, driver_seed=1, trip_seed=seed)


def rated_trip(seed=0, duration_s=600, roles=ALL_ROLES):
    drive, rating = rated_drive(seed, duration_s)
    trip = drive.trip(roles, f"trip {seed}")
    return replace(trip, channels={**trip.channels, Role.WORKLOAD: Channel(drive.time_s, rating, "workload")})


def rated_fragments(seed=0, duration_s=600):
    return fragments_of(rated_trip(seed, duration_s))


def with_rating(fragments, rating):
    """`rating` is one value, or one for each second."""
    return replace(fragments, ratings=np.zeros_like(fragments.ratings) + np.reshape(rating, (-1, 1)))


def write_log(path, seed=0, duration_s=600, *, rated=True, change=lambda time_s, rating: rating):
    drive, rating = rated_drive(seed, duration_s)
    path.parent.mkdir(exist_ok=True)
    write_plain_csv(drive, path, extra={"workload": change(drive.time_s, rating)} if rated else None)
    return path
