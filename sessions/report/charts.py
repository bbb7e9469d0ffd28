"""The report's charts, as boxes, lines and labels."""

from collections.abc import Sequence
from unicodedata import east_asian_width

import numpy as np

from roadjury.engine.arrays import Bools, Floats, runs
from roadjury.engine.fuzzy.rules import GRID_SHAPE, INPUT_LABELS, TERM_LABELS, RuleBase
from roadjury.engine.fuzzy.styles import MODERATE, NO_STYLE, STYLE_NAMES
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import clock, clock_ticks
from roadjury.resources.colours import STYLE_COLOURS
from roadjury.sessions.report.blocks import (
    ACCENT,
    INK,
    MUTED,
    RULE,
    TINT,
    WIDTH_PT,
    Box,
    Chart,
    Label,
    Line,
    Mark,
    shortened,
    shown,
)

_ROW_PT, _NAME_PT, _FIGURE_PT = 17, 130, 78
_BAR_PT = WIDTH_PT - _NAME_PT - _FIGURE_PT
_AXIS_PT = 40
_PLOT_PT = WIDTH_PT - _AXIS_PT


def style_key(x: float, y: float) -> list[Mark]:
    marks: list[Mark] = []
    for style, name in enumerate(STYLE_NAMES):
        left = x + (0, 38, 94)[style]
        marks += [Box(left, y - 6, 7, 7, STYLE_COLOURS[style]), Label(left + 10, y, name)]
    return marks


def share_bars(description: str, rows: Sequence[tuple[str, Sequence[float]]]) -> Chart:
    """A stacked bar for each (name, shares of the three styles)."""
    marks = style_key(_NAME_PT, 8)
    for index, (name, shares) in enumerate(rows, start=1):
        top, left = index * _ROW_PT, float(_NAME_PT)
        marks += _row_labels(top, name, f"{shares[-1]:.1%} aggressive")
        for style, share in enumerate(shares):
            width = share * _BAR_PT
            marks.append(Box(left, top, width, 12, STYLE_COLOURS[style]))
            if width > 22:
                marks.append(Label(left + width / 2, top + 8.7, f"{share:.0%}", "middle", _ink_on(style), 7))
            left += width
    return Chart(description, (len(rows) + 1) * _ROW_PT, marks)


def count_bars(description: str, counts: Sequence[tuple[str, int]]) -> Chart:
    marks: list[Mark] = []
    total, most = sum(count for _, count in counts), max(count for _, count in counts)
    for index, (name, count) in enumerate(counts):
        marks += _row_labels(index * _ROW_PT, name, f"{count:,} ({count / total:.0%})")
        marks.append(Box(_NAME_PT, index * _ROW_PT, _BAR_PT * count / most, 12, STYLE_COLOURS[-1]))
    return Chart(description, len(counts) * _ROW_PT, marks)


def trip_chart(title: str, verdicts: Verdicts) -> Chart:
    """Speed over a ribbon of styles. A long trip is thinned to a column per point; no episode is lost."""
    windows = verdicts.windows
    duration_s, top, height, ribbon_bottom = float(windows.end_s[-1]), 20, 52, 90
    edges_s = np.linspace(0, duration_s, _PLOT_PT + 1)
    first = np.searchsorted(windows.end_s, edges_s[:-1], side="right")
    last = np.searchsorted(windows.start_s, edges_s[1:], side="left")

    def per_column(values: Floats | Bools) -> Floats:
        """The sum over the windows that touch each column."""
        sums = np.concatenate([[0], np.cumsum(values)])
        return sums[last] - sums[first]

    speeds = (windows.features[:, 0], verdicts.reference_kmh)
    top_kmh = 20 * np.ceil(np.fmax.reduce(speeds, axis=None, initial=1) / 20)
    marks: list[Mark] = [Label(0, 9, shortened(title, 110), colour=INK, size=8.5)]
    marks.append(Box(_AXIS_PT, top, _PLOT_PT, height, TINT))
    for share, unit in ((0, ""), (0.5, ""), (1, " km/h")):
        y = top + height * (1 - share)
        marks.append(Line([(_AXIS_PT, y), (WIDTH_PT, y)], RULE))
        marks.append(Label(_AXIS_PT - 4, y + 2.5, f"{top_kmh * share:.0f}{unit}", "end", size=7))
    for speed, colour, width in ((speeds[1], MUTED, 0.4), (speeds[0], ACCENT, 0.9)):
        with np.errstate(invalid="ignore"):
            mean_kmh = per_column(np.nan_to_num(speed)) / per_column(np.isfinite(speed))
        marks += _curve(top + height * (1 - mean_kmh / top_kmh), colour, width)
    marks.append(Label(_AXIS_PT - 4, ribbon_bottom - 2, "style", "end", size=7))
    for style in reversed(range(len(STYLE_NAMES))):
        tall = 5 + 4.5 * style
        for start, stop in zip(*runs(per_column(verdicts.style == style) > 0), strict=True):
            marks.append(
                Box(_AXIS_PT + start, ribbon_bottom - tall, stop - start, tall, STYLE_COLOURS[style])
            )
    for time_s in clock_ticks(0, duration_s, most_steps=9):
        x = _AXIS_PT + time_s / duration_s * _PLOT_PT
        marks.append(
            Label(x, ribbon_bottom + 10, clock(time_s), "end" if x > WIDTH_PT - 14 else "middle", size=7)
        )
    return Chart(f"Speed and style over time. {title}", ribbon_bottom + 16, marks)


def rule_chart(rule_base: RuleBase) -> Chart:
    """All 135 values: a row for each speed and acceleration, a column for each braking and swerving."""
    rows, columns = GRID_SHAPE[0] * GRID_SHAPE[1], GRID_SHAPE[2] * GRID_SHAPE[3]
    left, top, width, height = 140, 26, (WIDTH_PT - 140) / columns, 12.5
    marks: list[Mark] = [Label(left - 6, top - 4, f"{INPUT_LABELS[3]}:", "end")]
    for rule, (value, style) in enumerate(zip(rule_base.values, rule_base.styles, strict=True)):
        speed, acceleration, braking, swerving = np.unravel_index(rule, GRID_SHAPE)
        x, y = left + rule % columns * width, top + rule // columns * height
        colour = RULE if style == NO_STYLE else STYLE_COLOURS[style]
        marks.append(
            Box(
                x,
                y,
                width - (2.5 if swerving == 2 else 0.6),
                height - (2 if acceleration == 2 else 0.6),
                colour,
            )
        )
        marks.append(Label(x + width / 2, y + 8.2, shown(value, ".3f"), "middle", _ink_on(style), 7))
        if rule < columns:
            marks.append(Label(x + width / 2, top - 4, TERM_LABELS[3][swerving], "middle"))
            if swerving == 1:
                text = f"{TERM_LABELS[2][braking]} {INPUT_LABELS[2]}"
                marks.append(Label(x + width / 2, top - 16, text, "middle", INK))
        if rule % columns == 0:
            marks.append(Label(left - 6, y + 8.2, f"{TERM_LABELS[1][acceleration]} {INPUT_LABELS[1]}", "end"))
            if acceleration == 0:
                marks.append(Label(0, y + 8.2, TERM_LABELS[0][speed], colour=INK))
    bottom = top + rows * height + 11
    return Chart("The value and style of each rule", bottom + 4, [*marks, *style_key(left, bottom)])


def _row_labels(top: float, name: str, figure: str) -> list[Mark]:
    most = 14 if "W" in map(east_asian_width, name) else 26
    return [
        Label(0, top + 9, shortened(name, most), colour=INK, size=8, room=_NAME_PT - 4),
        Label(WIDTH_PT, top + 9, figure, "end"),
    ]


def _curve(y: Floats, colour: str, width: float) -> list[Mark]:
    x = _AXIS_PT + np.arange(len(y)) + 0.5
    return [
        Line(list(zip(x[start:stop].tolist(), y[start:stop].tolist(), strict=True)), colour, width)
        for start, stop in zip(*runs(np.isfinite(y)), strict=True)
    ]


def _ink_on(style: int) -> str:
    return INK if style in (MODERATE, NO_STYLE) else "#ffffff"
