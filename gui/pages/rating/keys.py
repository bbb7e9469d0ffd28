"""The expert's shortcuts, whatever the keyboard's layout."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

_ROWS = {2: "1234567890", 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM"}
"""The rows of a US keyboard, by the scan code of their first key."""
_SCAN_OFFSET = 0 if sys.platform == "win32" else 8
"""X11 and Wayland add 8 to the hardware's scan codes."""
_BY_SCAN_CODE = {
    first + at + _SCAN_OFFSET: key for first, keys in _ROWS.items() for at, key in enumerate(keys)
}
_BY_CYRILLIC = dict(zip("ЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬ", "QWERTYUIOPASDFGHJKLZXCVBNM", strict=True))
"""For keys without a scan code, as an on-screen keyboard or a remote desktop may send them."""
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def character_of(event: QKeyEvent) -> str:
    """The Latin capital or the digit that a key stands for, or else an empty text.

    A key that types neither stands for what a US keyboard has in its place. So the letters work on a Cyrillic
    keyboard, and the digits need no Shift on a French one.
    """
    if event.key() > sys.maxunicode:
        return ""
    typed = chr(event.key()).upper()
    if typed.isascii() and typed.isalnum():
        return typed
    if typed.isascii() and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        return ""
    return _BY_SCAN_CODE.get(event.nativeScanCode()) or _BY_CYRILLIC.get(typed, "")


def shortcut_of(event: QKeyEvent) -> str:
    """The character of a key that is pressed without Ctrl or Alt. A key that is held down counts once."""
    return "" if event.modifiers() & _COMMAND_KEYS or event.isAutoRepeat() else character_of(event)


def is_undo(event: QKeyEvent) -> bool:
    return event.modifiers() == Qt.KeyboardModifier.ControlModifier and character_of(event) == "Z"


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
