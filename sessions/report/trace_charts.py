"""Charts of speed and manoeuvres over time, from the seconds that the study keeps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, runs, step_at
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.style.episodes import Episode
from roadjury.engine.style.explain import CAUSES
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import clock, clock_ticks
from roadjury.resources.colours import STYLE_COLOURS
from roadjury.sessions.report.blocks import ACCENT, MUTED, WIDTH_PT, Box, Chart, Label, Line, Mark
from roadjury.sessions.report.charts import STYLE_TINTS, round_top, value_axis

_GUTTER_PT, _GAP_PT, _TOP_PT, _HEIGHT_PT = 24, 18, 16, 56
_BOTTOM_PT = _TOP_PT + _HEIGHT_PT
_CONTEXT_S = 15
_NARROWEST_PT, _PT_PER_TICK, _LAST_LABEL_PT = 2, 45, 14
_LEAST_TOP_KMH = 20
_MANOEUVRES = ("Acceleration", "Braking", "Sideways acceleration")
"""In the order of a trace's peaks."""


@dataclass(frozen=True)
class _Panel:
    """Where a span of time lies on the page."""

    left: float
    width: float
    span_s: tuple[float, float]

    def x_of(self, time_s: Floats | float) -> Floats:
        start_s, end_s = self.span_s
        return self.left + self.width * (np.clip(time_s, start_s, end_s) - start_s) / (end_s - start_s)

    def frame(self, title: str, top: float, episodes: Sequence[Episode]) -> list[Mark]:
        marks: list[Mark] = [Label(self.left - _GUTTER_PT, 7, title, size=7)]
        for episode in episodes:
            left, right = self.x_of(np.array([episode.start_s, episode.end_s])).tolist()
            width = max(right - left, _NARROWEST_PT)
            marks.append(Box(left, _TOP_PT, width, _HEIGHT_PT, STYLE_TINTS[-1]))
            marks.append(Box(left, _BOTTOM_PT + 1, width, 3, STYLE_COLOURS[-1]))
        return marks + value_axis(self.left, self.width, _BOTTOM_PT, _HEIGHT_PT, top)

    def times(self, zero_s: float | None = None) -> list[Mark]:
        """Labels of the time in the trip, or of the seconds since `zero_s`."""
        marks: list[Mark] = []
        start_s, end_s = (each - (zero_s or 0) for each in self.span_s)
        for tick_s in clock_ticks(start_s, end_s, most_steps=self.width / _PT_PER_TICK):
            x, text = (
                float(self.x_of(tick_s + (zero_s or 0))),
                clock(tick_s) if zero_s is None else f"{tick_s:z.0f} s",
            )
            marks.append(
                Label(x, _BOTTOM_PT + 13, text, "end" if x > WIDTH_PT - _LAST_LABEL_PT else "middle", size=7)
            )
        return marks


def episode_chart(verdicts: Verdicts, episode: Episode) -> Chart:
    """The speed round one episode, and beside it the size of a manoeuvre, over the seconds since it began."""
    span_s, manoeuvre = (
        (max(episode.start_s - _CONTEXT_S, 0), episode.end_s + _CONTEXT_S),
        CAUSES.index(episode.cause) - 1,
    )
    width = WIDTH_PT if manoeuvre < 0 else (WIDTH_PT - _GAP_PT) / 2
    panel = _Panel(_GUTTER_PT, width - _GUTTER_PT, span_s)
    marks = _speed_marks(panel, verdicts, [episode]) + panel.times(episode.start_s)
    if manoeuvre >= 0:
        panel = _Panel(WIDTH_PT - panel.width, panel.width, span_s)
        marks += _peak_marks(panel, verdicts, episode, manoeuvre) + panel.times(episode.start_s)
    return Chart(f"The episode over time. {episode.description}", _BOTTOM_PT + 16, marks)


def trip_chart(verdicts: Verdicts, episodes: Sequence[Episode], span_s: tuple[float, float]) -> Chart:
    """The speed along a stretch of a trip, with its episodes."""
    panel = _Panel(_GUTTER_PT, WIDTH_PT - _GUTTER_PT, span_s)
    marks = _speed_marks(panel, verdicts, episodes) + panel.times()
    return Chart(
        "Speed and episodes over time",
        _BOTTOM_PT + 16,
        [*marks, Label(WIDTH_PT, 7, "Red: episodes", "end", size=7)],
    )


def _speed_marks(panel: _Panel, verdicts: Verdicts, episodes: Sequence[Episode]) -> list[Mark]:
    windows, trace = verdicts.windows, verdicts.windows.trace
    middles_s = np.arange(int(panel.span_s[0]), panel.span_s[1]) + 0.5
    window = step_at(windows.start_s, windows.end_s, middles_s)
    # The trace holds only the seconds in motion. The others stood still, unless the log has a gap there.
    is_logged = ~np.isin(np.append(verdicts.status, Status.GAP)[window], (Status.GAP, Status.TOO_SPARSE))
    row = step_at(trace.time_s * 1.0, trace.time_s + 1.0, middles_s)
    speed_kmh = np.where((row >= 0) | is_logged, np.append(trace.speed_kmh, 0)[row], np.nan)
    limit_kmh = np.append(np.where(np.isfinite(verdicts.limit_kmh), verdicts.limit_kmh, np.nan), np.nan)[
        window
    ]
    top_kmh = round_top(np.fmax.reduce([speed_kmh, limit_kmh], axis=None, initial=_LEAST_TOP_KMH))
    title = "Speed, km/h" + "; the grey line is the limit" * bool(np.isfinite(limit_kmh).any())
    marks = panel.frame(title, top_kmh, episodes)
    firsts = np.arange(0, len(middles_s), int(len(middles_s) // panel.width) + 1)
    x = panel.x_of(middles_s[firsts])
    for values, colour, line_pt in ((limit_kmh, MUTED, 0.6), (speed_kmh, ACCENT, 1.1)):
        y = _BOTTOM_PT - _HEIGHT_PT * np.fmax.reduceat(values, firsts) / top_kmh
        marks += [
            Line(list(zip(x[start:stop].tolist(), y[start:stop].tolist(), strict=True)), colour, line_pt)
            for start, stop in zip(*runs(np.isfinite(y)), strict=True)
        ]
    return marks


def _peak_marks(panel: _Panel, verdicts: Verdicts, episode: Episode, manoeuvre: int) -> list[Mark]:
    """A bar for each second."""
    trace = verdicts.windows.trace
    shown = slice(*trace.time_s.searchsorted(panel.span_s))
    peaks_ms2, time_s = np.nan_to_num(trace.peaks_ms2[shown, manoeuvre]), trace.time_s[shown] * 1.0
    top_ms2 = round_top(peaks_ms2.max(initial=1))
    lefts, rights, heights = panel.x_of(time_s), panel.x_of(time_s + 0.8), _HEIGHT_PT * peaks_ms2 / top_ms2
    return panel.frame(f"{_MANOEUVRES[manoeuvre]}, each second's peak in m/s²", top_ms2, [episode]) + [
        Box(left, _BOTTOM_PT - height, right - left, height, ACCENT)
        for left, right, height in zip(lefts.tolist(), rights.tolist(), heights.tolist(), strict=True)
        if height
    ]
