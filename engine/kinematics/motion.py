"""A trip's motion in the vehicle's own frame."""

from dataclasses import dataclass
from enum import StrEnum

from roadjury.engine.arrays import Floats
from roadjury.engine.messages import Message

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
    need not be filled with them. A stop during which nothing was logged holds no sample: the speed is
    zero on both sides of it. Between sparse fixes, speed and position are interpolated, and nothing is felt.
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
    felt_long_ms2: Floats
    felt_lat_ms2: Floats
    """The accelerations that a passenger felt, from which peaks are taken; see felt.py."""
    sparse_step_s: Floats
    """The time between fixes where they are sparse; otherwise zero."""
    distance_m: float
    notes: tuple[Message, ...] = ()
    """Rate, gaps and which sensors fed which feature."""
    too_sparse: bool = False
    """The log's usual step is too long for windows, so its holes are not mere gaps."""
