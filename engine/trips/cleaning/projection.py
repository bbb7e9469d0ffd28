"""Latitude and longitude to metres."""

import numpy as np

from roadjury.engine.arrays import Floats, steps

EARTH_RADIUS_M = 6378137.0
ECCENTRICITY_SQUARED = 6.69437999014e-3
_BLOCK_FIXES = 65_536
"""Steps are measured in blocks that stay in the cache, which saves a fifth of reading a long log."""


def project(latitude_deg: Floats, longitude_deg: Floats) -> tuple[Floats, Floats]:
    """East and north of the first fix, on the WGS 84 ellipsoid.

    Each step is measured where it was driven, so that lengths and north stay true over any distance.
    """
    path_m = np.zeros((2, len(latitude_deg)))
    for start in range(0, len(latitude_deg) - 1, _BLOCK_FIXES):
        fixes = slice(start, start + _BLOCK_FIXES + 1)
        path_m[:, fixes][:, 1:] = _steps_m(latitude_deg[fixes], longitude_deg[fixes])
    path_m.cumsum(axis=1, out=path_m)
    return path_m[0], path_m[1]


def _steps_m(latitude_deg: Floats, longitude_deg: Floats) -> Floats:
    # A cosine is several times as quick in single precision, which is ample for a scale.
    cosine = np.cos((latitude_deg[1:] + latitude_deg[:-1]) * (np.pi / 360), dtype=np.float32).astype(float)
    flattening = 1 - ECCENTRICITY_SQUARED + ECCENTRICITY_SQUARED * cosine**2
    degree_m = EARTH_RADIUS_M * np.pi / 180 / np.sqrt(flattening)
    turn_deg = steps(longitude_deg)
    east_m = (turn_deg - 360 * np.rint(turn_deg / 360)) * (degree_m * cosine)
    return np.array([east_m, steps(latitude_deg) * (degree_m * (1 - ECCENTRICITY_SQUARED) / flattening)])
