"""The four features of each stretch of a trip."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, large_steps
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ, Motion

FEATURES = ("mean_speed_kmh", "mean_accel_ms2", "mean_decel_ms2", "std_lateral_jerk_ms3")
STOPPED_KMH = 2.0
"""A window with a lower mean speed counts as standing still."""
_NEGLIGIBLE_SHARE = 0.03
_LEAST_COVER = 0.9
_LONGEST_LISTED_GAP = 3600 * RATE_HZ
_BLOCK_TICKS = 100_000


class Status(IntEnum):
    """Whether a window can be scored, and if not, why. Studies store these numbers."""

    MOVING = 0
    STOPPED = 1
    GAP = 2
    TOO_SPARSE = 3
    UNRATED_RULE = 4


@dataclass(frozen=True, eq=False)
class Windows:
    """`features` has shape (n, 4), in the order of `FEATURES`; the rest (n,). NaN marks what is unknown."""

    start_s: Floats
    end_s: Floats
    features: Floats
    speed_limit_kmh: Floats
    status: Ints

    def __len__(self) -> int:
        return len(self.start_s)


def window_features(motion: Motion, length_s: float = 5.0, step_s: float = 5.0) -> Windows:
    """Windows start at multiples of `step_s` of trip time. One that lacks up to a tenth at either end,
    as a 4.9 s track does, still counts. None are listed inside a gap of more than an hour."""
    length, step = max(round(length_s * RATE_HZ), 2), max(round(step_s * RATE_HZ), 1)
    ticks = np.rint(motion.time_s * RATE_HZ).astype(np.int64)
    least = int(np.ceil(_LEAST_COVER * length))
    starts = _starts(ticks, length, least, step)
    table = np.empty((len(starts), 6))
    block = max(_BLOCK_TICKS // length, 1)
    for first in range(0, len(starts), block):
        wanted = starts[first : first + block, None] + np.arange(length)
        table[first : first + block] = _measure(motion, ticks, wanted, least)
    features, limit_kmh = table[:, :4].copy(), table[:, 4].copy()
    status = np.full(len(starts), Status.MOVING.value, np.int8)
    status[features[:, 0] < STOPPED_KMH] = Status.STOPPED.value
    broken = table[:, 5] == 0
    status[broken] = (Status.TOO_SPARSE if motion.too_sparse else Status.GAP).value
    features[broken] = np.nan
    return Windows(starts / RATE_HZ, (starts + length) / RATE_HZ, features, limit_kmh, status)


def _starts(ticks: Ints, length: int, least: int, step: int) -> Ints:
    if not len(ticks):
        return ticks
    breaks = large_steps(ticks, _LONGEST_LISTED_GAP)
    spans = zip((ticks[0], *ticks[breaks + 1]), (*ticks[breaks], ticks[-1]), strict=True)
    return np.concatenate(
        [np.arange(max(-((length - least - a) // step), 0) * step, z + 2 - least, step) for a, z in spans]
    )


def _measure(motion: Motion, ticks: Ints, wanted: Ints, least: int) -> Floats:
    """For each row of ticks: the four features, the speed limit, and whether the window is whole."""
    if ticks[-1] - ticks[0] == len(ticks) - 1:
        index = np.maximum(wanted - ticks[0], 0)
    else:
        index = ticks.searchsorted(wanted)
    index = np.minimum(index, len(ticks) - 1)
    signals = motion.speed_ms, motion.accel_long_ms2, motion.jerk_lat_ms3, motion.speed_limit_ms
    speed, accel, jerk, limit = (signal[index] for signal in signals)
    known = (ticks[index] == wanted) & (speed == speed)
    count = known.sum(axis=1)
    span = known.shape[1] - known.argmax(axis=1) - known[:, ::-1].argmax(axis=1)
    accel = np.where(known, accel, 0)
    has_jerk = known & (jerk == jerk)
    spread = np.sqrt(_mean((jerk - _mean(jerk, has_jerk)[:, None]) ** 2, has_jerk))
    columns = (
        _mean(speed, known) * KMH_PER_MS,
        *_mean_where_positive(np.array([accel, -accel])),
        np.where(has_jerk.sum(axis=1) >= least, spread, np.nan),
        # Where the limit changes within a window, the higher one applies.
        np.fmax.reduce(limit, axis=1) * KMH_PER_MS,
        (count >= least) & (count == span),
    )
    return np.array(columns).T


def _mean(values: Floats, chosen: Bools) -> Floats:
    return np.where(chosen, values, 0).sum(axis=-1) / np.maximum(chosen.sum(axis=-1), 1)


def _mean_where_positive(accel_ms2: Floats) -> Floats:
    """What is next to nothing counts as zero: rounding or a filter's tail must not dilute a hard stop."""
    return _mean(
        accel_ms2, accel_ms2 > np.maximum(_NEGLIGIBLE_SHARE * accel_ms2.max(axis=-1, keepdims=True), 0.005)
    )
