"""The sizes from which a manoeuvre or speeding is an episode, whatever the rules call it."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message

LEAST_THRESHOLD = 1.0
"""In each threshold's own unit. Below it, sensor noise would be an episode."""


@dataclass(frozen=True)
class Thresholds:
    acceleration_ms2: float = 3.5
    braking_ms2: float = 3.0
    cornering_ms2: float = 4.5
    """Sideways, or from one side to the other in a swerve."""
    speeding_kmh: float = 10.0
    """Over the limit."""
    speeding_s: float = 10.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value >= LEAST_THRESHOLD:
                raise InputError(Message("profile.low_threshold", name=name, least=LEAST_THRESHOLD))

    @property
    def peaks_ms2(self) -> Floats:
        """In the order of a trace's peaks."""
        return np.array([self.acceleration_ms2, self.braking_ms2, self.cornering_ms2])
