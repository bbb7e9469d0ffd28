"""A simulated driver on a simulated road: speed and lateral acceleration over time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import cycle

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS

PLAN_HZ = 50


@dataclass(frozen=True)
class Road:
    limits_kmh: tuple[int, ...]
    manoeuvres: tuple[str, ...]
    """Drawn from at random, between spells of cruising."""


ROADS = {
    "town": Road((30, 50, 50), ("stop", "turn", "turn", "traffic", "bend")),
    "country": Road((80, 90, 100), ("bend", "bend", "bend", "traffic")),
    "motorway": Road((110, 120, 130), ("lane", "lane", "bend", "traffic")),
}


class Harsh(StrEnum):
    BRAKING = "braking"
    WEAVING = "weaving"
    SPEEDING = "speeding"


@dataclass(frozen=True)
class Event:
    kind: Harsh
    start_s: float
    end_s: float


class Driver:
    """Drives one manoeuvre after another, each starting and ending without acceleration."""

    def __init__(self, rng: np.random.Generator, briskness: float) -> None:
        self._rng = rng
        self._force = 1 + briskness
        self._haste = 0.96 + 0.25 * briskness
        self._pieces: list[Floats] = []
        self._ticks = 0
        self._speed_ms = self._limit_ms = 0.0
        self.events: list[Event] = []

    def drive(self, duration_s: float, roads: Sequence[str], harsh: Sequence[Harsh]) -> Floats:
        """Speed, lateral acceleration and speed limit at `PLAN_HZ`, for at least `duration_s`."""
        due = [((index + 0.5) * duration_s / (len(harsh) + 0.5), kind) for index, kind in enumerate(harsh)]
        manoeuvres = self._manoeuvres(roads, min(duration_s / len(roads), 600))
        while self._now_s < duration_s + 1:
            earlier_ms, manoeuvre = self._limit_ms, next(manoeuvres)
            # The driver sees a lower limit coming, and has slowed down by the sign.
            coming_ms, self._limit_ms = self._limit_ms, max(self._limit_ms, earlier_ms)
            self._change_speed(coming_ms * self._haste * self._rng.uniform(0.95, 1.03))
            self._limit_ms = coming_ms
            self._add(self._rng.uniform(3, 14))
            if due and due[0][0] <= self._now_s:
                self._misbehave(Harsh(due.pop(0)[1]))
            else:
                self._perform(manoeuvre)
        return np.concatenate(self._pieces, axis=1)

    @property
    def _now_s(self) -> float:
        return self._ticks / PLAN_HZ

    def _manoeuvres(self, roads: Sequence[str], stretch_s: float) -> Iterator[str]:
        for count, name in enumerate(cycle(roads), start=1):
            self._limit_ms = self._rng.choice(ROADS[name].limits_kmh) / KMH_PER_MS
            if count == 1:
                self._speed_ms = self._limit_ms * self._haste
            while self._now_s < count * stretch_s:
                yield str(self._rng.choice(ROADS[name].manoeuvres))

    def _perform(self, manoeuvre: str) -> None:
        uniform, side = self._rng.uniform, self._rng.choice((-1, 1))
        if manoeuvre == "stop":
            self._change_speed(0.0)
            self._add(uniform(3, 20))
        elif manoeuvre == "traffic":
            self._change_speed(self._speed_ms - uniform(1.5, 5))
            self._add(uniform(2, 8))
        elif manoeuvre == "turn":
            self._change_speed(uniform(4, 5.5) * self._force**0.5)
            peak_ms2 = uniform(1.3, 2.0) * self._force
            self._bend(side * peak_ms2, np.pi * self._speed_ms / peak_ms2)
        elif manoeuvre == "bend":
            self._bend(side * uniform(0.5, 1.4) * self._force, uniform(8, 18) / self._haste)
        else:
            duration_s = uniform(6, 8) / self._force**0.5
            self._weave(side * 2 * np.pi * 3.5 / duration_s**2, duration_s, 1)

    def _misbehave(self, kind: Harsh) -> None:
        if kind == Harsh.SPEEDING:
            self._change_speed(1.4 * self._limit_ms)
        start_s = self._now_s
        if kind == Harsh.BRAKING:
            self._change_speed(max(self._speed_ms - 16, 0), -7.0)
        elif kind == Harsh.WEAVING:
            self._weave(3.0, 4.0, 4)
        else:
            self._add(20)
        self.events.append(Event(kind, start_s, self._now_s))
        self._add(3)

    def _change_speed(self, target_ms: float, peak_ms2: float | None = None) -> None:
        change_ms = target_ms - self._speed_ms
        if peak_ms2 is None:
            usual_ms2 = 1.5 / (1 + (self._speed_ms + target_ms) / 30) * (1.25 if change_ms < 0 else 1)
            peak_ms2 = (
                usual_ms2 * self._force * self._rng.uniform(0.7, 1.3) * min(1, 0.3 + abs(change_ms) / 8)
            )
        phase = _phase(max(abs(change_ms / peak_ms2) / 0.7, 1.0))
        # The pedal goes down over the first 30% of the time and comes up over the last.
        pedal = np.sin(np.minimum(np.minimum(phase, 1 - phase) / 0.3, 1) * np.pi / 2) ** 2
        self._add(len(phase) / PLAN_HZ, self._speed_ms + change_ms * np.cumsum(pedal) / pedal.sum())
        self._speed_ms = target_ms

    def _bend(self, peak_ms2: float, duration_s: float) -> None:
        self._add(duration_s, lateral_ms2=peak_ms2 * np.sin(np.pi * _phase(duration_s)) ** 2)

    def _weave(self, peak_ms2: float, period_s: float, periods: int) -> None:
        cycles = _phase(period_s * periods) * periods
        ease = np.sin(np.minimum(np.minimum(cycles, periods - cycles) / 0.2, 1) * np.pi / 2)
        self._add(period_s * periods, lateral_ms2=peak_ms2 * ease * np.sin(2 * np.pi * cycles))

    def _add(
        self, duration_s: float, speed_ms: Floats | None = None, lateral_ms2: Floats | float = 0.0
    ) -> None:
        piece = np.empty((3, round(duration_s * PLAN_HZ)))
        piece[0], piece[1], piece[2] = (
            self._speed_ms if speed_ms is None else speed_ms,
            lateral_ms2,
            self._limit_ms,
        )
        self._pieces.append(piece)
        self._ticks += piece.shape[1]


def _phase(duration_s: float) -> Floats:
    ticks = round(duration_s * PLAN_HZ)
    return (np.arange(ticks) + 0.5) / ticks
