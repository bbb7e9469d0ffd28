"""The rules that a made-up piece of driving fires, measured as a logged one would be. For rating cards."""

from pathlib import Path

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.inference import firing
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import RATE_HZ
from roadjury.engine.kinematics.windows import window_features
from roadjury.engine.style.profile import Profile
from roadjury.engine.trips.trip import Channel, Role, Trip


def inputs_of_drive(speed_ms: Floats, lateral_ms2: Floats, limit_kmh: float, profile: Profile) -> Floats:
    """Shape (windows, 4): the inputs of each 5 s of a drive whose two signals are given at `RATE_HZ`."""
    time_s = np.arange(len(speed_ms)) / RATE_HZ
    # A lateral sensor that reads exactly zero throughout would be taken for a dead one.
    signals = {Role.SPEED: speed_ms, Role.ACCEL_LAT: lateral_ms2 + np.finfo(float).eps}
    channels = {role: Channel(time_s, values, role) for role, values in signals.items()}
    windows = window_features(estimate_motion(Trip("", Path(), channels, float(time_s[-1]))))
    values = profile.values_used(windows.features, windows.peaks_ms2)
    return profile.inputs(values, np.full(len(windows), limit_kmh))


def firing_of_drive(speed_ms: Floats, lateral_ms2: Floats, limit_kmh: float, profile: Profile) -> Floats:
    """Shape (windows, 135): each rule's mean of lower and upper firing strength, in each 5 s of the drive."""
    return (
        firing(inputs_of_drive(speed_ms, lateral_ms2, limit_kmh, profile), profile.variables).mean(axis=0).T
    )
