"""A trip as the page shows it. Qt-free."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from roadjury.engine.arrays import Floats, Ints, step_at
from roadjury.engine.kinematics.motion import RATE_HZ, Motion
from roadjury.engine.pipeline import Measured
from roadjury.engine.style.summary import Summary, summarise
from roadjury.engine.style.verdicts import Verdicts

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

    @cached_property
    def cells_s(self) -> tuple[Floats, Floats]:
        """Start and end of the stretch that each window stands for: overlapping ones split the overlap."""
        start_s, end_s = self.measured.windows.start_s.copy(), self.measured.windows.end_s.copy()
        half_overlap_s = np.maximum(end_s[:-1] - start_s[1:], 0) / 2
        end_s[:-1] -= half_overlap_s
        start_s[1:] += half_overlap_s
        return start_s, end_s

    @cached_property
    def window_of_sample(self) -> Ints:
        """For each sample of `motion`, its window or -1."""
        return step_at(*self.cells_s, self.motion.time_s if self.motion else np.empty(0))

    def window_at(self, time_s: float) -> int:
        """-1 for none."""
        return int(step_at(*self.cells_s, np.array(time_s)))

    def levels_at(self, time_s: Floats) -> Ints:
        """The workload level of each time, or -1."""
        if self.workload is None:
            return np.full(len(time_s), -1)
        return np.append(self.workload.level, -1)[
            step_at(self.workload.time_s, self.workload.time_s + 1, time_s)
        ]

    def range_summary(self, verdicts: Verdicts, start_s: float, end_s: float) -> tuple[Summary, float]:
        """Of the windows that the range touches, and the kilometres driven within it."""
        touched = (self.cells_s[1] > start_s) & (self.cells_s[0] < end_s)
        share = 1.0 if start_s <= 0 and end_s >= self.measured.duration_s else np.nan
        if self.motion and np.isnan(share) and self._driven_m[-1] > 0:
            first, last = np.interp((start_s, end_s), self.motion.time_s, self._driven_m)
            share = (last - first) / self._driven_m[-1]
        return summarise(verdicts, touched), share * self.measured.distance_km

    @cached_property
    def _driven_m(self) -> Floats:
        assert self.motion
        speed_ms = self.motion.speed_ms
        seen_m = np.append(0.0, np.nancumsum(speed_ms[1:] + speed_ms[:-1]) / 2 / RATE_HZ)
        return seen_m + np.cumsum(self.motion.bridged_m)
