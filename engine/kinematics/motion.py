"""A trip's motion in the vehicle's own frame."""

from dataclasses import dataclass
from enum import StrEnum

from roadjury.engine.arrays import Floats

RATE_HZ = 10
KMH_PER_MS = 3.6
HORIZON_S = 360.0
"""No sample further away in time than this changes a result, except under the Kalman filter."""
REST_MS = 0.15
"""Below this speed the vehicle is at rest."""


class Filter(StrEnum):
    SMOOTHER = "smoother"
    SAVGOL = "savgol"
    EKF = "ekf"
    NONE = "none"


@dataclass(frozen=True, eq=False)
class Motion:
    """Signals at `RATE_HZ`, all of shape (n,). NaN marks what is unknown.

    Times rise and are multiples of 1 / `RATE_HZ`. A gap holds at least one NaN sample, but a long one
    need not be filled with them.
    """

    time_s: Floats
    speed_ms: Floats
    accel_long_ms2: Floats
    """Positive when speeding up."""
    accel_lat_ms2: Floats
    """Positive when turning left."""
    jerk_lat_ms3: Floats
    x_m: Floats
    y_m: Floats
    speed_limit_ms: Floats
    bridged_m: Floats
    """Covered since the sample before, where the speed is unknown; otherwise zero."""
    distance_m: float
    notes: tuple[str, ...] = ()
    """Rate, gaps and which sensors fed which feature, in plain sentences."""
    too_sparse: bool = False
    """The log's usual step is too long for windows, so its holes are not mere gaps."""
