"""The study's driving as the panel's pages need it: the moving windows of all trips, in one set of arrays."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.fuzzy.styles import classify
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.sessions.study import Study
from roadjury.sessions.trips.store import TripRecord

_BLOCK = 20_000
"""Windows judged between two chances to cancel."""
_KEPT_VERDICTS = 32


@dataclass(frozen=True, eq=False)
class Driving:
    """Arrays over the moving windows."""

    trip_ids: Ints
    windows: Ints
    """Each one's index among its trip's windows."""
    spans_s: Floats
    """Shape (n, 2): start and end."""
    inputs: Floats
    """Shape (n, 4), on the scales of `variables`."""
    variables: tuple[Variable, ...]
    _kept: dict[bytes, Ints] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.inputs)

    def verdicts(self, rule_base: RuleBase, progress: Progress = ignore_progress) -> Ints:
        """Each window's style under the rule base. The last few answers are kept, for a slider's sake."""
        if (styles := self._kept.get(key := rule_base.styles.tobytes())) is not None:
            return styles
        styles = np.empty(len(self), np.int8)
        for start in range(0, len(self), _BLOCK):
            progress(start / len(self))
            rows = slice(start, start + _BLOCK)
            styles[rows] = classify(infer(self.inputs[rows], self.variables, rule_base.styles).score)
        if len(self._kept) >= _KEPT_VERDICTS:
            self._kept.clear()
        self._kept[key] = styles
        return styles


def gather_driving(
    study: Study,
    jury: Jury,
    records: Iterable[TripRecord] | None = None,
    progress: Progress = ignore_progress,
) -> Driving:
    """The driving of `records`, by default of all trips. A trip whose measurements are lost is left out."""
    records = study.trips.records() if records is None else list(records)
    parts: list[tuple[np.ndarray, ...]] = [
        (np.empty(0, int), np.empty(0, int), np.empty((0, 2)), np.empty((0, 4)))
    ]
    for index, record in enumerate(records):
        progress(index / len(records))
        with suppress(InputError):
            windows = study.trips.measured(record).windows
            moving = np.flatnonzero(windows.status == Status.MOVING)
            spans_s = np.column_stack([windows.start_s, windows.end_s])[moving]
            parts.append(
                (np.full(len(moving), record.id), moving, spans_s, judge(windows, jury).inputs[moving])
            )
    trip_ids, indices, spans_s, inputs = map(np.concatenate, zip(*parts, strict=True))
    return Driving(trip_ids, indices, spans_s, inputs, jury.profile.variables)
