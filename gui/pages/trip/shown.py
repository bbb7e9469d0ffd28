"""A trip as the page shows it. Qt-free."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from roadjury.engine.arrays import Bools, Floats, step_at
from roadjury.engine.kinematics.motion import RATE_HZ, Motion
from roadjury.engine.pipeline import Measured

if TYPE_CHECKING:
    from roadjury.engine.workload.model import WorkloadTrace


@dataclass(frozen=True, eq=False)
class ShownTrip:
    measured: Measured
    motion: Motion | None = None
    """None until the file has been read; the windows come from the study."""
    workload: "WorkloadTrace | None" = None
    provisional: int = 0
    """How many of the newest windows may still change, in a log that is being written."""
    trip_id: int | None = None
    """None for a log that is being followed."""

    @cached_property
    def cells_s(self) -> tuple[Floats, Floats]:
        """Start and end of the stretch that each window stands for: overlapping ones split the overlap."""
        start_s, end_s = self.measured.windows.start_s.copy(), self.measured.windows.end_s.copy()
        half_overlap_s = np.maximum(end_s[:-1] - start_s[1:], 0) / 2
        end_s[:-1] -= half_overlap_s
        start_s[1:] += half_overlap_s
        return start_s, end_s

    def window_at(self, time_s: float) -> int:
        """The window that stands for a moment, or -1."""
        return int(step_at(*self.cells_s, np.array(time_s)))

    def windows_in(self, start_s: float, end_s: float) -> Bools:
        """Which windows a range touches."""
        return (self.cells_s[1] > start_s) & (self.cells_s[0] < end_s)

    def distance_km(self, start_s: float, end_s: float) -> float:
        """The distance driven within a range. For part of the trip it is NaN until the log is read."""
        if start_s <= 0 and end_s >= self.measured.duration_s:
            return self.measured.distance_km
        if not (self.motion and self._driven_m[-1] > 0):
            return np.nan
        first, last = np.interp((start_s, end_s), self.motion.time_s, self._driven_m)
        return (last - first) / self._driven_m[-1] * self.measured.distance_km

    def moment(self, time_s: float) -> datetime | None:
        """The date and clock time of a moment of the trip, if its start is known."""
        start = self.measured.start_time
        return start + timedelta(seconds=time_s) if start else None

    @cached_property
    def _driven_m(self) -> Floats:
        assert self.motion
        speed_ms = self.motion.speed_ms
        seen_m = np.append(0.0, np.nancumsum(speed_ms[1:] + speed_ms[:-1]) / 2 / RATE_HZ)
        return seen_m + np.cumsum(self.motion.bridged_m)
