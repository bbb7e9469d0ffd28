"""A few seconds of driving, as a card or a clip plays them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, runs
from roadjury.engine.kinematics.motion import RATE_HZ, REST_MS
from roadjury.engine.trips.trip import Role

LANE_WIDTH_M = 3.5
_STEADY_SHARE = 0.01
"""A made-up drive holds its speed while its acceleration is under this share of its peak."""
_STEADY_MS2, _SHORTEST_PHASE_S = 0.4, 0.5
"""A logged drive holds its speed unless it changes at this rate for this long; less is noise."""


class Phase(NamedTuple):
    """A stretch of speeding up or braking, from one tick to a later one."""

    first: int
    last: int
    is_braking: bool


@dataclass(frozen=True, eq=False)
class Drive:
    """Two signals at `RATE_HZ`, both of shape (n,). The path follows from them, so it names no place."""

    speed_ms: Floats
    lateral_ms2: Floats
    """Positive when turning left. NaN where a log does not show it."""
    limit_kmh: float | None = None
    is_logged: bool = False
    """Whether it comes from a real trip, on a road whose course is unknown."""

    @property
    def time_s(self) -> Floats:
        return np.arange(len(self.speed_ms)) / RATE_HZ

    @property
    def duration_s(self) -> float:
        return (len(self.speed_ms) - 1) / RATE_HZ

    @cached_property
    def direction_rad(self) -> Floats:
        """The direction of travel, anticlockwise, counted from that of the whole path."""
        turned_rad = integral(np.nan_to_num(self.lateral_ms2) / np.maximum(self.speed_ms, REST_MS))
        return turned_rad - np.angle(integral(self.speed_ms * np.exp(1j * turned_rad))[-1])

    @cached_property
    def path_m(self) -> np.ndarray:
        """Ahead + to the left i, from the start."""
        return integral(self.speed_ms * np.exp(1j * self.direction_rad))

    @cached_property
    def phases(self) -> list[Phase]:
        """In order of time."""
        change_ms2, found = np.diff(self.speed_ms) * RATE_HZ, []
        for is_braking, rate_ms2 in ((False, change_ms2), (True, -change_ms2)):
            least_ms2 = _STEADY_MS2 if self.is_logged else _STEADY_SHARE * rate_ms2.max()
            spans = zip(*runs(rate_ms2 > least_ms2), strict=True)
            found += [
                Phase(int(a), int(z), is_braking) for a, z in spans if z - a >= _SHORTEST_PHASE_S * RATE_HZ
            ]
        return sorted(found)

    def signals(self) -> dict[Role, Floats]:
        """What a receiver in the car would log, in SI units, on a road that runs east."""
        return {
            Role.X: self.path_m.real,
            Role.Y: self.path_m.imag,
            Role.SPEED: self.speed_ms,
            Role.HEADING: np.pi / 2 - self.direction_rad,
        }

    def speed_at(self, time_s: float) -> float:
        return float(np.interp(time_s, self.time_s, self.speed_ms))

    def phase_at(self, time_s: float) -> Phase | None:
        return next((phase for phase in self.phases if phase.first <= time_s * RATE_HZ < phase.last), None)


def integral(values: np.ndarray) -> np.ndarray:
    """The running integral over time along the last axis, by the trapezoidal rule."""
    return (np.cumsum(values, axis=-1) - (values + values[..., :1]) / 2) / RATE_HZ
