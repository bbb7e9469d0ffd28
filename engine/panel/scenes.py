"""The units of speed have moved to `engine.cards.units`."""

from roadjury.engine.cards.units import KMH, MPH, SpeedUnit

__all__ = ["KMH", "MPH", "SpeedUnit"]
