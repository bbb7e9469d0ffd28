"""Episodes: stretches that the rules call aggressive, hard manoeuvres, and sustained speeding."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, Ints, steps
from roadjury.engine.fuzzy.styles import AGGRESSIVE
from roadjury.engine.kinematics.trace import Trace
from roadjury.engine.kinematics.windows import LimitSource
from roadjury.engine.messages import Message
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.style.explain import BRAKING, CAUSES, SPEED, SWERVING, blame
from roadjury.engine.style.verdicts import Verdicts

PEAK_UNITS = _KMH, _MS2, _MS3, _SWING = "km/h", "m/s²", "m/s³", "m/s² side to side"
_LASTS_WHILE = 0.6
"""An episode lasts while the size stays above this share of its threshold."""
_MANOEUVRE_BREAK_S, _SPEEDING_BREAK_S = 2.0, 10.0
"""Stretches that are no further apart than this are one episode."""
_SLOWEST_KMH = 10.0
"""Below this speed, a jolt is a kerb or a stalled engine."""
_SLOWEST_SWERVE_KMH = 40.0
"""Below this speed, a swing from side to side is a roundabout."""
_LEAD_S = 1
"""The speed of a hard stop is the highest from this long before it up to its peak."""


class FoundBy(StrEnum):
    RULES = "rules"
    THRESHOLD = "threshold"
    BOTH = "both"


@dataclass(frozen=True)
class Episode:
    start_s: float
    end_s: float
    peak_s: float
    cause: str
    """One of `CAUSES`. Swerving includes cornering."""
    found_by: FoundBy
    speed_kmh: float
    """At the peak; for braking, before it."""
    peak: float
    peak_unit: str
    severity: float
    """A manoeuvre's peak in multiples of its threshold. For speeding, the square of speed over limit,
    which is the braking distance in multiples of that at the limit."""
    speed_limit_kmh: float
    """NaN if unknown; infinite on a road that has none."""
    limit_source: LimitSource
    road_class: RoadClass
    peak_window: int
    peak_score: float
    """The highest of its windows' scores; NaN if none was scored."""

    @property
    def description(self) -> Message:
        """One sentence on what happened. Only what passed a threshold is called hard."""
        if self.cause != CAUSES[SPEED]:
            what = Message("style.peak_at", peak=self.peak, unit=self.peak_unit, speed_kmh=self.speed_kmh)
        elif np.isfinite(self.speed_limit_kmh):
            what = Message("style.speed_and_limit", speed_kmh=self.peak, limit_kmh=self.speed_limit_kmh)
        else:
            what = Message("style.speed_alone", speed_kmh=self.peak)
        kind = Message(f"style.{'kind' if self.found_by == FoundBy.RULES else 'hard'}_{self.cause}")
        return Message(
            f"style.episode_by_{self.found_by}", kind=kind, what=what, seconds=self.end_s - self.start_s
        )


class _Stretch(NamedTuple):
    start_s: float
    end_s: float
    cause: int
    passes_threshold: bool


def find_episodes(verdicts: Verdicts) -> list[Episode]:
    """The trip's episodes, the most severe first. A manoeuvre during speeding is an episode of its own."""
    if not (len(verdicts.windows) and len(verdicts.windows.trace)):
        return []
    stretches = [*_aggressive(verdicts), *_hard_manoeuvres(verdicts), *_speeding(verdicts)]
    speeding = _merged([each for each in stretches if each.cause == SPEED], _SPEEDING_BREAK_S)
    speeding = [part for stretch in speeding for part in _under_each_limit(verdicts, stretch)]
    manoeuvres = _merged([each for each in stretches if each.cause != SPEED], _MANOEUVRE_BREAK_S)
    episodes = [_episode(verdicts, stretch) for stretch in (*speeding, *manoeuvres)]
    return sorted(episodes, key=lambda episode: (-episode.severity, episode.start_s))


def _aggressive(verdicts: Verdicts) -> Iterator[_Stretch]:
    """Runs of aggressive windows, each with the input that is most to blame."""
    windows, [chosen] = verdicts.windows, (verdicts.style == AGGRESSIVE).nonzero()
    if not len(chosen):
        return
    apart = (steps(chosen) > 1) | (
        windows.start_s[chosen[1:]] - windows.end_s[chosen[:-1]] > _SPEEDING_BREAK_S
    )
    firsts = np.flatnonzero(np.append(True, apart))
    causes = np.add.reduceat(blame(verdicts, chosen), firsts).argmax(axis=1)
    lasts = np.append(firsts[1:], len(chosen)) - 1
    for first, last, cause in zip(chosen[firsts], chosen[lasts], causes.tolist(), strict=True):
        yield _Stretch(float(windows.start_s[first]), float(windows.end_s[last]), cause, False)


def _hard_manoeuvres(verdicts: Verdicts) -> Iterator[_Stretch]:
    trace = verdicts.windows.trace
    sizes = _peaks_or_swings(trace) / verdicts.jury.profile.thresholds.peaks_ms2
    for cause, size in enumerate(sizes.T, start=1):
        for rows in _sustained(trace.time_s, size, least_s=1):
            if trace.speed_kmh[max(rows.start - _LEAD_S, 0) : rows.stop].max() >= _SLOWEST_KMH:
                yield _stretch(trace.time_s[rows], cause)


def _peaks_or_swings(trace: Trace) -> Floats:
    """The trace's peaks, with a swerve's swing in place of the sideways peak wherever it is larger."""
    peaks_ms2 = np.nan_to_num(trace.peaks_ms2)
    peaks_ms2[:, -1] = np.maximum(
        peaks_ms2[:, -1], trace.swing_ms2 * (trace.speed_kmh >= _SLOWEST_SWERVE_KMH)
    )
    return peaks_ms2


def _speeding(verdicts: Verdicts) -> Iterator[_Stretch]:
    time_s, thresholds = verdicts.windows.trace.time_s, verdicts.jury.profile.thresholds
    for rows in _sustained(time_s, verdicts.over_limit_kmh / thresholds.speeding_kmh, thresholds.speeding_s):
        yield _stretch(time_s[rows], SPEED)


def _stretch(time_s: Ints, cause: int) -> _Stretch:
    return _Stretch(float(time_s[0]), float(time_s[-1] + 1), cause, True)


def _sustained(time_s: Ints, size: Floats, least_s: float) -> Iterator[slice]:
    """Runs of consecutive seconds near a `size` of 1, in which it is reached for at least `least_s`."""
    reached = size.round(6) >= 1
    if not reached.any():
        return
    [near] = (size >= _LASTS_WHILE).nonzero()
    firsts = np.flatnonzero(np.append(True, steps(time_s[near]) > 1))
    lasts = np.append(firsts[1:], len(near)) - 1
    enough = np.add.reduceat(reached[near], firsts, dtype=int) >= least_s
    yield from map(slice, near[firsts[enough]], near[lasts[enough]] + 1)


def _merged(stretches: list[_Stretch], break_s: float) -> list[_Stretch]:
    merged: list[_Stretch] = []
    for stretch in sorted(stretches):
        if merged and stretch.start_s <= (last := merged[-1]).end_s + break_s:
            passes = last.passes_threshold or stretch.passes_threshold
            merged[-1] = last._replace(end_s=max(last.end_s, stretch.end_s), passes_threshold=passes)
        else:
            merged.append(stretch)
    return merged


def _under_each_limit(verdicts: Verdicts, stretch: _Stretch) -> Iterator[_Stretch]:
    """The parts of a stretch of speeding that have one limit each, and in which the speed is at fault."""
    time_s, profile = verdicts.windows.trace.time_s, verdicts.jury.profile
    rows = _rows(time_s, stretch)
    limit_kmh = np.nan_to_num(verdicts.limit_kmh[verdicts.window_of_second[rows]])
    changes = rows.start + 1 + np.flatnonzero(limit_kmh[1:] != limit_kmh[:-1])
    for first, stop in pairwise((rows.start, *changes, rows.stop)):
        over_kmh = np.fmax.reduce(verdicts.over_limit_kmh[first:stop]).round(6)
        passes = stretch.passes_threshold and bool(over_kmh >= profile.thresholds.speeding_kmh)
        is_aggressive = (verdicts.style[_own_windows(verdicts, slice(first, stop))] == AGGRESSIVE).any()
        if passes or (is_aggressive and (over_kmh > 0 or not profile.uses_reference_speed)):
            start_s = stretch.start_s if first == rows.start else float(time_s[first])
            end_s = stretch.end_s if stop == rows.stop else float(time_s[stop - 1] + 1)
            yield _Stretch(start_s, end_s, SPEED, passes)


def _rows(time_s: Ints, stretch: _Stretch) -> slice:
    """The stretch's seconds in the trace; at least one."""
    first, stop = time_s.searchsorted((np.floor(stretch.start_s), stretch.end_s))
    return slice(min(first, stop - 1), stop)


def _own_windows(verdicts: Verdicts, rows: slice) -> slice:
    return slice(verdicts.window_of_second[rows.start], verdicts.window_of_second[rows.stop - 1] + 1)


def _episode(verdicts: Verdicts, stretch: _Stretch) -> Episode:
    windows, trace = verdicts.windows, verdicts.windows.trace
    rows = _rows(trace.time_s, stretch)
    peak = (_speed_peak if stretch.cause == SPEED else _manoeuvre_peak)(verdicts, stretch, rows)
    window = int(verdicts.window_of_second[peak.row])
    own = _own_windows(verdicts, rows)
    found_by = FoundBy.BOTH if (verdicts.style[own] == AGGRESSIVE).any() else FoundBy.THRESHOLD
    return Episode(
        start_s=stretch.start_s,
        end_s=stretch.end_s,
        peak_s=float(np.clip(trace.time_s[peak.row] + 0.5, stretch.start_s, stretch.end_s)),
        cause=CAUSES[peak.cause],
        found_by=found_by if stretch.passes_threshold else FoundBy.RULES,
        speed_kmh=round(peak.speed_kmh, 1),
        peak=round(peak.size, 2),
        peak_unit=peak.unit,
        severity=peak.severity,
        speed_limit_kmh=round(float(verdicts.limit_kmh[window]), 3),
        limit_source=LimitSource(verdicts.limit_source[window]),
        road_class=RoadClass(windows.road_class[window]),
        peak_window=window,
        peak_score=float(np.fmax.reduce(verdicts.score[own])),
    )


class _Peak(NamedTuple):
    row: int
    cause: int
    speed_kmh: float
    size: float
    unit: str
    severity: float


def _speed_peak(verdicts: Verdicts, stretch: _Stretch, rows: slice) -> _Peak:
    speed_kmh, allowed_kmh = verdicts.windows.trace.speed_kmh[rows], verdicts.allowed_kmh[rows]
    # With no limit, speed is a cause only on a scale in km/h. It is then set against the highest term.
    highest_kmh = max(verdicts.jury.profile.variables[0].terms[-1].upper[1], 1)
    ratios = speed_kmh / np.where(np.isfinite(allowed_kmh), allowed_kmh, highest_kmh)
    worst = int(ratios.argmax())
    worst_kmh = float(speed_kmh[worst])
    return _Peak(rows.start + worst, SPEED, worst_kmh, worst_kmh, _KMH, float(ratios[worst] ** 2))


def _manoeuvre_peak(verdicts: Verdicts, stretch: _Stretch, rows: slice) -> _Peak:
    trace, thresholds_ms2 = verdicts.windows.trace, verdicts.jury.profile.thresholds.peaks_ms2
    peaks, unit = _peaks_or_swings(trace.only(rows)), _MS2
    cause = (
        int((peaks / thresholds_ms2).max(axis=0).argmax()) + 1 if stretch.passes_threshold else stretch.cause
    )
    sizes = peaks[:, cause - 1]
    if not sizes.any():
        # The log showed no peak, so the rules went by the windows' features.
        features = verdicts.windows.features[verdicts.window_of_second[rows]]
        sizes, unit = np.nan_to_num(features[:, cause]), _MS3 if cause == SWERVING else _MS2
    row = rows.start + int(sizes.argmax())
    if cause == SWERVING and sizes.max() == trace.swing_ms2[row] > trace.peaks_ms2[row, -1]:
        unit = _SWING
    since = trace.time_s.searchsorted(stretch.start_s - _LEAD_S)
    speed_kmh = trace.speed_kmh[min(since, row) : row + 1].max() if cause == BRAKING else trace.speed_kmh[row]
    size = float(sizes.max())
    return _Peak(row, cause, float(speed_kmh), size, unit, size / float(thresholds_ms2[cause - 1]))
