"""A flat map of the ground round one place. Points on it are complex numbers: east + i north, in metres."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from roadjury.engine.arrays import Floats

Points = NDArray[np.complexfloating]
METRES_PER_DEGREE = 111_195.0


@dataclass(frozen=True)
class Plane:
    """An equirectangular projection. Lengths are right within 1% for some 30 km round the origin."""

    longitude_deg: float
    latitude_deg: float

    @property
    def _east_m_per_degree(self) -> float:
        return METRES_PER_DEGREE * max(float(np.cos(np.radians(self.latitude_deg))), 0.01)

    def metres(self, points_deg: Floats) -> Points:
        """`points_deg` has longitude and latitude on its last axis."""
        east_m = wrapped(points_deg[..., 0] - self.longitude_deg) * self._east_m_per_degree
        return east_m + 1j * METRES_PER_DEGREE * (points_deg[..., 1] - self.latitude_deg)

    def degrees(self, points_m: Points) -> Floats:
        longitude_deg = wrapped(self.longitude_deg + points_m.real / self._east_m_per_degree)
        return np.stack([longitude_deg, self.latitude_deg + points_m.imag / METRES_PER_DEGREE], axis=-1)


def wrapped(longitude_deg: Floats) -> Floats:
    """The same longitudes, between -180 and 180."""
    return longitude_deg - 360 * np.rint(longitude_deg / 360)


def nearest_share(points_m: Points, starts_m: Points, ends_m: Points) -> Floats:
    """How far along each segment, 0..1, its nearest place to each point lies."""
    along_m = ends_m - starts_m
    return np.clip(((points_m - starts_m) * along_m.conj()).real / np.maximum(abs(along_m) ** 2, 1e-9), 0, 1)
