"""A rule as a piece of driving that an instructor can picture."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.style.profile import Profile

LANE_WIDTH_M = 3.5
_KMH_PER_MS = 3.6
_WINDOW_S = 5.0
_LONGEST_COMPARISON_S = 30.0
_SLOWEST_WEAVE_S = 4.0
_WIDEST_WEAVE_M = 1.2


@dataclass(frozen=True)
class SpeedUnit:
    name: str
    kmh: float
    town_limit: int
    """In this unit: the limit of the road on the cards, and the speed in their comparisons."""


KMH = SpeedUnit("km/h", 1.0, 50)
MPH = SpeedUnit("mph", 1.609344, 30)
SPEED_UNITS = {unit.name: unit for unit in (KMH, MPH)}


@dataclass(frozen=True)
class Scene:
    """A rule's most typical 5 s statistics under one profile."""

    speed_kmh: float
    accel_ms2: float
    decel_ms2: float
    jerk_ms3: float
    unit: SpeedUnit
    has_limit: bool

    @property
    def speed_ms(self) -> float:
        return self.speed_kmh / _KMH_PER_MS

    @property
    def lane_change_s(self) -> float:
        """The duration T of back-to-back lane changes that have this much lateral jerk.

        One period of sinusoidal acceleration over a lane's width W has an RMS jerk of 4π²W / (√2 T³).
        """
        return float(np.cbrt(4 * np.pi**2 * LANE_WIDTH_M / (np.sqrt(2) * self.jerk_ms3)))

    def anchors(self) -> tuple[str, str, str, str]:
        """A comparison without judgement for each of the four inputs."""
        unit, town = self.unit.name, self.unit.town_limit
        limit = f" where the limit is {town}" if self.has_limit else ""
        return (
            f"about {self.speed_kmh / self.unit.kmh:.0f} {unit}{limit}",
            self._compare(self.accel_ms2, f"0 to {town}", "gaining"),
            self._compare(self.decel_ms2, f"{town} to 0", "losing"),
            f"like changing lane in {_seconds(self.lane_change_s)}",
        )

    def _compare(self, rate_ms2: float, whole_way: str, verb: str) -> str:
        per_s = rate_ms2 * _KMH_PER_MS / self.unit.kmh
        if (duration_s := self.unit.town_limit / per_s) <= _LONGEST_COMPARISON_S:
            return f"like {whole_way} {self.unit.name} in {_seconds(duration_s)}"
        return f"like {verb} {max(round(per_s * _WINDOW_S), 1)} {self.unit.name} in {_WINDOW_S:g} s"

    def along(self, time_s: Floats) -> tuple[Floats, Floats]:
        """Distance (m) and speed (in `unit`) of a car that speeds up and brakes in turn, at these means."""
        speed_ms, up, down = self.speed_ms, self.accel_ms2, self.decel_ms2
        swing_ms = min(_WINDOW_S * up * down / (up + down), 1.6 * speed_ms)
        up_s, down_s = swing_ms / up, swing_ms / down
        phase_s = time_s % (up_s + down_s)
        rising_s, falling_s = np.minimum(phase_s, up_s), np.maximum(phase_s - up_s, 0)
        ahead_m = (up * rising_s * (rising_s - up_s) + down * falling_s * (down_s - falling_s)) / 2
        now_ms = speed_ms - swing_ms / 2 + up * rising_s - down * falling_s
        return speed_ms * time_s + ahead_m, now_ms * _KMH_PER_MS / self.unit.kmh

    def across(self, time_s: Floats) -> Floats:
        """Sideways position (m) in the lane: a weave A sin(ωt), whose RMS jerk is Aω³ / √2."""
        peak_ms3 = np.sqrt(2) * self.jerk_ms3
        omega = max(2 * np.pi / _SLOWEST_WEAVE_S, np.cbrt(peak_ms3 / _WIDEST_WEAVE_M))
        return peak_ms3 / omega**3 * np.sin(omega * time_s)


def rule_scenes(profile: Profile, unit: SpeedUnit) -> list[Scene]:
    """One for each of the 135 rules."""
    columns = []
    for variable, levels in zip(profile.variables, RULE_LEVELS.T, strict=True):
        # An edited set may be centred on zero, which cannot be told as a duration.
        typical = np.array([term.centre or (term.upper[3] or variable.top) / 4 for term in variable.terms])
        columns.append(typical[levels])
    reference_kmh = np.full(len(RULE_LEVELS), unit.town_limit * unit.kmh)
    features = profile.measured(np.column_stack(columns), reference_kmh)
    return [
        Scene(speed, accel, decel, jerk, unit, profile.uses_reference_speed)
        for speed, accel, decel, jerk in features.tolist()
    ]


def _seconds(duration_s: float) -> str:
    return f"{duration_s:.1f} s" if duration_s < 10 else f"{duration_s:.0f} s"
