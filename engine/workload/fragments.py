"""A trip cut into one-second fragments of speed and three-axis acceleration, at one rate for every log."""

from dataclasses import dataclass, replace

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.kinematics.mounting import vehicle_accelerations
from roadjury.engine.messages import Message
from roadjury.engine.trips.trip import Role, Trip
from roadjury.engine.workload.ratings import Ratings, logged_ratings

RATE_HZ = 8
CHANNELS = ("speed_ms", "accel_long_ms2", "accel_lat_ms2", "accel_vertical_ms2")
MOST_DAYS = 7
_DEVICE_AXES = (Role.ACCEL_X, Role.ACCEL_Y, Role.ACCEL_Z)
_LEAST_GRAVITY_MS2 = 5.0
"""An axis that rests above this still has gravity in it."""
_HELD_STEPS = 2.5
_HOLD_RANGE_S = (2.5, 30.0)
_LONGEST_TUNNEL_S = 300.0
_FILTER_DELAY_S = 2.5
"""The filter looks this far ahead, so its results count as arriving that much later."""


@dataclass(frozen=True, eq=False)
class Fragments:
    """Fragment i covers second i of the trip. NaN marks what is unknown."""

    name: str
    samples: Floats
    """Shape (seconds, RATE_HZ, CHANNELS)."""
    ratings: Floats
    """Shape (seconds, RATE_HZ)."""
    notes: tuple[Message, ...] = ()

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def rating(self) -> Floats:
        return self.ratings.mean(axis=1)

    @property
    def rated(self) -> Bools:
        """The seconds to learn from."""
        return has_data(self.samples) & np.isfinite(self.rating)

    def rated_by(self, ratings: Ratings | None) -> "Fragments":
        """With `ratings` in place of its own, unless they are None."""
        if ratings is None:
            return self
        middles_s = (np.arange(self.ratings.size) + 0.5) / RATE_HZ
        return replace(self, ratings=ratings.at(middles_s).reshape(-1, RATE_HZ))


def has_data(samples: Floats) -> Bools:
    return np.isfinite(samples[:, 0, 0])


def fragments_of(trip: Trip) -> Fragments:
    """Each fragment rests on samples up to its own end. Only the mounting is found from the whole trip."""
    if trip.duration_s > MOST_DAYS * 86_400:
        raise InputError(Message("workload.too_long", days=MOST_DAYS), trip.path)
    seconds = int(trip.duration_s) + 1
    felt, notes = _felt(trip, seconds)
    logged = trip.channels.get(Role.SPEED)
    speed = _resample(logged.time_s, logged.values, seconds) if logged else None
    if felt is None or speed is None:
        tracked = _tracked(trip, seconds)
        speed = tracked[0] if speed is None else np.where(np.isnan(speed), tracked[0], speed)
        felt = felt or [*tracked[1:], np.full_like(speed, np.nan)]
    # While the accelerometer runs on, a silent receiver is a tunnel or a stop, not a gap in the log.
    speed = np.where(np.isnan(felt[2]), speed, _hold(speed.ravel(), _LONGEST_TUNNEL_S).reshape(speed.shape))
    samples = np.stack([_complete(channel) for channel in (speed, *felt)], axis=2)
    samples[~has_data(samples)] = np.nan
    return Fragments(trip.name, samples, np.full(speed.shape, np.nan), notes).rated_by(logged_ratings(trip))


def _tracked(trip: Trip, seconds: int) -> list[Floats]:
    """Speed and both horizontal accelerations, from whatever else the log has."""
    motion = estimate_motion(trip, Filter.SAVGOL)
    # The first sample stands in until the filter has caught up.
    time_s = np.append(motion.time_s[0], motion.time_s + _FILTER_DELAY_S)
    signals = (motion.speed_ms, motion.accel_long_ms2, motion.accel_lat_ms2)
    return [_resample(time_s, np.append(values[0], values), seconds) for values in signals]


def _felt(trip: Trip, seconds: int) -> tuple[list[Floats] | None, tuple[Message, ...]]:
    """The accelerometer's three axes, without gravity."""
    if not all(role in trip.channels for role in _DEVICE_AXES):
        return None, ()
    if turned := vehicle_accelerations(trip):
        return [_resample(turned.time_s, axis, seconds) for axis in turned[1:]], ()
    device = [trip.channels[role] for role in _DEVICE_AXES]
    rests = [np.median(axis.values) for axis in device]
    upright = int(np.abs(rests).argmax()) if np.abs(rests).max() > _LEAST_GRAVITY_MS2 else 2
    order = sorted(range(3), key=lambda axis: axis == upright)
    axes = [_resample(device[axis].time_s, device[axis].values - rests[axis], seconds) for axis in order]
    return axes, (Message("workload.mounting_unknown"),)


def _resample(time_s: Floats, values: Floats, seconds: int) -> Floats:
    """Shape (seconds, RATE_HZ): each slot's mean, or the last value while a slow sensor's next is due."""
    known = np.isfinite(values) & (time_s >= 0) & (time_s < seconds)
    time_s, slots = time_s[known], seconds * RATE_HZ
    slot = (time_s * RATE_HZ).astype(int)
    with np.errstate(invalid="ignore"):
        means = np.bincount(slot, values[known], slots) / np.bincount(slot, minlength=slots)
    step_s = np.median(np.diff(time_s)) if len(time_s) > 1 else 0
    return _hold(means, float(np.clip(_HELD_STEPS * step_s, *_HOLD_RANGE_S))).reshape(seconds, RATE_HZ)


def _hold(slots: Floats, longest_s: float) -> Floats:
    index = np.arange(len(slots))
    last = np.maximum.accumulate(np.where(np.isnan(slots), 0, index))
    return np.where(index - last <= longest_s * RATE_HZ, slots[last], np.nan)


def _complete(channel: Floats) -> Floats:
    """A second that is known in part is filled up with its mean."""
    missing = np.isnan(channel)
    with np.errstate(invalid="ignore"):
        means = np.nansum(channel, axis=1, keepdims=True) / (~missing).sum(axis=1, keepdims=True)
    return np.where(missing, means, channel)
