"""Reports an error in a method that Qt calls, such as `paintEvent`, like any other.

Left alone, PySide6 drops such an error when Python is further up the stack. Before Python 3.12 it even
crashes if C code raised it, as for a division by zero or a bad index.
"""

import re
import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject

_CALLED_BY_QT = re.compile(r"\w+Event|eventFilter|paint|draw\w+ground|data|initStyleOption|\w*[sS]izeHint")


def guard_overrides() -> None:
    """For every Qt class that is defined from now on, ours and pyqtgraph's."""
    setattr(QObject, "__init_subclass__", classmethod(_guard_class))  # noqa: B010


def _guard_class(cls: type) -> None:
    for name, method in list(vars(cls).items()):
        if isfunction(method) and _CALLED_BY_QT.fullmatch(name):
            setattr(cls, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except Exception:
            sys.excepthook(*sys.exc_info())

    return wrapper
