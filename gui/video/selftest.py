"""The self-test's check that this installation can read and show video."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QImage

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.simulate.drives import simulate_drive
from roadjury.engine.video.simulated import HEIGHT, RATE_HZ, WIDTH, SimulatedCamera
from roadjury.gui.qt_guards import dispose
from roadjury.gui.video.screen import Screen
from roadjury.sessions.video.attaching import read_attachment

_START_S, _FRAMES, _SOUGHT = 30, 20, 12
_PATIENCE_MS = 20_000


def check_video() -> None:
    """Films two simulated seconds and seeks in them. Raises InputError unless the right frame comes.

    It needs a QApplication.
    """
    camera = SimulatedCamera(simulate_drive(0, 60).truth)
    with tempfile.TemporaryDirectory(prefix="roadjury-") as folder:
        (path := Path(folder, "simulated.avi")).write_bytes(
            camera.film(_START_S, _START_S + _FRAMES / RATE_HZ)
        )
        footage = replace(read_attachment([path], None, 60).footage, offset_s=_START_S)
        screen, waiting = Screen(), QEventLoop()
        screen.show_moment(_START_S + (_SOUGHT + 0.5) / RATE_HZ)
        screen.set_footage(footage)
        screen.changed.connect(waiting.quit)
        screen.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)  # The self-test opens one window only.
        screen.show()
        if not screen.problem:
            QTimer.singleShot(_PATIENCE_MS, waiting, waiting.quit)
            waiting.exec()
        image, problem = screen.image, screen.problem
        screen.close()
        dispose(screen)
    if image is None:
        raise InputError(problem or Message("video.no_frames"))
    shown = image.convertToFormat(QImage.Format.Format_RGB888)
    pixels = np.frombuffer(shown.constBits(), np.uint8).reshape(HEIGHT, WIDTH, 3).astype(float)
    errors = [
        np.square(pixels - camera.picture(_START_S + frame / RATE_HZ)).mean() for frame in range(_FRAMES)
    ]
    if np.argmin(errors) != _SOUGHT:
        raise InputError(Message("video.wrong_frame", shown=np.argmin(errors), sought=_SOUGHT))
