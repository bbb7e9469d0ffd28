"""The Help menu's two windows."""

import platform
import sys
from pathlib import Path

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, column, label, row
from roadjury.gui.widgets.manual import Manual
from roadjury.gui.widgets.theme import icon
from roadjury.resources import __version__
from roadjury.sessions.storage.folders import log_folder, settings_folder

_ABOUT = """Judges driving style with a panel's fuzzy rules, and infers each driver's workload. \
It works offline and sends nothing anywhere.

The methods follow Gomes and Wolf, “Driving Style Recognition Using Interval Type-2 Fuzzy Inference System \
and Multiple Experts Decision-Making”, and Yi, Su, Liu and Chen, “Personalized Driver Workload Inference by \
Learning From Vehicle Related Measurements”.

Free software under the Apache License 2.0. It uses Qt and asammdf under the GNU Lesser General Public \
License, version 3."""


def show_manual(parent: QWidget, page: str) -> None:
    """It stays open beside the work."""
    manual = parent.findChild(Manual) or Manual(parent)
    manual.open_page(page)
    manual.show()
    manual.activateWindow()


def show_about(parent: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("About RoadJury")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    logo = QLabel(pixmap=icon("app").pixmap(64), alignment=Qt.AlignmentFlag.AlignTop)
    details = label(
        f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform(terse=True)}\n"
        f"Settings: {settings_folder()}\nLog: {log_folder()}",
        "caption",
        wrap=True,
    )
    details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    buttons = row(STRETCH, button("Close", dialog.close, "primary"))
    # Only a bundle carries other people's software.
    if (notices := Path(sys.executable).with_name("THIRD-PARTY-NOTICES.txt")).is_file():
        title = "Third-party licences"
        buttons.insertWidget(
            1, button(title, lambda: dialogs.tell(dialog, title, notices.read_text("utf-8")))
        )
    about = label(_ABOUT, wrap=True)
    about.setFixedWidth(500)
    text = column(label(f"RoadJury {__version__}", "title"), about, details, buttons, spacing=12)
    dialog.setLayout(layout := row(logo, text, spacing=18))
    layout.setContentsMargins(20, 20, 20, 16)
    dialog.open()
