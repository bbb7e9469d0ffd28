"""Follows a log that another program is still writing.

The ordinary pipeline runs on the log's last minutes only. Nothing in it looks further than `HORIZON_S`,
so what lies that far back is settled. Only cleaning knows more from a whole file, such as its usual noise,
so a log that has fallen silent is read once more from its start.
"""

import io
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from datetime import datetime
from pathlib import Path
from statistics import median

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.motion import HORIZON_S, Motion
from roadjury.engine.kinematics.windows import Windows
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import MeasureSettings, measure
from roadjury.engine.trips.assembly import assemble
from roadjury.engine.trips.formats.log_files import text_tables
from roadjury.engine.trips.growing import GrowingText
from roadjury.engine.trips.trip import Channel, ColumnChoice, ReadOptions, Role, Trip
from roadjury.engine.workload.growing import GrowingTrace
from roadjury.engine.workload.model import WorkloadModel, WorkloadTrace

_SIGNALS = [field.name for field in fields(Motion) if field.type == Floats]
_SPARE_S = 30.0
_SILENCE_S = 2.0
"""A log counts as finished after this long, and twice as long as its writer has lately paused."""
_SLACK = 1.25
"""The tail grows by this factor before it is cut back, since each cut costs a second reading."""


@dataclass(frozen=True, eq=False)
class Update:
    """The whole trip so far."""

    motion: Motion
    """Its arrays are reused: the next poll writes over their provisional end."""
    windows: Windows
    provisional: int
    """This many of the newest windows may still change, though hardly after a few seconds."""
    duration_s: float
    notes: tuple[Message, ...]
    """About the last minutes."""
    workload: WorkloadTrace | None
    start_time: datetime | None


class LogFollower:
    def __init__(
        self,
        path: Path,
        options: ReadOptions,
        settings: MeasureSettings,
        model_for: Callable[[str], WorkloadModel | None] = lambda driver: None,
    ) -> None:
        self._path, self._given, self._settings, self._model_for = path, options, settings, model_for
        self.refusal: InputError | None = None
        """Why there is nothing to show yet. A young log may lack rows, or evidence of its units."""
        self._is_pieced = False
        """Whether the results were put together from several readings."""
        self._grown_s, self._pauses_s = time.monotonic(), deque([0.0], maxlen=20)
        self._begin()

    @property
    def silent_s(self) -> float:
        """For how long the log has not grown, if that is well beyond its writer's usual pause; else 0."""
        quiet_s = time.monotonic() - self._grown_s
        return quiet_s if quiet_s > max(_SILENCE_S, 2 * median(self._pauses_s)) else 0.0

    def poll(self) -> Update | None:
        """None if there is nothing new, or a `refusal`."""
        try:
            if self._text.was_replaced():
                self._begin()
            quiet_s = time.monotonic() - self._grown_s
            is_silent = quiet_s > max(_SILENCE_S, 2 * max(self._pauses_s))
            if self._text.read_on():
                self._pauses_s.append(quiet_s if self._windows else 0.0)
                self._grown_s += quiet_s
            elif self._is_pieced and is_silent and self._text.fits_whole:
                self._begin()
                self._text.read_on()
            else:
                return None
            self._is_pieced = self._settled_s > 0
            update = self._update()
        except InputError as error:
            self.refusal = error
            return None
        self.refusal = None
        return update

    def _begin(self) -> None:
        self._text = GrowingText(self._path)
        self._options = self._given
        self._shift_s, self._shift_m, self._earlier_m = 0.0, (0.0, 0.0), 0.0
        self._settled_s = 0.0
        self._start_time: datetime | None = None
        self._signals, self._count = np.empty((len(_SIGNALS), 0)), 0
        self._windows: Windows | None = None
        self._workload: GrowingTrace | None = None

    def _update(self) -> Update:
        tail = self._read(self._text.with_header())
        trip = self._shifted(tail)
        if not self._shift_s:
            self._start_time = tail.start_time
        motion, measured = measure(trip, self._settings)
        if self._windows is None and (model := self._model_for(measured.driver)):
            self._workload = GrowingTrace(model)
        windows = self._windows = self._joined_windows(measured.windows)
        whole = replace(self._joined_motion(motion), distance_m=self._earlier_m + motion.distance_m)
        self._settled_s = max(self._settled_s, trip.duration_s - HORIZON_S)
        workload = self._joined_workload(tail)
        self._cut_back(trip, whole.distance_m)
        provisional = int(np.count_nonzero(windows.end_s > self._settled_s))
        return Update(
            whole, windows, provisional, trip.duration_s, measured.notes, workload, self._start_time
        )

    def _read(self, text: str) -> Trip:
        data = text.encode()
        tables = text_tables(str(self._path), lambda: io.BytesIO(data), len(data))
        trips = assemble(self._path, self._path.stem, tables, self._options)
        if len(trips) > 1:
            raise InputError(Message("motion.several_vehicles"), self._path)
        return trips[0]

    def _shifted(self, tail: Trip, zero_s: int = 0) -> Trip:
        """With the origin of the whole trip, and its times counted from `zero_s`."""
        if not self._shift_s:
            return tail
        shift_s = self._shift_s - zero_s
        shifts = dict(zip((Role.X, Role.Y), self._shift_m, strict=True))
        channels = {
            role: Channel((own.time_s + shift_s).round(6), own.values + shifts.get(role, 0), own.source)
            for role, own in tail.channels.items()
        }
        return replace(tail, channels=channels, duration_s=round(tail.duration_s + shift_s, 6))

    def _joined_windows(self, new: Windows) -> Windows:
        return new if self._windows is None else self._windows.continued_by(new, self._settled_s)

    def _joined_motion(self, new: Motion) -> Motion:
        start = int(np.searchsorted(self._signals[0, : self._count], self._settled_s))
        added = new.time_s >= self._settled_s
        self._count = start + int(added.sum())
        if self._count > self._signals.shape[1]:
            self._signals = np.pad(self._signals[:, :start], ((0, 0), (0, 2 * self._count - start)))
        self._signals[:, start : self._count] = [getattr(new, name)[added] for name in _SIGNALS]
        return replace(new, **dict(zip(_SIGNALS, self._signals[:, : self._count], strict=True)))

    def _joined_workload(self, tail: Trip) -> WorkloadTrace | None:
        if self._workload is None:
            return None
        start_s = int(self._shift_s)
        return self._workload.extend(self._shifted(tail, start_s), start_s, int(self._settled_s))

    def _cut_back(self, trip: Trip, distance_m: float) -> None:
        """The shorter tail ends on the same row, which ties its clock and its origin to the trip's."""
        needed_s = 2 * HORIZON_S + self._settings.window_s + _SPARE_S
        held_s = trip.duration_s - self._shift_s
        if held_s < _SLACK * needed_s:
            return
        # What ten minutes have shown of columns and units must not be decided again during a long stop.
        shown: dict[Role, ColumnChoice] = {
            role: own
            for role, own in trip.columns.items()
            if role not in (Role.TIME, Role.TRACK, Role.DRIVER)
        }
        self._options = replace(self._options, columns={**shown, **self._options.columns})
        for share in (1 - 1.05 * needed_s / held_s) / 2 ** np.arange(4):
            try:
                tail = self._read(self._text.with_header(share))
            except InputError:
                continue
            if tail.duration_s >= needed_s and (Role.X in tail.channels) == (Role.X in trip.channels):
                break
        else:
            return
        self._text.forget(share)
        self._shift_s = trip.duration_s - tail.duration_s
        if Role.X in tail.channels:
            east_m, north_m = (
                trip.channels[r].values[-1] - tail.channels[r].values[-1] for r in (Role.X, Role.Y)
            )
            self._shift_m = east_m, north_m
        self._earlier_m = distance_m - measure(self._shifted(tail), self._settings)[0].distance_m
