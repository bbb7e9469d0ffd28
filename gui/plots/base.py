"""Plots in the program's look, and saving them as pictures."""

from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QPoint, QRectF
from PySide6.QtGui import QColor, QFont, QPaintDevice, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsView, QWidget

from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.storage.files import replacing


def small_font() -> QFont:
    font = QFont()
    font.setPixelSize(11)
    return font


def style_plot(plot: pg.PlotItem, x_label: str = "", y_label: str = "") -> None:
    """pyqtgraph reads labels, titles and legend names as HTML: pass users' text through `html.escape`."""
    c = colours()
    plot.hideButtons()
    for side, text in (("bottom", x_label), ("left", y_label)):
        axis = plot.getAxis(side)
        axis.enableAutoSIPrefix(False)
        axis.setPen(c.control)
        axis.setTextPen(c.muted)
        axis.setStyle(tickFont=small_font(), tickLength=3, maxTickLevel=0)
        if text:
            axis.setLabel(text, **{"color": c.muted, "font-size": "11px"})


def plot_widget(name: str, x_label: str = "", y_label: str = "", *, zoomable: bool = False) -> pg.PlotWidget:
    """For use inside a `card`."""
    widget = pg.PlotWidget(background=colours().surface, enableMenu=False)
    widget.setAccessibleName(name)
    widget.setAntialiasing(True)
    widget.setMouseEnabled(zoomable, zoomable)
    style_plot(widget.getPlotItem(), x_label, y_label)
    return widget


def ask_to_save_picture(widget: QWidget, name: str) -> None:
    if path := dialogs.ask_save_path(
        widget, "Save picture", name, {".png": "PNG picture", ".svg": "SVG drawing"}
    ):
        save_picture(widget, path)


def save_picture(widget: QWidget, path: Path) -> None:
    """As SVG, or as PNG at twice the screen's size."""
    from PySide6.QtSvg import QSvgGenerator

    def draw(device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            painter.fillRect(widget.rect(), QColor(colours().surface))
            if isinstance(widget, QGraphicsView):
                widget.render(painter, QRectF(widget.rect()), widget.viewport().rect())
            else:
                widget.render(painter, QPoint())

    content = QBuffer()
    # A cached background would go into the file as a picture of screen pixels.
    cached = {view: view.cacheMode() for view in widget.findChildren(QGraphicsView)}
    for view in cached:
        view.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(content)
        drawing.setSize(widget.size())
        drawing.setViewBox(widget.rect())
        draw(drawing)
    else:
        picture = QPixmap(widget.size() * 2)
        picture.setDevicePixelRatio(2)
        draw(picture)
        picture.save(content, "PNG")
    for view, mode in cached.items():
        view.setCacheMode(mode)
    with replacing(path) as draft:
        draft.write_bytes(content.data().data())
