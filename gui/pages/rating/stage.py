"""The picture on a card or a clip: the car on its road, and beside it the speed trace, on one clock."""

from PySide6.QtCore import QElapsedTimer, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from roadjury.engine.cards.scene import Scene
from roadjury.engine.cards.trace import Caption, Ink, Stroke, Trace
from roadjury.gui.pages.panel.paint import CENTRE, LEFT, RIGHT, Canvas
from roadjury.gui.pages.rating.road import RoadView
from roadjury.gui.widgets.basics import row
from roadjury.gui.widgets.theme import colours

_FRAME_MS = 30
_PAUSE_S = 0.8
"""The last moment is held this long, so that the restart is not taken for part of the drive."""
_CAPTION_BOX = 400
_ANCHORS = {"start": (0, LEFT), "middle": (0.5, CENTRE), "end": (1, RIGHT)}


class Stage(QWidget):
    moment_shown = Signal(object)
    """A time in seconds, or None for the whole drive at once."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(90)
        self.setMaximumHeight(460)
        self.road, self.trace = RoadView(), TraceView()
        self.picture = QStackedWidget()
        """It shows `road`, unless its owner puts a video there."""
        self.picture.addWidget(self.road)
        self.setLayout(row((self.picture, 4), (self.trace, 3), spacing=14))
        self.scene: Scene | None = None
        self._is_moving = True
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._advance)

    def play(self, scene: Scene) -> None:
        """Starts the scene from its beginning."""
        self.scene = scene
        self.setAccessibleName(scene.language.tr("Animation and speed chart of this driving"))
        self.road.set_scene(scene)
        self.trace.set_scene(scene)
        self._clock.start()
        self._advance()

    def set_moving(self, is_moving: bool) -> None:
        """A stage that does not move shows the whole drive at once."""
        self._is_moving = is_moving
        if is_moving and self.isVisible():
            self._timer.start()
        else:
            self._timer.stop()
        self._advance()

    def show_moment(self, time_s: float | None) -> None:
        for view in (self.road, self.trace):
            view.time_s = time_s
            view.update()
        self.moment_shown.emit(time_s)

    def showEvent(self, event: QShowEvent) -> None:
        self.set_moving(self._is_moving)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _advance(self) -> None:
        if not (self.scene and self._is_moving):
            self.show_moment(None)
            return
        duration_s = self.scene.drive.duration_s
        self.show_moment(min(self._clock.elapsed() / 1000 % (duration_s + _PAUSE_S), duration_s))


class TraceView(QWidget):
    """It has a cursor at `time_s`, unless that is None."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.time_s: float | None = None
        self._scene: Scene | None = None

    def set_scene(self, scene: Scene) -> None:
        self._scene = scene

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (scene := self._scene):
            return
        trace, c = Trace(scene, self.width(), self.height()), colours()
        inks = {
            Ink.GRID: c.border,
            Ink.AXIS: c.muted,
            Ink.STEADY: c.muted,
            Ink.SPEEDING_UP: c.accent,
            Ink.BRAKING: c.series[1],
            Ink.TEXT: c.text,
        }
        with Canvas(self) as canvas:
            if scene.drive.is_logged:
                start, end = (float(trace.x_of(time_s)) for time_s in scene.judged_s)
                canvas.block(
                    QRectF(start, trace.top, min(end, trace.right) - start, trace.bottom - trace.top),
                    c.selection,
                    0,
                )
            for mark in trace.marks():
                _paint_mark(canvas, mark, inks[mark.ink])
            if self.time_s is not None:
                x = float(trace.x_of(self.time_s))
                y = float(trace.y_of(scene.unit.of(scene.drive.speed_at(self.time_s))))
                _paint_mark(canvas, Stroke([(x, trace.top), (x, trace.bottom)], Ink.AXIS), c.faint)
                canvas.block(QRectF(x - 4.5, y - 4.5, 9, 9), c.text, 4.5)


def _paint_mark(canvas: Canvas, mark: Stroke | Caption, colour: str) -> None:
    if isinstance(mark, Caption):
        share, align = _ANCHORS[mark.anchor]
        box = QRectF(mark.x - share * _CAPTION_BOX, mark.y - 9, _CAPTION_BOX, 18)
        canvas.text(box, mark.text, colour, 13 if mark.ink == Ink.TEXT else 11, align)
        return
    style = Qt.PenStyle.DashLine if mark.is_dashed else Qt.PenStyle.SolidLine
    canvas.setPen(QPen(QColor(colour), mark.width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
    canvas.drawPolyline([QPointF(*point) for point in mark.points])
