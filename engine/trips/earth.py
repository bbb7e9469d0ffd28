"""Latitude and longitude to metres."""

import numpy as np

from engine.arrays import Floats, steps

_RADIUS_M = 6378137.0
_ECCENTRICITY_SQUARED = 6.69437999014e-3
_BLOCK = 65536


def project(latitude_deg: Floats, longitude_deg: Floats) -> tuple[Floats, Floats]:
    """East and north of the first fix, on the WGS 84 ellipsoid.

    Each step is measured where it was driven, so that lengths and north stay true over any distance.
    """
    east_m, north_m = np.zeros(len(latitude_deg)), np.zeros(len(latitude_deg))
    for start in range(0, len(latitude_deg) - 1, _BLOCK):
        fixes, ends = slice(start, start + _BLOCK + 1), slice(start + 1, start + _BLOCK + 1)
        latitude = np.radians(latitude_deg[fixes])
        cosine = np.cos((latitude[1:] + latitude[:-1]) / 2)
        flattening = 1 - _ECCENTRICITY_SQUARED * (1 - cosine**2)
        normal_m = _RADIUS_M / np.sqrt(flattening)
        turn_deg = steps(longitude_deg[fixes])
        east_m[ends] = np.radians(turn_deg - 360 * np.rint(turn_deg / 360)) * normal_m * cosine
        north_m[ends] = steps(latitude) * normal_m * (1 - _ECCENTRICITY_SQUARED) / flattening
    return east_m.cumsum(out=east_m), north_m.cumsum(out=north_m)
