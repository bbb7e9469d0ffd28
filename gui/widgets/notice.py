"""A message shown in place, where a dialog would interrupt."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from roadjury.engine.errors import InputError
from roadjury.gui.widgets.basics import button, label, row
from roadjury.gui.widgets.dialogs import tell

_MOST_LINES = 3


class Notice(QFrame):
    """Hidden until it has something to say. Kinds: info, warning, error."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._on_action: Callable[[], object] = self.clear
        self._label = label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._more = button("Show all", lambda: tell(self, "Details", self.text), "quiet")
        self.action = button("", lambda: self._on_action())
        self.dismiss = button("Dismiss", self.clear, "quiet")
        self.setLayout(layout := row((self._label, 1), self._more, self.action, self.dismiss))
        layout.setContentsMargins(12, 5, 6, 5)
        self.hide()

    def say(
        self, text: str, kind: str = "info", action: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        self.text = text
        lines = text.splitlines()
        self._label.setText("\n".join(lines[:_MOST_LINES]))
        self._more.setVisible(len(lines) > _MOST_LINES)
        self.action.setVisible(action is not None)
        if action:
            self.action.setText(action[0])
            self._on_action = action[1]
        self.setProperty("role", kind)
        self.style().polish(self)
        self.show()

    def error(self, error: Exception | str) -> None:
        self.say(error.without_advice if isinstance(error, InputError) else str(error), "error")

    def clear(self) -> None:
        self.text = ""
        self.hide()


def cause_of(problem: object) -> str:
    """Why a file was refused, as a sentence without its path or the advice for scripts."""
    cause = str(problem.cause if isinstance(problem, InputError) else problem)
    return f"{cause[:1].upper()}{cause[1:].rstrip('.')}."
