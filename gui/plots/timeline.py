"""Lanes on one time axis, with a cursor.

All lanes share one pyqtgraph view, which costs a fraction of one linked plot for each.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from roadjury.engine.text import clock, clock_ticks
from roadjury.gui.plots.base import small_font
from roadjury.gui.plots.lanes import Lane, Span
from roadjury.gui.widgets.theme import colours

_GUTTER_PX, _TITLE_PX, _STRIP_PX, _AXIS_PX = 34, 19, 16, 18
_TEXT_GAP_PX = 12


class _TimeView(pg.ViewBox):
    """Dragging with Shift selects a range; plain dragging pans."""

    def mouseDragEvent(self, ev: Any, axis: int | None = None) -> None:
        if ev.isStart():
            selecting = ev.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.setMouseMode(self.RectMode if selecting else self.PanMode)
        super().mouseDragEvent(ev, axis)

    def showAxRect(self, ax: QRectF, **kwargs: Any) -> None:
        self.setXRange(ax.left(), ax.right(), padding=0)


class Timeline(pg.GraphicsView):
    """The wheel zooms, a click or the arrow keys move the cursor, and a double click or Home shows all."""

    time_picked = Signal(float)
    hovered = Signal(object)
    """With the time under the mouse, or None when it leaves."""
    span_changed = Signal(float, float)

    def __init__(self, name: str, *, compact: bool = False) -> None:
        """`compact` leaves out titles and scales, for an overview."""
        self._compact = compact
        self.lanes: Sequence[Lane] = ()
        self.cursor_s, self.start_s, self.duration_s, self.key_step_s = 0.0, 0.0, 1.0, 5.0
        self._hover_s: float | None = None
        self._highlight_s: Span | None = None
        self.view = _TimeView(enableMenu=False)
        super().__init__(background=colours().surface)
        self.setAccessibleName(name)
        # An overview's lanes stay put while its region moves, so only they are worth keeping as a picture.
        self.setCacheMode(self.CacheModeFlag.CacheBackground if compact else self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        frame = pg.GraphicsLayout()
        frame.setContentsMargins(_GUTTER_PX, 0, 10, 0 if compact else _AXIS_PX)
        frame.addItem(self.view)
        self.setCentralItem(frame)
        self.view.setMouseEnabled(not compact, False)
        self.view.disableAutoRange()
        self.view.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self.view.sigXRangeChanged.connect(self._on_range)
        self.hovered.connect(self.set_hover)
        self.scene().sigMouseClicked.connect(self._on_click)

    @property
    def span_s(self) -> Span:
        start, end = self.view.viewRange()[0]
        return float(start), float(end)

    @property
    def shows_all(self) -> bool:
        return self.span_s[1] - self.span_s[0] >= (self.duration_s - self.start_s) * (1 - 1e-9)

    def set_lanes(self, lanes: Sequence[Lane], duration_s: float, start_s: float = 0.0) -> None:
        """The axis ends at `duration_s`. A view of everything stays one; any other keeps its span."""
        showed_all = self.shows_all
        self.lanes, self.start_s, self.duration_s = lanes, start_s, max(duration_s, start_s + 1)
        self.view.setLimits(xMin=start_s, xMax=self.duration_s, minXRange=min(2.0, self.duration_s - start_s))
        if showed_all:
            self.show_all()
        self._redraw()

    def set_span(self, start_s: float, end_s: float) -> None:
        self.view.setXRange(start_s, end_s, padding=0)

    def show_all(self) -> None:
        self.set_span(self.start_s, self.duration_s)

    def pick(self, time_s: float) -> None:
        """Asks for the cursor at a time, or at the nearer end."""
        self.time_picked.emit(min(max(time_s, self.start_s), self.duration_s))

    def set_cursor(self, time_s: float) -> None:
        self.cursor_s = time_s
        self._redraw()

    def set_highlight(self, span_s: Span | None) -> None:
        """Tints a stretch behind the curves, such as the chosen episode."""
        self._highlight_s = span_s
        self._redraw()

    def set_hover(self, time_s: float | None) -> None:
        """The read-outs follow it, and return to the cursor on None."""
        self._hover_s = time_s
        self._redraw()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        super().drawBackground(painter, rect)
        area = QRectF(self.view.sceneBoundingRect().toRect())
        if not self.lanes or area.width() < 10:
            return
        painter.save()
        painter.setFont(small_font())
        boxes, span_s = self._boxes(area), self.span_s
        for lane, box in zip(self.lanes, boxes, strict=True):
            if not self._compact:
                self._paint_frame(painter, lane, box)
            painter.save()
            painter.setClipRect(box.adjusted(0, -1, 0, 1), Qt.ClipOperation.IntersectClip)
            lane.paint(painter, box, span_s)
            painter.restore()
        for time_s, colour in ((self._hover_s, colours().faint), (self.cursor_s, colours().text)):
            if time_s is not None and span_s[0] <= time_s <= span_s[1]:
                x = round(self._x_of(time_s, area))
                painter.setPen(QColor(colour))
                painter.drawLines([QLineF(x, box.top(), x, box.bottom()) for box in boxes])
        if not self._compact:
            self._paint_clock(painter, area)
        painter.restore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not self._compact:
            self.hovered.emit(self.view.mapSceneToView(event.position()).x())

    def leaveEvent(self, event: Any) -> None:
        super().leaveEvent(event)
        self.hovered.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if direction := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(key):
            self.pick(self.cursor_s + direction * self.key_step_s)
        elif factor := {Qt.Key.Key_Plus: 0.5, Qt.Key.Key_Equal: 0.5, Qt.Key.Key_Minus: 2.0}.get(key):
            self.view.scaleBy(x=factor, center=QPointF(self.cursor_s, 0))
        elif key == Qt.Key.Key_Home:
            self.show_all()
        else:
            event.ignore()

    def _redraw(self) -> None:
        # Through the scene, which merges this with the view's own request; a direct one paints twice.
        self.scene().update()
        if self._compact:
            self.resetCachedContent()

    def _on_range(self) -> None:
        self._redraw()
        self.span_changed.emit(*self.span_s)

    def _on_click(self, event: Any) -> None:
        if event.double():
            self.show_all()
        else:
            self.pick(self.view.mapSceneToView(event.scenePos()).x())

    def _boxes(self, area: QRectF) -> list[QRectF]:
        title_px, strip_px = (1, 10) if self._compact else (_TITLE_PX, _STRIP_PX)
        spare = area.height() - 2 - sum(title_px + (0 if lane.weight else strip_px) for lane in self.lanes)
        per_weight = max(spare, 1) / (sum(lane.weight for lane in self.lanes) or 1)
        boxes, top = [], area.top()
        for lane in self.lanes:
            height = max(int(lane.weight * per_weight), 1) if lane.weight else strip_px
            boxes.append(QRectF(area.left(), top + title_px, area.width(), height))
            top += title_px + height
        return boxes

    def _paint_frame(self, painter: QPainter, lane: Lane, box: QRectF) -> None:
        c, metrics = colours(), painter.fontMetrics()
        painter.fillRect(box, QColor(c.lane))
        if self._highlight_s and lane.weight:
            left, right = (self._x_of(time_s, box) for time_s in self._highlight_s)
            tinted = QRectF(left, box.top(), max(right - left, 2), box.height())
            painter.fillRect(tinted.intersected(box), QColor(c.error_tint))
        for tick, y in zip(lane.ticks, lane.y_of(np.array(lane.ticks), box).round(), strict=True):
            painter.setPen(QColor(c.border))
            painter.drawLine(QLineF(box.left(), y, box.right(), y))
            painter.setPen(QColor(c.muted))
            text = _tick_text(tick)
            painter.drawText(QPointF(box.left() - 4 - metrics.horizontalAdvance(text), y + 4), text)
        x, time_s = box.left(), self.cursor_s if self._hover_s is None else self._hover_s
        for text, colour in [(lane.title, c.muted), *lane.readouts(time_s)]:
            painter.setPen(QColor(colour))
            painter.drawText(QPointF(x, box.top() - 4), text)
            x += metrics.horizontalAdvance(text) + _TEXT_GAP_PX
        if lane.note and (note_x := box.right() - metrics.horizontalAdvance(lane.note)) > x:
            painter.setPen(QColor(c.muted))
            painter.drawText(QPointF(note_x, box.top() - 4), lane.note)

    def _paint_clock(self, painter: QPainter, area: QRectF) -> None:
        painter.setPen(QColor(colours().muted))
        for time_s in clock_ticks(*self.span_s, most_steps=area.width() / 80):
            x, text = round(self._x_of(time_s, area)), clock(time_s)
            width = painter.fontMetrics().horizontalAdvance(text)
            painter.drawLine(QLineF(x, area.bottom(), x, area.bottom() + 3))
            painter.drawText(QPointF(min(x - width / 2, self.width() - width), area.bottom() + 15), text)

    def _x_of(self, time_s: float, area: QRectF) -> float:
        start_s, end_s = self.span_s
        return area.left() + area.width() * (time_s - start_s) / (end_s - start_s)


def _tick_text(value: float) -> str:
    """At most five characters for all but extreme values, which is what the gutter holds."""
    for unit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= unit:
            return f"{value / unit:.3g}{suffix}"
    return f"{value:z.3g}" if abs(value) >= 1 else f"{round(value, 2):zg}"
