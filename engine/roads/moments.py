"""How a window takes one limit from the limits at ten moments spread over it."""

import numpy as np

from roadjury.engine.arrays import Floats, Ints

_MOMENTS = 10
_LEAST_MOMENTS = 3
"""A limit that holds for fewer moments may be owed to the receiver's error along the road."""


def moments_s(start_s: Floats, end_s: Floats) -> Floats:
    """Shape (windows, moments)."""
    return start_s[:, None] + (end_s - start_s)[:, None] * (np.arange(_MOMENTS) + 0.5) / _MOMENTS


def deciding_moments(limit_kmh: Floats) -> tuple[Ints, Ints]:
    """The index of the moment whose limit each window takes.

    That is the highest limit that is reached for 30% of the window, so that a driver is not blamed for the
    seconds before a sign. A window whose limit is mostly unknown takes one of those moments.
    """
    is_unknown = np.isnan(limit_kmh)
    order = np.argsort(np.where(is_unknown, -1, limit_kmh), axis=1, kind="stable")
    unknown = is_unknown.sum(axis=1)
    rank = np.where(unknown > _MOMENTS / 2, unknown // 2, _MOMENTS - _LEAST_MOMENTS)
    windows = np.arange(len(limit_kmh))
    return windows, order[windows, rank]
