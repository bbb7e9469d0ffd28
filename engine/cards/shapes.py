"""Made-up drives of a few shapes, each scaled to wanted sizes as far as a car allows.

The car speeds up once and brakes once. Meanwhile it swerves out and back, or, under a profile that measures
lateral jerk, weaves. Every function works on many drives at once, a row each.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.cards.drive import integral
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ
from roadjury.engine.kinematics.polynomials import BAND_S

DURATION_S = 5
TICK_COUNT = DURATION_S * RATE_HZ + 1
GRIP_MS2 = 9.8
"""What tyres give on a dry road, shared between speeding up or braking and turning."""
TURNING_RADIUS_M = 5.0
"""That of a small car at full lock."""
_CREEP_MS = 0.4
"""The car never goes slower, since a standing car has no direction."""

_TIME_S = np.arange(TICK_COUNT) / RATE_HZ
_RAMP_S = 0.3
"""The time that a foot takes to press or release a pedal."""
_BEFORE, _AFTER = -1.0, DURATION_S + 1.0
_PEDAL_TIMES_S = np.array(
    [  # When speeding up starts and ends, and when braking does. The clearest come first.
        (0.45, 2.15, 2.85, 4.55),
        (0.85, 2.15, 2.85, 4.15),
        (_BEFORE, 2.5, 2.5, _AFTER),
        (1.25, 2.15, 2.85, 3.75),
        *((_BEFORE, turn_s, turn_s, _AFTER) for turn_s in (3.3, 1.7, 4.0, 1.0)),
        *((DURATION_S - each_s, _AFTER, _BEFORE, each_s) for each_s in (2.5, 1.6, 1.2, 0.9)),
        *((turn_s, _AFTER, _BEFORE, turn_s) for turn_s in (1.2, 3.8)),
        (2.5, _AFTER, _BEFORE, 0.9),
        (4.1, _AFTER, _BEFORE, 2.5),
    ]
)
_PEDAL_GRIP_MS2 = (9.5, 8.3, 7.05)
"""What the pedals may take of the grip. The rest is left for turning."""
_SWERVE_SPREAD_S = 0.65
"""The standard deviation of the bell curve that a swerve traces. A strong one then reaches the next lane."""
_WEAVE_PERIODS_S = (4.0, 2.5, 2.0, 1.7)
"""At low speed, the last already takes the wheel from lock to lock in under a second."""
_WIDEST_WEAVE_M = 1.0
"""To either side, so that the car keeps to its lane."""
_HALF_STEERING_MS = 4.5
"""Turning fades out towards a standstill, and is halved at this speed."""
_ROOMY_MIDDLE_S = (1.2, 3.8)
"""A swerve peaks at the top speed, but within these times, so that most of it is seen."""
_NEGLIGIBLE_SHARE = 0.03

_BAND = np.exp(-0.5 * ((_TIME_S - _TIME_S[:, None]) / BAND_S) ** 2)
_BAND /= _BAND.sum(axis=0)
"""Multiplying a signal by it smooths the signal about as the analysis does."""


class Shapes(NamedTuple):
    """Arrays with a row for each shape."""

    timing: Ints
    """A row of `_PEDAL_TIMES_S`. Lower numbers are clearer to watch."""
    rhythm: Ints
    """A place in `_WEAVE_PERIODS_S`. Lower numbers are clearer to watch."""
    pedal_grip_ms2: Floats

    def only(self, rows: Ints) -> "Shapes":
        return Shapes(self.timing[rows], self.rhythm[rows], self.pedal_grip_ms2[rows])


class Driven(NamedTuple):
    speed_ms: Floats
    lateral_ms2: Floats
    values: Floats
    """Shape (n, 4): an estimate of what the analysis will measure."""


@cache
def all_shapes(uses_peaks: bool) -> Shapes:
    rhythms = range(1 if uses_peaks else len(_WEAVE_PERIODS_S))
    choices = product(range(len(_PEDAL_TIMES_S)), rhythms, _PEDAL_GRIP_MS2[: 1 if uses_peaks else None])
    return Shapes(*map(np.array, zip(*choices, strict=True)))


def drive_shapes(shapes: Shapes, wanted: Floats, uses_peaks: bool) -> Driven:
    """`wanted` has shape (n, 4): the mean speed in km/h, then the three peaks or the other features."""
    pedals, pedal_sizes = (each[shapes.timing] for each in _pedals(uses_peaks))
    rates_ms2 = np.minimum(wanted[:, 1:3] / pedal_sizes, shapes.pedal_grip_ms2[:, None])
    speed_ms, rates_ms2 = _speeds(pedals, rates_ms2, wanted[:, 0] / KMH_PER_MS)

    top_s = _TIME_S[speed_ms.argmax(axis=1)].clip(*_ROOMY_MIDDLE_S)
    sideways_ms = _swerve(top_s) if uses_peaks else _weave(top_s, shapes.rhythm)
    sideways_ms *= speed_ms**4 / (speed_ms**4 + _HALF_STEERING_MS**4)
    lateral_ms2 = speed_ms * _rate(sideways_ms / speed_ms)
    smooth_ms2 = lateral_ms2 @ _BAND
    size = np.abs(smooth_ms2).max(axis=1) if uses_peaks else _rate(smooth_ms2).std(axis=1)

    allowed_ms2 = np.minimum(np.sqrt(GRIP_MS2**2 - _rate(speed_ms) ** 2), speed_ms**2 / TURNING_RADIUS_M)
    scale = np.minimum(wanted[:, 3] / size, 1 / (np.abs(lateral_ms2) / allowed_ms2).max(axis=1))
    if not uses_peaks:
        scale = np.minimum(scale, 2 * _WIDEST_WEAVE_M / np.ptp(integral(sideways_ms), axis=1))
    values = np.column_stack([wanted[:, 0], rates_ms2 * pedal_sizes, scale * size])
    return Driven(speed_ms, lateral_ms2 * scale[:, None], values)


@cache
def _pedals(uses_peaks: bool) -> tuple[Floats, Floats]:
    """For each timing, how far the accelerator and the brake are pressed at each tick, from 0 to 1.

    With it comes about what is measured of each: its peak, or its mean while it lasts.
    """
    starts_s, ends_s = _PEDAL_TIMES_S[:, 0::2, None], _PEDAL_TIMES_S[:, 1::2, None]
    pressed = np.clip(np.minimum(_TIME_S - starts_s, ends_s - _TIME_S) / _RAMP_S + 0.5, 0, 1)
    pedals = np.sin(pressed * np.pi / 2) ** 2
    net = (pedals - pedals[:, ::-1]) @ _BAND
    return pedals, net.max(axis=-1) if uses_peaks else np.average(net, -1, net > _NEGLIGIBLE_SHARE)


def _speeds(pedals: Floats, rates_ms2: Floats, mean_ms: Floats) -> tuple[Floats, Floats]:
    """Speeds with the given means, and the two rates, eased where the car would otherwise roll backwards."""
    change_ms = integral(rates_ms2[:, :1] * pedals[:, 0] - rates_ms2[:, 1:] * pedals[:, 1])
    change_ms -= change_ms[:, :-1].mean(axis=1, keepdims=True)
    room_ms = np.maximum(mean_ms - _CREEP_MS, mean_ms / 2)
    easing = (room_ms / np.maximum(-change_ms.min(axis=1), room_ms))[:, None]
    return mean_ms[:, None] + easing * change_ms, easing * rates_ms2


def _swerve(middle_s: Floats) -> Floats:
    """The sideways speed of a move to the left and back, at any scale."""
    place = (_TIME_S - middle_s[:, None]) / _SWERVE_SPREAD_S
    return -place * np.exp(-(place**2) / 2)


def _weave(middle_s: Floats, rhythm: Ints) -> Floats:
    """The sideways speed of a weave, at any scale."""
    return -np.sin(2 * np.pi * (_TIME_S - middle_s[:, None]) / np.take(_WEAVE_PERIODS_S, rhythm)[:, None])


def _rate(values: Floats) -> Floats:
    return np.gradient(values, 1 / RATE_HZ, axis=1)
