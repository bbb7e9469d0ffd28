"""Charts of ranks and trends, as boxes, lines and labels."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.style.rank import AGGRESSIVE_FROM, CALM_BELOW
from roadjury.resources.colours import STYLE_COLOURS
from roadjury.sessions.report.blocks import (
    ACCENT,
    INK,
    MUTED,
    RULE,
    WIDTH_PT,
    Box,
    Chart,
    Dot,
    Label,
    Line,
    Mark,
)
from roadjury.sessions.report.wording import percentile_text

if TYPE_CHECKING:
    import pandas as pd

Rank = tuple[float, float, float]
"""The low end of a percentile's interval, the percentile, and the high end."""
_STYLE_EDGES = (0.0, CALM_BELOW, AGGRESSIVE_FROM, 100.0)
STYLE_TINTS = ("#e3eef8", "#fdf5e1", "#f9e3e0")
_ROW_PT, _NAME_PT, _FIGURE_PT = 14, 140, 72
_PANEL_GAP_PT, _GUTTER_PT, _TREND_TOP_PT, _TREND_PT = 18, 24, 26, 78
_MOST_DATE_LABELS = 5
_RULED_PT = 20


def style_key(x: float, y: float) -> list[Mark]:
    marks: list[Mark] = []
    for style, name in enumerate(STYLE_NAMES):
        left = x + (0, 38, 94)[style]
        marks += [Box(left, y - 6, 7, 7, STYLE_COLOURS[style]), Label(left + 10, y, name)]
    return marks


def rank_scale(rank: Rank) -> Chart:
    """One percentile and its interval, above the scale from calm to aggressive."""
    left, width = 4, WIDTH_PT - 8
    low, middle, high = (left + width * each / 100 for each in rank)
    marks: list[Mark] = [Line([(low, 7), (high, 7)], INK, 1.6), Dot(middle, 7, 4.5, INK)]
    for style, (start, end) in enumerate(pairwise(left + width * edge / 100 for edge in _STYLE_EDGES)):
        marks.append(Box(start, 15, end - start - 1, 8, STYLE_COLOURS[style]))
        marks.append(Label((start + end) / 2, 33, STYLE_NAMES[style], "middle", size=8))
    return Chart(f"Percentile {percentile_text(*rank)}", 36, marks)


def rank_chart(description: str, rows: Sequence[tuple[str, Rank]]) -> Chart:
    """A row for each name, with its percentile as a dot and the interval as a line."""
    width, top, height = WIDTH_PT - _NAME_PT - _FIGURE_PT, 12, len(rows) * _ROW_PT
    marks: list[Mark] = [Label(WIDTH_PT, 8, "percentile", "end")]
    for style, (start, end) in enumerate(pairwise(_NAME_PT + width * edge / 100 for edge in _STYLE_EDGES)):
        marks.append(Box(start, top, end - start, height, STYLE_TINTS[style]))
        marks.append(Label((start + end) / 2, 8, STYLE_NAMES[style], "middle"))
    for edge in _STYLE_EDGES:
        marks.append(Label(_NAME_PT + width * edge / 100, top + height + 9, f"{edge:.0f}", "middle", size=7))
    for index, (name, rank) in enumerate(rows):
        y, (low, middle, high) = (
            top + (index + 0.5) * _ROW_PT,
            (_NAME_PT + width * each / 100 for each in rank),
        )
        marks += [Line([(low, y), (high, y)], INK, 1), Dot(middle, y, 2.6, INK)]
        marks.append(Label(0, y + 2.8, name, colour=INK, size=8, room=_NAME_PT - 6))
        marks.append(Label(WIDTH_PT, y + 2.8, percentile_text(*rank), "end"))
    return Chart(description, top + height + 12, marks)


def trend_chart(periods: "pd.DataFrame", marked_days: Sequence[date] = ()) -> Chart:
    """Episodes per 100 km beside the percentile, for weeks or months, each with its interval.

    `periods` has the figures of `Fleet.by`. A marked day, such as a coaching date, gets a line.
    """
    starts = periods.index.to_numpy("datetime64[D]")
    length_days = 7 if periods.index.name == "week" else 30
    span_days = int((starts[-1] - starts[0]).astype(int)) + length_days
    across = ((starts - starts[0]).astype(int) + length_days / 2) / span_days
    marked = [int((np.datetime64(day) - starts[0]).astype(int)) / span_days for day in marked_days]
    names = [f"{each.day} {each:%b}" if length_days == 7 else f"{each:%b %Y}" for each in periods.index]
    rates = periods[["rate_low", "episodes_per_100km", "rate_high"]].to_numpy(float)
    ranks = periods[["percentile_low", "percentile", "percentile_high"]].to_numpy(float)
    # One short week's interval must not flatten the rest, so it may be cut off at the top.
    highs = rates[np.isfinite(rates[:, 2]), 2]
    top_rate = round_top(np.fmax.reduce([*rates[:, 1], np.median(highs) if len(highs) else 0], initial=1))

    marks: list[Mark] = []
    width, bottom = (WIDTH_PT - _PANEL_GAP_PT) / 2 - _GUTTER_PT, _TREND_TOP_PT + _TREND_PT
    panels = ("Episodes per 100 km", rates, top_rate), ("Percentile, from calm to aggressive", ranks, 100.0)
    for index, (title, values, top) in enumerate(panels):
        left = _GUTTER_PT + index * (width + _GUTTER_PT + _PANEL_GAP_PT)
        marks.append(Label(left - _GUTTER_PT, 9, title, colour=INK, size=8.5))
        if values is ranks:
            for tint, (low, high) in zip(STYLE_TINTS, pairwise(_STYLE_EDGES), strict=True):
                marks.append(
                    Box(left, bottom - _TREND_PT * high / 100, width, _TREND_PT * (high - low) / 100, tint)
                )
        marks += value_axis(left, width, bottom, _TREND_PT, top)
        x, y = left + width * across, bottom - _TREND_PT * np.minimum(values / top, 1)
        marks += _estimates(x, y) + _date_labels(x, names, bottom + 10, width / _MOST_DATE_LABELS)
        marks += _marked_days([left + width * share for share in marked if 0 <= share <= 1], bottom)
    return Chart(f"Episodes per 100 km and the percentile, by {periods.index.name}", bottom + 14, marks)


def writing_lines(count: int) -> Chart:
    """Ruled room for notes by hand."""
    lines = [
        Line([(0, y), (WIDTH_PT, y)], RULE, 0.8) for y in range(_RULED_PT, _RULED_PT * count + 1, _RULED_PT)
    ]
    return Chart("Room for notes", _RULED_PT * count + 1, lines)


def value_axis(left: float, width: float, bottom: float, height: float, top: float) -> list[Mark]:
    """Three grid lines with their values, from zero to `top`."""
    marks: list[Mark] = []
    for share in (0, 0.5, 1):
        y = bottom - height * share
        marks += [
            Line([(left, y), (left + width, y)], RULE),
            Label(left - 4, y + 2.5, f"{top * share:g}", "end", size=7),
        ]
    return marks


def round_top(value: float) -> float:
    """The next round number whose half is round too."""
    decade = 10 ** np.floor(np.log10(value))
    return float(next(step * decade for step in (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10) if step * decade >= value))


def _estimates(x: Floats, y: Floats) -> list[Mark]:
    """`y` has shape (n, 3): an interval's ends, with the estimate between them."""
    marks: list[Mark] = []
    for across, (low, middle, high) in zip(x.tolist(), y.tolist(), strict=True):
        if np.isfinite(middle):
            marks += [Line([(across, low), (across, high)], ACCENT, 0.8), Dot(across, middle, 2.2, ACCENT)]
    return marks


def _date_labels(x: Floats, names: Sequence[str], y: float, least_gap: float) -> list[Mark]:
    labels: list[Label] = []
    for across, name in zip(x.round(6).tolist(), names, strict=True):
        if not labels or round(across - labels[-1].x, 3) >= round(least_gap, 3):
            labels.append(Label(min(across, WIDTH_PT - 14), y, name, "middle", size=7))
    return list(labels)


def _marked_days(x: Sequence[float], bottom: float) -> list[Mark]:
    lines = [Line([(across, _TREND_TOP_PT - 3), (across, bottom)], MUTED, 0.8) for across in x]
    return [
        *lines,
        *(Label(min(each, WIDTH_PT - 16), _TREND_TOP_PT - 5, "coached", "middle", size=7) for each in x[-1:]),
    ]
