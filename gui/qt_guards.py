"""Guards against the ways in which Qt and Python crash or stall each other."""

import gc
import re
import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

_MANY_MODULES = 50
_CALLED_BY_QT = re.compile(r"\w+Event|eventFilter|paint|draw\w+ground|data|initStyleOption|\w*[sS]izeHint")


def guard_overrides() -> None:
    """Reports an error in a method that Qt calls, such as `paintEvent`, in every class defined from now on.

    Left alone, PySide6 drops such an error when Python is further up the stack. Before Python 3.12 it even
    crashes if C code raised it, as for a division by zero or a bad index.
    """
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


def dispose(window: QWidget) -> None:
    """Plots that outlive the application crash the interpreter as it exits."""
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def share_the_interpreter(app: QApplication) -> None:
    """Keeps the window responsive, and safe, while a job's thread runs Python."""
    # Each call from Qt into Python waits this long for a busy job to let go.
    sys.setswitchinterval(0.00005)
    # A collection on a job's thread would destroy Qt objects there, so only this thread collects.
    gc.disable()

    modules = 0

    def collect() -> None:
        nonlocal modules
        if len(sys.modules) > modules + _MANY_MODULES:
            # Code lives to the end, and searching a newly loaded library for garbage would stall the window.
            modules = len(sys.modules)
            gc.freeze()
        counts = gc.get_count()
        gc.collect(2 if counts[2] > 30 else 1 if counts[1] > 5 else 0)

    timer = QTimer(app, interval=500)
    timer.timeout.connect(collect)
    timer.start()
