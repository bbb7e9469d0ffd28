"""The buttons that step a video by one frame."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from roadjury.gui.widgets.basics import button, named


def frame_buttons(step: Callable[[int], object]) -> tuple[QPushButton, QPushButton]:
    """Back and forward. Holding one down repeats it."""

    def make(text: str, name: str, frames: int) -> QPushButton:
        made = named(button(text, partial(step, frames)), name)
        made.setToolTip(name)
        made.setAutoRepeat(True)
        made.setAutoDefault(False)
        made.setStyleSheet("padding-left: 10px; padding-right: 10px")
        return made

    return make("‹", "One frame back", -1), make("›", "One frame forward", 1)
