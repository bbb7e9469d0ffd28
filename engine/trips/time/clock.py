"""A column of times, and the date and time of day at which a trip starts on it."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.trips.time.dates import EPOCH, Dates

_CREDIBLE_S = ((datetime(2000, 1, 1) - EPOCH).total_seconds(), (datetime(2070, 1, 1) - EPOCH).total_seconds())
"""Loggers that do not know the date write 1970, 1980, 1999 or 2080."""


class Start(NamedTuple):
    """When something began: no moment if that is unknown, and two if day and month could be swapped."""

    moments: tuple[datetime, ...] = ()
    day_first: bool | None = None

    def later(self, seconds: float) -> "Start":
        """The same start, moved on by `seconds`. It is rounded to the millisecond."""
        moved = (moment + timedelta(seconds=seconds, microseconds=500) for moment in self.moments)
        return self._replace(
            moments=tuple(moment.replace(microsecond=moment.microsecond // 1000 * 1000) for moment in moved)
        )


class Clock(NamedTuple):
    seconds: Floats
    """NaN where a cell cannot be read."""
    dated: bool
    """The seconds count from 1970."""
    local: bool
    """No zone is given, so the clock may be set forward or back."""
    zone_at: Callable[[int], tzinfo | None] = lambda row: UTC
    """The zone that a row states, unless the clock is local."""
    dates: Dates | None = None

    def start_at(self, row: int, seconds: float) -> Start:
        """The date and time of a row, whose time is `seconds` once the clock's faults are mended."""
        if not self.dated or not _CREDIBLE_S[0] < seconds < _CREDIBLE_S[1]:
            return Start()
        shifts_s = [0.0]
        if self.dates and self.dates.alternatives_s:
            shifts_s = [days[row] - self.dates.midnights_s[row] for days in self.dates.alternatives_s]
        moments = [EPOCH + timedelta(seconds=seconds + shift) for shift in shifts_s if np.isfinite(shift)]
        if not self.local:
            moments = [moment.replace(tzinfo=UTC).astimezone(self.zone_at(row)) for moment in moments]
        return Start(tuple(dict.fromkeys(moments)), self.dates and self.dates.day_first)
