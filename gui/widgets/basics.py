"""Labels, buttons, cards and layouts in the program's look."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | int | tuple[QWidget | QLayout, int] | None
"""A widget or layout, alone or with its stretch factor; a space in pixels; or `STRETCH`."""
Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text. Roles: hero, title, figure, heading, muted, caption."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def named(widget: Widget, name: str) -> Widget:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def tip(text: str) -> str:
    """Plain text for a tooltip, which Qt would otherwise read as HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def button(text: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    """Roles: primary, quiet."""
    widget = QPushButton(text)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: on_click())
    return widget


def menu_button(text: str, actions: Mapping[str, Callable[[], object]]) -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("role", "menu")
    menu = QMenu(widget)
    for title, action in actions.items():
        menu.addAction(title).triggered.connect(lambda _=False, action=action: action())
    widget.setMenu(menu)
    return widget


class Choice(QComboBox):
    """A drop-down of (text, value) pairs. `on_choose` hears only the user's own choices."""

    def __init__(
        self,
        name: str,
        options: Iterable[tuple[str, Any]] = (),
        on_choose: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores the style sheet's padding.
        self.set_options(options)
        if on_choose:
            self.activated.connect(lambda _: on_choose(self.value))

    def set_options(self, options: Iterable[tuple[str, Any]], chosen: Any = None) -> None:
        pairs = list(options)
        self._values = [value for _, value in pairs]
        with QSignalBlocker(self):
            self.clear()
            self.addItems([text for text, _ in pairs])
            self.choose(chosen)

    def choose(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*parts: Part, title: str = "", margin: int = 12) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    layout = column(*([label(title, "heading")] if title else []), *parts)
    layout.setContentsMargins(margin, margin, margin, margin)
    frame.setLayout(layout)
    return frame


def scrolled(layout: QLayout) -> QScrollArea:
    content = boxed(layout)
    content.setObjectName("scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


class Figure(QWidget):
    """A large number over its caption."""

    def __init__(self, caption: str) -> None:
        super().__init__()
        self.value, self.caption = label("–", "figure"), label(caption, "caption")
        self.setLayout(column(self.value, self.caption, spacing=0))


def _fill(layout: Box, parts: Iterable[Part], spacing: int) -> Box:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout
