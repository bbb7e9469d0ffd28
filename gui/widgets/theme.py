"""One palette, in light and dark. Pages are rebuilt when it changes, so they may read colours once."""

from dataclasses import asdict, dataclass
from string import Template

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from roadjury import resources
from roadjury.resources.colours import STYLE_COLOURS, WORKLOAD_COLOURS

THEMES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    lane: str
    border: str
    control: str
    text: str
    muted: str
    faint: str
    accent: str
    selection: str
    warning_tint: str
    error_tint: str
    series: tuple[str, ...]
    """For curves that are neither a style nor a workload level."""
    button: str = "#0f766e"
    button_hover: str = "#0c635c"


LIGHT = Colours(
    window="#f3f5f8",
    surface="#ffffff",
    lane="#f7f9fb",
    border="#dfe4ea",
    control="#c5cdd8",
    text="#1a2330",
    muted="#5a6676",
    faint="#8f9aa8",
    accent="#0f766e",
    selection="#dcf0ed",
    warning_tint="#fdf1d3",
    error_tint="#fbe0db",
    series=("#0f766e", "#a4489b", "#44546a", "#7a8b1f"),
)
DARK = Colours(
    window="#1b222c",
    surface="#242d39",
    lane="#1f2732",
    border="#343f4e",
    control="#495668",
    text="#e7ebf1",
    muted="#a3aebd",
    faint="#738092",
    accent="#4fd1c0",
    selection="#21484a",
    warning_tint="#4a3e1c",
    error_tint="#552b27",
    series=("#4fd1c0", "#e08fd6", "#b8c4d6", "#bfd055"),
)


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def style_colour(style: int) -> QColor:
    """Grey for `NO_STYLE`."""
    return QColor(STYLE_COLOURS[style] if style >= 0 else colours().control)


def style_palette() -> list[QColor]:
    return [QColor(colour) for colour in STYLE_COLOURS]


def value_colour(value: float) -> QColor:
    """For a rating or consensus from 1/9 to 1: calm, through moderate, to aggressive."""
    calm, moderate, aggressive = STYLE_COLOURS
    # Blue blends straight into amber through a muddy green, so the way leads over a pale blue.
    return _blend((calm, "#a9cbe6", moderate, "#e27c32", aggressive), (value - 1 / 9) * 9 / 8)


def workload_colour(level: int, count: int) -> QColor:
    return _blend(WORKLOAD_COLOURS, level / max(count - 1, 1))


def workload_palette(count: int) -> list[QColor]:
    return [workload_colour(level, count) for level in range(count)]


def ink_on(background: QColor) -> QColor:
    """Black or white, whichever reads better."""
    luma = 0.299 * background.red() + 0.587 * background.green() + 0.114 * background.blue()
    return QColor("#111820" if luma > 140 else "#ffffff")


def icon(name: str) -> QIcon:
    return QIcon(str(resources.FOLDER / "icons" / f"{name}.svg"))


def apply_theme(app: QApplication, theme: str) -> None:
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    c = DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.surface), QColor(c.window))
    for colour, roles in (
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.surface, (role.Base, role.ToolTipBase)),
        (c.window, (role.AlternateBase,)),
        (c.button, (role.Highlight, role.Accent)),
        ("#ffffff", (role.HighlightedText,)),
        (c.accent, (role.Link,)),
        (c.faint, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.faint))
    font = app.font()
    font.setFamilies(["Segoe UI", "Inter", "Noto Sans", "Liberation Sans", font.family()])
    font.setPixelSize(13)
    app.setStyleSheet("")
    app.setStyle("Fusion")
    app.setFont(font)
    app.setPalette(palette)
    sheet = Template((resources.FOLDER / "window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(c), icons=(resources.FOLDER / "icons").as_posix()))


def _blend(stops: tuple[str, ...], share: float) -> QColor:
    channels = zip(*(bytes.fromhex(stop[1:]) for stop in stops), strict=True)
    red, green, blue = (round(np.interp(share, np.linspace(0, 1, len(stops)), c)) for c in channels)
    return QColor(red, green, blue)
