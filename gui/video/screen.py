"""The picture of some footage at a moment of its trip, or the reason why there is none."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLoggingCategory, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from roadjury.engine.messages import Message
from roadjury.engine.text import clock, readable
from roadjury.engine.video.footage import Clip, Footage

if TYPE_CHECKING:
    from roadjury.gui.video.decoder import Decoder, Frame

_USUAL_FRAME_S = 1 / 30
_REPLAY_OVER_MS = 250
_RETRY_AWAY_S = 1.0
_BACKGROUND, _TEXT = "#14171c", "#c9ced6"


class Screen(QWidget):
    """It decodes only while it is visible, and holds no file open while it is hidden."""

    changed = Signal()
    """Another frame or text is on show."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Video")
        self.setMinimumSize(160, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.footage: Footage | None = None
        self.time_s = self._failed_s = 0.0
        self.frame: Frame | None = None
        self.text = ""
        self.problem: Message | None = None
        """Why the file of this moment cannot be shown."""
        self._clip: Clip | None = None
        self._image: QImage | None = None
        self._decoder: Decoder | None = None
        self._replay_over = QTimer(self, singleShot=True, interval=_REPLAY_OVER_MS)
        self._replay_over.timeout.connect(lambda: self.show_moment(self.time_s))

    def sizeHint(self) -> QSize:
        return QSize(320, 180)

    @property
    def frame_s(self) -> float:
        return self.frame.end_s - self.frame.start_s if self.frame else _USUAL_FRAME_S

    @property
    def image(self) -> QImage | None:
        """Converted only when it is painted, so that frames that come too fast cost nothing."""
        if self.frame and self._image is None:
            self._image = self.frame.picture.toImage()
        return self._image

    def set_footage(self, footage: Footage | None) -> None:
        self.footage = footage
        self._release()
        self.show_moment(self.time_s)

    def show_moment(self, time_s: float, pace: float = 0.0) -> None:
        """`time_s` is the trip's. A replay gives its `pace`, and the picture stops when its calls do."""
        self.time_s = time_s
        self._replay_over.start() if pace else self._replay_over.stop()
        if not self.isVisible():
            return
        if not (place := self.footage and self.footage.locate(time_s)):
            self._clip = None
            self._say(self._absence())
            return
        clip, within_s = place
        # A file that is damaged in one place may play in another.
        is_worth_retrying = self.problem and not pace and abs(time_s - self._failed_s) > _RETRY_AWAY_S
        if clip != self._clip or is_worth_retrying:
            self._clip = clip
            self._open(clip)
        if self._decoder and not self.problem:
            self._decoder.want(clip.path, within_s, pace)

    def stepped(self, frames: int) -> float:
        """The trip's time that many frames on."""
        time_s = self.time_s
        if self.frame and self.footage and (place := self.footage.locate(time_s)):
            middle_s = (self.frame.start_s + self.frame.end_s) / 2
            if place[0].path == self.frame.path and abs(middle_s - place[1]) < 0.6 * self.frame_s:
                time_s += middle_s - place[1]
        return time_s + frames * self.frame_s

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(_BACKGROUND))
            if image := self.image:
                box = QRect()
                box.setSize(image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
                box.moveCenter(self.rect().center())
                # The painter's own scaling skips pixels when it shrinks, which garbles a dashcam's stamp.
                size, smoothly = (
                    box.size() * self.devicePixelRatioF(),
                    Qt.TransformationMode.SmoothTransformation,
                )
                painter.drawImage(box, image.scaled(size, mode=smoothly))
            else:
                painter.setPen(QColor(_TEXT))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(12, 4, -12, -4), flags, self.text)

    def showEvent(self, event: QShowEvent) -> None:
        self.show_moment(self.time_s)

    def hideEvent(self, event: QHideEvent) -> None:
        self._replay_over.stop()
        self._release()

    def _release(self) -> None:
        self._clip = self.frame = self._image = self.problem = None
        if self._decoder:
            self._decoder.close()
        self.update()

    def _open(self, clip: Clip) -> None:
        self.problem, self.text = None, ""
        self.update()
        if not clip.is_present:
            self._say(problem=Message("video.missing", name=readable(clip.path.name)))
        elif not self._decoder:
            # Qt would list each optional library that is absent.
            QLoggingCategory.setFilterRules("qt.multimedia.*=false")
            try:
                from roadjury.gui.video.decoder import Decoder
            except ImportError as error:  # On Linux, QtMultimedia needs the system's libpulse.
                self._say(problem=Message("video.no_player", cause=error))
                return
            self._decoder = Decoder(self)
            self._decoder.delivered.connect(self._show_frame)
            self._decoder.failed.connect(self._show_failure)

    def _absence(self) -> str:
        if not self.footage:
            return "No video for this trip."
        starts_s = (clip.start_s + self.footage.offset_s for clip in self.footage.clips)
        next_s = next((start_s for start_s in starts_s if start_s > self.time_s), None)
        return "The video has ended." if next_s is None else f"No video until {clock(next_s)}."

    def _say(self, text: str = "", problem: Message | None = None) -> None:
        if self._decoder:
            self._decoder.rest()
        self.frame, self._image, self.problem, self.text = None, None, problem, str(problem or text)
        self._failed_s = self.time_s
        self.setAccessibleDescription(self.text)
        self.update()
        self.changed.emit()

    def _show_frame(self, frame: "Frame") -> None:
        self.frame, self._image = frame, None
        self.update()
        self.changed.emit()

    def _show_failure(self, path: Path, cause: Message) -> None:
        self._say(problem=Message("video.cannot_play", name=readable(path.name), cause=cause))
