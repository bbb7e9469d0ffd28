"""The scale of a profile that measures manoeuvres in multiples of what is ordinary at each speed."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message

_LEAST_SIZE = 0.001


@dataclass(frozen=True)
class Ordinary:
    """Each feature's size at each of `speed_kmh`. Between them it is interpolated, and beyond them held."""

    speed_kmh: tuple[float, ...]
    accel_ms2: tuple[float, ...]
    decel_ms2: tuple[float, ...]
    lateral_jerk_ms3: tuple[float, ...]

    def __post_init__(self) -> None:
        if not self.speed_kmh or any(first >= second for first, second in pairwise(self.speed_kmh)):
            raise InputError(Message("profile.must_rise", place="ordinary, speed_kmh"))
        if any(len(sizes) != len(self.speed_kmh) or min(sizes) < _LEAST_SIZE for sizes in self._sizes):
            raise InputError(Message("profile.ordinary_sizes", least=_LEAST_SIZE))

    @property
    def _sizes(self) -> tuple[tuple[float, ...], ...]:
        return self.accel_ms2, self.decel_ms2, self.lateral_jerk_ms3

    def at(self, speed_kmh: Floats) -> Floats:
        """Shape (n, 3): acceleration, deceleration and lateral jerk."""
        return np.array([np.interp(speed_kmh, self.speed_kmh, sizes) for sizes in self._sizes]).T
