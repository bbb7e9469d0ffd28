"""What the panel's dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QPlainTextEdit, QSpinBox, QWidget

from roadjury.engine.errors import InputError
from roadjury.gui.widgets.basics import STRETCH, button, column, named, row
from roadjury.gui.widgets.notice import Notice


class FormDialog(QDialog):
    """A dialog that stays open, with its text, when what was entered is refused."""

    def __init__(self, parent: QWidget, title: str, verb: str, apply: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._apply = apply
        self.notice = Notice()
        self.apply_button = button(verb, self._try, "primary")
        self.apply_button.setDefault(True)

    def set_form(self, form: QLayout, width: int) -> None:
        buttons = row(STRETCH, button("Cancel", self.reject), self.apply_button)
        self.setLayout(layout := column((form, 1), self.notice, buttons, spacing=12))
        layout.setContentsMargins(16, 16, 16, 16)
        self.setMinimumWidth(width)

    def _try(self) -> None:
        try:
            self._apply()
        except InputError as error:
            self.notice.error(error)
        else:
            self.accept()


def text_box(name: str, text: str, hint: str, height: int) -> QPlainTextEdit:
    box = named(QPlainTextEdit(text, placeholderText=hint, tabChangesFocus=True), name)
    box.setFixedHeight(height)
    return box


def number_box(name: str, value: int, least: int, most: int, suffix: str = "") -> QSpinBox:
    return named(QSpinBox(minimum=least, maximum=most, value=value, suffix=suffix), name)
