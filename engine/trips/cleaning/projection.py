"""Latitude and longitude to metres."""

import numpy as np

from roadjury.engine.arrays import Floats, blockwise, steps
from roadjury.engine.cores import side_by_side

_RADIUS_M = 6378137.0
_ECCENTRICITY_SQUARED = 6.69437999014e-3


def project(latitude_deg: Floats, longitude_deg: Floats) -> tuple[Floats, Floats]:
    """East and north of the first fix, on the WGS 84 ellipsoid.

    Each step is measured where it was driven, so that lengths and north stay true over any distance.
    """
    moved_m = blockwise(_steps_m, latitude_deg, longitude_deg, overlap=1)
    path_m = np.zeros((2, len(latitude_deg)))
    side_by_side(lambda axis: moved_m[axis].cumsum(out=path_m[axis, 1:]), (0, 1), len(latitude_deg))
    return path_m[0], path_m[1]


def _steps_m(latitude_deg: Floats, longitude_deg: Floats) -> Floats:
    # A cosine is several times as quick in single precision, which is ample for a scale.
    cosine = np.cos((latitude_deg[1:] + latitude_deg[:-1]) * (np.pi / 360), dtype=np.float32).astype(float)
    flattening = 1 - _ECCENTRICITY_SQUARED + _ECCENTRICITY_SQUARED * cosine**2
    degree_m = _RADIUS_M * np.pi / 180 / np.sqrt(flattening)
    turn_deg = steps(longitude_deg)
    east_m = (turn_deg - 360 * np.rint(turn_deg / 360)) * (degree_m * cosine)
    return np.array([east_m, steps(latitude_deg) * (degree_m * (1 - _ECCENTRICITY_SQUARED) / flattening)])
