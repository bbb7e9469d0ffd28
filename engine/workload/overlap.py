"""Where high workload and aggressive style coincide."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Ints, runs, step_at
from roadjury.engine.fuzzy.styles import AGGRESSIVE, NO_STYLE
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.workload.levels import NO_LEVEL
from roadjury.engine.workload.model import WorkloadTrace


@dataclass(frozen=True, eq=False)
class Overlap:
    """For each second of a trip."""

    style: Ints
    has_level: Bools
    high: Bools

    @property
    def both(self) -> Bools:
        return self.high & (self.style == AGGRESSIVE)

    @property
    def stretches_s(self) -> list[tuple[int, int]]:
        return [(int(start), int(stop)) for start, stop in zip(*runs(self.both), strict=True)]

    def aggressive_share(self, *, high: bool) -> float | None:
        """Of the judged seconds at high workload, or of those at the other levels."""
        styles = self.style[(self.style != NO_STYLE) & self.has_level & (self.high == high)]
        return float(np.mean(styles == AGGRESSIVE)) if len(styles) else None


def find_overlap(trace: WorkloadTrace, verdicts: Verdicts) -> Overlap:
    windows, level = verdicts.windows, trace.level
    style = np.append(verdicts.style, NO_STYLE)[step_at(windows.start_s, windows.end_s, trace.time_s + 0.5)]
    return Overlap(style, level != NO_LEVEL, level >= trace.levels.first_high)
