"""The lanes that show a trip's motion, verdicts, episodes and workload."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.styles import AGGRESSIVE, STYLE_NAMES
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.kinematics.windows import LimitSource
from roadjury.engine.style.episodes import Episode
from roadjury.engine.style.verdicts import Verdicts
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.plots.lanes import Curve, CurveLane, Lane, MarkLane, RibbonLane, ScoreLane
from roadjury.gui.widgets.theme import colours, style_colour, style_palette, workload_palette
from roadjury.sessions.report.wording import episode_peak, episode_title, limit_text

_LEAST_TOP_KMH, _LEAST_TOP_MS3 = 50, 2
_STEP_EDGE_S = 1e-3


@dataclass
class _SpeedLane(CurveLane):
    """Speed, with the real limit as its last curve. The read-out says where that limit comes from."""

    trip: ShownTrip | None = None
    verdicts: Verdicts | None = None

    def readouts(self, time_s: float) -> list[tuple[str, str]]:
        assert self.trip and self.verdicts
        *speeds, _ = super().readouts(time_s)
        if (window := self.trip.window_at(time_s)) < 0:
            return speeds
        source = LimitSource(self.verdicts.limit_source[window])
        return [*speeds, (limit_text(self.verdicts.limit_kmh[window], source), colours().muted)]


def motion_lanes(trip: ShownTrip, verdicts: Verdicts, raw_speed: Curve | None = None) -> list[Lane]:
    """Speed, and the accelerations that peaks come from. Without the log, the study's own seconds."""
    c, profile, motion = colours(), verdicts.jury.profile, trip.motion
    if motion is None:
        time_s, speed_kmh, along, across = _kept_seconds(verdicts)
    else:
        time_s, speed_kmh = motion.time_s, motion.speed_ms * KMH_PER_MS
        along, across = motion.felt_long_ms2, motion.felt_lat_ms2
    if not len(time_s):
        return []
    speeds = [Curve("", speed_kmh, c.series[0]), *filter(None, [raw_speed]), _limit_curve(trip, verdicts)]
    lanes: list[Lane] = [
        _SpeedLane("Speed, km/h", time_s, speeds, _LEAST_TOP_KMH, False, trip, verdicts, weight=1.3)
    ]
    accel_ms2, braking_ms2, cornering_ms2 = profile.thresholds.peaks_ms2
    peaks = ", each second's peak" * (motion is None)
    if np.isfinite(along).any():
        title, guides = f"Acceleration and braking{peaks}, m/s²", (accel_ms2, -braking_ms2)
        curves = [Curve("", along, c.series[0])]
        note = "dashed: hard" if np.isfinite(across).any() else "dashed: hard · this log shows no cornering"
        lanes.append(CurveLane(title, time_s, curves, max(accel_ms2, braking_ms2), guides=guides, note=note))
    else:
        lanes[0].note = "this log is too sparse to show manoeuvres"
    if np.isfinite(across).any():
        title, guides = f"Sideways{peaks}, m/s²", (cornering_ms2, -cornering_ms2)
        lanes.append(CurveLane(title, time_s, [Curve("", across, c.series[1])], cornering_ms2, guides=guides))
        if motion and not profile.uses_peaks:
            curves = [Curve("", motion.jerk_lat_ms3, c.series[1])]
            lanes.append(
                CurveLane("Swerving (lateral jerk), m/s³", time_s, curves, _LEAST_TOP_MS3, weight=0.8)
            )
    return lanes


def score_lane(trip: ShownTrip, verdicts: Verdicts) -> ScoreLane:
    title = "Score of each window, 0 calm to 1 aggressive"
    return ScoreLane(title, *trip.cells_s, verdicts.score_low, verdicts.score_high, weight=0.8)


def style_lane(trip: ShownTrip, verdicts: Verdicts) -> RibbonLane:
    title, palette = "Verdict on each window", style_palette()
    return RibbonLane(
        title, *trip.cells_s, verdicts.style, STYLE_NAMES, palette, verdicts.uncertain, weight=0
    )


def episode_lane(episodes: Sequence[Episode], dismissed: Sequence[bool]) -> MarkLane:
    spans_s = np.array([(each.start_s, each.end_s) for each in episodes]).reshape(-1, 2)
    names = [
        f"{episode_title(each)}, {episode_peak(each)}{' (dismissed)' * is_dismissed}"
        for each, is_dismissed in zip(episodes, dismissed, strict=True)
    ]
    return MarkLane("Episodes", spans_s, names, np.array(dismissed, bool), style_colour(AGGRESSIVE), weight=0)


def workload_lanes(trip: ShownTrip) -> list[Lane]:
    """None where the model gives no level at all."""
    trace = trip.workload
    if trace is None or not (trace.level >= 0).any():
        return []
    classes = trace.level, trace.level_names, workload_palette(len(trace.levels))
    return [RibbonLane("Workload", trace.time_s, trace.time_s + 1, *classes, weight=0)]


def _limit_curve(trip: ShownTrip, verdicts: Verdicts) -> Curve:
    """A step for each run of windows with one limit. An estimate is no limit, and is not drawn."""
    start_s, end_s = trip.cells_s
    limit_kmh = np.where(np.isfinite(verdicts.limit_kmh), verdicts.limit_kmh, 0)
    firsts = np.flatnonzero(np.diff(limit_kmh, prepend=-1))
    lasts = np.flatnonzero(np.diff(limit_kmh, append=-1))
    time_s = np.column_stack([start_s[firsts], end_s[lasts] - _STEP_EDGE_S]).ravel()
    return Curve(
        "limit", np.where(limit_kmh > 0, limit_kmh, np.nan)[firsts].repeat(2), colours().faint, time_s
    )


def _kept_seconds(verdicts: Verdicts) -> Floats:
    """Shape (4, n): time, speed, and the peaks along and across, with a NaN wherever seconds are missing."""
    trace = verdicts.windows.trace
    accel, braking, across = trace.peaks_ms2.T
    rows = np.array([trace.time_s + 0.5, trace.speed_kmh, np.where(accel > braking, accel, -braking), across])
    holes = np.flatnonzero(np.diff(trace.time_s) > 1) + 1
    breaks = np.full((4, len(holes)), np.nan)
    breaks[0] = rows[0, holes - 1] + 1
    return np.insert(rows, holes, breaks, axis=1)
