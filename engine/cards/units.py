"""The units in which cards give speeds."""

from dataclasses import dataclass
from typing import TypeVar

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS

Speed = TypeVar("Speed", float, Floats)


@dataclass(frozen=True)
class SpeedUnit:
    name: str
    kmh: float
    """One of this unit, in km/h."""
    town_limit: int
    """In this unit: the limit of the road on the cards, unless the facilitator has set another."""

    def of(self, speed_ms: Speed) -> Speed:
        """A speed in m/s, in this unit."""
        return speed_ms * (KMH_PER_MS / self.kmh)


KMH = SpeedUnit("km/h", 1.0, 50)
MPH = SpeedUnit("mph", 1.609344, 30)
SPEED_UNITS = {unit.name: unit for unit in (KMH, MPH)}
