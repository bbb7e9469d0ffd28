"""One figure week by week, with its interval and the coaching dates."""

from collections.abc import Sequence
from datetime import date, timedelta
from math import ceil

import numpy as np
import pandas as pd
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from roadjury.gui.pages.fleet.columns import colour_of
from roadjury.gui.plots.axes import Axes, Scale
from roadjury.gui.plots.base import small_font
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.report.wording import day_text, distance_text

_WEEK_DAYS = 7
_LABEL_PX = 56
_HEADROOM = 1.6
"""The scale's top in multiples of the highest rate, so that one wide interval cannot flatten the rest."""
_PERCENTILES = Scale(0, 100, "Percentile", [(each, str(each)) for each in (0, 25, 50, 75, 100)])


class Trend(QWidget):
    """`fields` names the low end, the value and the high end in the table of weeks."""

    def __init__(self, title: str, fields: tuple[str, str, str], *, is_rank: bool = False) -> None:
        super().__init__(accessibleName=f"{title}, by week")
        self.setMinimumHeight(110)
        self.setMouseTracking(True)
        self._title, self._fields, self._is_rank = title, list(fields), is_rank
        self.weeks = pd.DataFrame(columns=[*fields, "style"])
        self._coached: Sequence[date] = ()

    def show_weeks(self, weeks: pd.DataFrame, coached: Sequence[date]) -> None:
        self.weeks, self._coached = weeks, coached
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.weeks.empty:
            return
        axes, c = self._axes(), colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            axes.paint(painter)
            painter.setClipRect(axes.area.adjusted(0, -6, 0, 6))
            self._paint_coaching(painter, axes)
            radius = np.clip(axes.area.width() / self._span()[1] * _WEEK_DAYS / 4, 2, 4.5)
            values = self.weeks[self._fields].to_numpy()
            for middle, (low, value, high), style in zip(
                self._middles(), values, self.weeks["style"], strict=True
            ):
                if value == value:
                    painter.setPen(QPen(QColor(c.control), min(radius, 3), c=Qt.PenCapStyle.RoundCap))
                    painter.drawLine(axes.point(middle, low), axes.point(middle, high))
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(colour_of(style) if self._is_rank else QColor(c.accent))
                    painter.drawEllipse(axes.point(middle, value), radius, radius)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.weeks.empty:
            week = self.weeks.iloc[
                np.abs(self._middles() - self._axes().value_at(event.position().x())).argmin()
            ]
            low, value, high = week[self._fields]
            found = f"{value:.1f} ({low:.1f} to {high:.1f})" if value == value else "not enough driving"
            self.setToolTip(f"Week of {day_text(week.name)}: {found}, in {distance_text(week.distance_km)}")

    def _paint_coaching(self, painter: QPainter, axes: Axes) -> None:
        painter.setFont(small_font())
        for day in self._coached:
            x = axes.point((day - self._span()[0]).days + 0.5, 0).x()
            painter.setPen(QPen(QColor(colours().muted), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, axes.area.top(), x, axes.area.bottom()))
            if not self._is_rank:
                painter.drawText(QPointF(x + 4, axes.area.top() + 9), "coached")

    def _span(self) -> tuple[date, int]:
        """The first Monday, and the days from it to the end of the last week."""
        first, last = self.weeks.index[0].date(), self.weeks.index[-1].date()
        return first, (last - first).days + _WEEK_DAYS

    def _middles(self) -> np.ndarray:
        return (self.weeks.index - self.weeks.index[0]).days.to_numpy() + _WEEK_DAYS / 2

    def _axes(self) -> Axes:
        first, days = self._span()
        step = _WEEK_DAYS * ceil(days / _WEEK_DAYS * _LABEL_PX / max(self.width() - _LABEL_PX, 1))
        mondays = {offset: first + timedelta(offset) for offset in range(0, days, step)}
        across = Scale(
            0, days, marks=[(at + _WEEK_DAYS / 2, f"{day.day} {day:%b}") for at, day in mondays.items()]
        )
        _, value, high = self.weeks[self._fields].max().fillna(0)
        top = max(min(high * 1.05, _HEADROOM * value) if value else high * 1.05, 1)
        return Axes(
            QRectF(self.rect()), across, _PERCENTILES if self._is_rank else Scale(0, top, self._title)
        )
