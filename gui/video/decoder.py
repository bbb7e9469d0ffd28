"""Delivers the frame of a video file at the time last asked for, by seeking or by playing along."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtMultimedia import QMediaPlayer, QVideoFrame, QVideoSink

from roadjury.engine.messages import Message

_FASTEST_PACE = 4
"""A faster replay is followed by seeking, which skips frames."""
_IN_STEP_S, _LOST_S = 0.08, 1.5
"""Playing corrects a lag above the first by its rate, and one above the second by a seek."""
_SLACK_S = 0.002
_USUAL_FRAME_S = 1 / 30
_LONGEST_FRAME_S = 0.5
_WINDING_RATE = 200
_LONGEST_RUN_UP_S = 16
_PATIENCE_MS = 8000
_Status = QMediaPlayer.MediaStatus


@dataclass(frozen=True)
class Frame:
    path: Path
    start_s: float
    end_s: float
    picture: QVideoFrame


class Decoder(QObject):
    """There is no audio output, so nothing said in the car is ever played."""

    delivered = Signal(Frame)
    failed = Signal(Path, Message)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._player, self._sink = QMediaPlayer(self), QVideoSink(self)
        self._player.setVideoSink(self._sink)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._wanted: tuple[Path, float, float] | None = None
        self._path: Path | None = None
        self._is_loading = False
        self._frame: Frame | None = None
        self._sought_s: float | None = None
        """The time of the seek that is under way."""
        self._answered_s: float | None = None
        self._passed: Frame | None = None
        """The latest frame before the sought one. It stands in if the file ends early."""
        self._run_up_s = 0.0
        """A seek in a file without an index, such as TS, lands on a later key frame. It starts this early."""
        self._sink.videoFrameChanged.connect(self._receive)
        self._player.mediaStatusChanged.connect(self._on_status)
        self._player.errorOccurred.connect(lambda _, text: self._fail(Message("general.verbatim", text=text)))
        self._patience.timeout.connect(lambda: self._fail(Message("video.no_frames")))

    def want(self, path: Path, time_s: float, pace: float = 0.0) -> None:
        """`pace` is the speed at which the wanted time is moving on."""
        self._wanted = path, time_s, pace
        self._pursue()

    def rest(self) -> None:
        """Stops delivering, and keeps the file open."""
        self._wanted = self._frame = self._answered_s = None
        if self._sought_s is None and self._player.isPlaying():
            self._player.pause()

    def close(self) -> None:
        """Lets go of the file."""
        self._wanted = self._path = self._frame = self._sought_s = self._answered_s = self._passed = None
        self._is_loading = False
        self._patience.stop()
        self._player.setSource(QUrl())

    def _pursue(self) -> None:
        if not self._wanted:
            return
        path, time_s, pace = self._wanted
        if path != self._path:
            self._run_up_s = 0.0
            self._load(path, time_s)
        elif self._sought_s is not None:
            return
        elif self._frame and 0 < pace <= _FASTEST_PACE and abs(time_s - self._frame.start_s) < _LOST_S * pace:
            self._play_along(time_s - self._frame.start_s, pace)
        elif self._player.isPlaying() or not self._shows(time_s):
            self._seek(time_s)

    def _load(self, path: Path, time_s: float) -> None:
        wanted = self._wanted
        self.close()
        self._wanted, self._path, self._is_loading, self._sought_s = wanted, path, True, time_s
        self._patience.start()
        self._player.setSource(QUrl.fromLocalFile(path))

    def _shows(self, time_s: float) -> bool:
        frame = self._frame
        return frame is not None and (
            frame.start_s <= time_s + _SLACK_S < frame.end_s or time_s == self._answered_s
        )

    def _play_along(self, lag_s: float, pace: float) -> None:
        assert self._frame
        lag_s -= (self._frame.end_s - self._frame.start_s) / 2
        rate = pace * (1 if abs(lag_s) < _IN_STEP_S * pace else 1.5 if lag_s > 0 else 0.6)
        if rate != self._player.playbackRate():
            self._player.setPlaybackRate(rate)
        if not self._player.isPlaying() and self._player.mediaStatus() != _Status.EndOfMedia:
            self._player.play()

    def _seek(self, time_s: float) -> None:
        if self._path and self._run_up_s and self._run_up_s >= time_s:
            self._load(self._path, time_s)  # No seek reaches the first frames of such a file.
            return
        self._sought_s, self._passed = time_s, None
        self._patience.start()
        self._player.pause()
        position_ms = round(1000 * (time_s + _SLACK_S - self._run_up_s))
        # Qt ignores a seek to where it already is, and would deliver nothing.
        self._player.setPosition(position_ms + (position_ms == self._player.position()))

    def _seek_earlier(self, sought_s: float) -> bool:
        """Tries again with a longer run-up, if there is room for one."""
        if self._run_up_s and self._run_up_s >= min(sought_s, _LONGEST_RUN_UP_S):
            return False
        self._run_up_s = max(2 * self._run_up_s, 1.0)
        self._seek(sought_s)
        return True

    def _receive(self, picture: QVideoFrame) -> None:
        if not picture.isValid() or not self._path or self._is_loading:
            return
        start_s, end_s = picture.startTime() / 1e6, picture.endTime() / 1e6
        frame = Frame(
            self._path, start_s, end_s if end_s > start_s else start_s + _USUAL_FRAME_S, QVideoFrame(picture)
        )
        if (sought_s := self._sought_s) is None:
            if self._player.isPlaying():
                self._deliver(frame)
        elif frame.end_s <= sought_s - self._run_up_s:
            return  # It was on its way before the seek.
        elif frame.end_s <= sought_s + _SLACK_S / 2:
            self._passed = frame
            if not self._player.isPlaying():
                self._player.setPlaybackRate(_WINDING_RATE)
                self._player.play()
        elif (
            frame.start_s <= sought_s + 2 * _SLACK_S
            or self._has_come_near(sought_s)
            or not self._seek_earlier(sought_s)
        ):
            self._arrive(frame)

    def _has_come_near(self, sought_s: float) -> bool:
        """Whether the frames just before the sought time have gone by, so that the file has none at it."""
        return self._passed is not None and sought_s - self._passed.end_s < _LONGEST_FRAME_S

    def _arrive(self, frame: Frame) -> None:
        self._answered_s, self._sought_s, self._passed = self._sought_s, None, None
        self._patience.stop()
        if self._player.isPlaying():
            self._player.pause()
            self._player.setPosition(round(1000 * frame.start_s))
        self._deliver(frame)
        self._pursue()

    def _deliver(self, frame: Frame) -> None:
        if self._wanted:
            self._frame = frame
            self.delivered.emit(frame)

    def _on_status(self, status: _Status) -> None:
        if status == _Status.LoadedMedia and self._is_loading:
            self._is_loading = False
            if self._wanted and not self._run_up_s:
                self._sought_s = self._wanted[1]
            # A position given before the first pause spares decoding the file's first frame.
            if self._sought_s and not self._run_up_s:
                self._player.setPosition(round(1000 * (self._sought_s + _SLACK_S)))
            self._player.pause()
        elif status == _Status.EndOfMedia and self._sought_s is not None:
            if self._passed and self._has_come_near(self._sought_s):
                self._arrive(self._passed)
            elif not self._seek_earlier(self._sought_s):
                self._fail(Message("video.no_frames"))

    def _fail(self, cause: Message) -> None:
        if path := self._path:
            self.close()
            self.failed.emit(path, cause)
