"""What ordinary driving reaches at each speed: the yardstick of the `road` profile."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError

_SPEEDS_KMH = (10.0, 30.0, 50.0, 70.0, 90.0, 110.0, 130.0)
_NEIGHBOURHOOD_KMH = 12.0
_QUANTILE = 0.9
_LEAST_SIZE = 0.3
"""In m/s² or m/s³. Less than this is hardly felt, and a gentle lane change reaches it."""


@dataclass(frozen=True)
class Ordinary:
    """Each feature's size at each of `speed_kmh`. Between them it is interpolated, and beyond them held."""

    speed_kmh: tuple[float, ...]
    accel_ms2: tuple[float, ...]
    decel_ms2: tuple[float, ...]
    lateral_jerk_ms3: tuple[float, ...]

    def __post_init__(self) -> None:
        if not self.speed_kmh or any(first >= second for first, second in pairwise(self.speed_kmh)):
            raise InputError("ordinary: the speeds must rise")
        if any(len(sizes) != len(self.speed_kmh) or min(sizes) < 0.001 for sizes in self._sizes):
            raise InputError("ordinary: each feature needs one size, of at least 0.001, for each speed")

    @property
    def _sizes(self) -> tuple[tuple[float, ...], ...]:
        return self.accel_ms2, self.decel_ms2, self.lateral_jerk_ms3

    def at(self, speed_kmh: Floats) -> Floats:
        """Shape (n, 3): acceleration, deceleration and lateral jerk."""
        return np.array([np.interp(speed_kmh, self.speed_kmh, sizes) for sizes in self._sizes]).T


def fit_ordinary(features: Floats) -> Ordinary:
    """From moving windows, shape (n, 4): the size that nine in ten stay under, near each speed."""
    curves = []
    for sizes in features[:, 1:].T:
        known = ~np.isnan(sizes)
        offsets = (features[known, 0] - np.array(_SPEEDS_KMH)[:, None]) / _NEIGHBOURHOOD_KMH
        curve = (
            np.quantile(sizes[known], _QUANTILE, weights=weights, method="inverted_cdf")
            for weights in np.exp(-0.5 * offsets**2)
        )
        curves.append(tuple(max(round(float(size), 2), _LEAST_SIZE) for size in curve))
    return Ordinary(_SPEEDS_KMH, *curves)
