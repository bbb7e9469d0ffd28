"""How a phone or logger sits in the vehicle, found from the data.

An accelerometer feels the vehicle's longitudinal and lateral acceleration and, usually, gravity. Speed
and course give the same three, slowly. The rotation that best turns one into the other is the solution
of Wahba's problem.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.kinematics.legs import Leg, legs
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.kinematics.sampling import moving_mean, moving_sum
from roadjury.engine.trips.trip import GRAVITY_MS2, Role, Trip

ACCELEROMETER = (Role.ACCEL_X, Role.ACCEL_Y, Role.ACCEL_Z)
_LEAST_CORRELATION = 0.6
_LEAST_EXCITATION = 5.0
"""The summed squares, in (m/s²)², of the manoeuvres that a mounting must rest on."""
_SLOW_REACH = 12


class Accelerations(NamedTuple):
    """In the vehicle's frame, unfiltered, at the accelerometer's own times."""

    time_s: Floats
    longitudinal_ms2: Floats
    lateral_ms2: Floats
    vertical_ms2: Floats
    """Without gravity."""


@dataclass(frozen=True, eq=False)
class Mountings:
    """One for each of n stretches of a trip."""

    axes: Floats
    """Shape (n, 3, 3). Rows: forward, left and up, in the device's coordinates."""
    gravity_ms2: Floats
    """Zero where the logger has taken gravity off."""
    correlation: Floats
    """Between the horizontal accelerations that the device felt and those of speed and course."""
    known: Bools
    """False where the vehicle did too little to tell, or with neither gravity nor a course to show left."""

    @property
    def hold(self) -> Bools:
        return self.known & (self.correlation >= _LEAST_CORRELATION)


def slow(values: Floats) -> Floats:
    """What even a 1 Hz receiver can follow. Unknown values count as zero."""
    return moving_mean(moving_mean(np.where(values == values, values, 0), _SLOW_REACH), _SLOW_REACH)


def settled(known: Bools) -> Bools:
    """Where `slow` saw no unknown value."""
    return moving_sum(~known, 2 * _SLOW_REACH) == 0


def moments(felt: Floats, expected: Floats, usable: Bools, edges: Ints) -> Floats:
    """All that a mounting rests on, for each stretch between `edges`; those of stretches can be added.

    From slow accelerations: the device's, (3, n), and the vehicle's, (2, n), whose lateral row is zero if
    unknown. Shape (6, 6, stretches): the summed products of these five rows and a row of ones.
    """
    rows = np.vstack([felt, expected, usable]) * usable
    return np.stack([rows[:, a:z] @ rows[:, a:z].T for a, z in pairwise(edges.tolist())], axis=-1)


def find_mountings(summed: Floats) -> Mountings:
    """From `moments`."""
    summed = np.moveaxis(summed, -1, 0)
    totals = summed[:, 5]
    means = totals / np.maximum(totals[:, 5:], 1)
    spread = summed - means[:, :, None] * totals[:, None]
    of_felt, crossed, energy = spread[:, :3, :3], spread[:, 3:5, :3], spread[:, [3, 4], [3, 4]]
    size = np.linalg.norm(means[:, :3], axis=1)
    gravity = np.where(size > GRAVITY_MS2 / 2, size, 0)
    pull = totals[:, None, :3] * gravity[:, None, None]
    left, strengths, right = np.linalg.svd(np.concatenate([crossed, pull], axis=1))
    # With three directions known, a mirrored frame is found as it is; with two, assume a right hand.
    flat = strengths[:, 2] < 1e-9 * strengths[:, 0]
    right[flat, 2] *= np.linalg.det(left @ right)[flat, None]
    axes = left @ right
    horizontal = axes[:, :2] * (energy > 0)[:, :, None]
    felt_energy = (horizontal @ of_felt * horizontal).sum(axis=(1, 2))
    scale = np.sqrt(np.abs(felt_energy * energy.sum(axis=1)) + 1e-12)
    excited = energy.sum(axis=1) >= _LEAST_EXCITATION
    known = excited & ((gravity > 0) | (energy.min(axis=1) > _LEAST_EXCITATION))
    return Mountings(axes, gravity, (horizontal * crossed).sum(axis=(1, 2)) / scale, known)


def expected_accelerations(leg: Leg, sensed: Bools) -> tuple[Floats, Bools]:
    """The slow accelerations of speed and course, (2, n), and where they compare with a sensor's."""
    usable = settled(sensed & ~np.isnan(leg.travel[0])) & (leg.travel[0] > 0)
    return slow(np.array([leg.travel[1], leg.turning[0]])), usable


def vehicle_accelerations(trip: Trip) -> Accelerations | None:
    """The accelerometer's own samples, turned by the one mounting that fits the whole trip best.

    None where there is no accelerometer, or it cannot be told which way is forward and which is up.
    """
    summed = np.zeros((6, 6, 1))
    for leg in legs(trip, Filter.SMOOTHER) if ACCELEROMETER[0] in trip.channels else ():
        if samples := leg.samples(*ACCELEROMETER):
            raw = samples.on(leg.grid_s)
            expected, usable = expected_accelerations(leg, ~np.isnan(raw[0]))
            summed += moments(slow(raw), expected, usable, np.array([leg.own.start, leg.own.stop]))
    mounting = find_mountings(summed)
    if not mounting.known[0]:
        return None
    time_s = trip.channels[ACCELEROMETER[0]].time_s
    axes = [trip.channels[role] for role in ACCELEROMETER]
    forward, left, up = mounting.axes[0] @ np.array(
        [np.interp(time_s, axis.time_s, axis.values) for axis in axes]
    )
    return Accelerations(time_s, forward, left, up - mounting.gravity_ms2[0])
