"""The response surface: the score over any two inputs."""

from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QSlider, QWidget

from roadjury.engine.fuzzy.rules import INPUT_LABELS
from roadjury.engine.fuzzy.styles import STYLE_CUTS, STYLE_NAMES, classify
from roadjury.engine.style.surface import response_surface
from roadjury.engine.style.verdicts import Jury
from roadjury.gui.pages.profile.set_plot import axis_title
from roadjury.gui.plots.base import plot_widget, small_font, style_plot
from roadjury.gui.widgets.basics import STRETCH, Choice, card, label, row
from roadjury.gui.widgets.theme import colours
from roadjury.resources.colours import STYLE_COLOURS

_CELLS = 120
_SLIDER_STEPS = 100
_HELP = "Point at the surface to read its score. Blank areas fire a rule that nobody has rated."


class SurfaceTab(QWidget):
    def __init__(self, jury: Jury) -> None:
        super().__init__()
        self._jury = jury
        options = [(name.capitalize(), index) for index, name in enumerate(INPUT_LABELS)]
        self.across = Choice("Input across", options, lambda _: self._keep_apart(self.across, self.up))
        self.up = Choice("Input up", options, lambda _: self._keep_apart(self.up, self.across))
        self.up.choose(2)
        self.sliders = [QSlider(Qt.Orientation.Horizontal) for _ in INPUT_LABELS]
        for slider, name in zip(self.sliders, INPUT_LABELS, strict=True):
            slider.setMaximum(_SLIDER_STEPS)
            slider.setAccessibleName(f"Hold {name} at")
        self.sliders[0].setValue(_SLIDER_STEPS // 2)
        self._captions = [label(role="caption", wrap=True) for _ in INPUT_LABELS]
        self.readout = label(_HELP, "caption", wrap=True)
        self.picture = plot_widget("Score over two inputs")
        self.image = pg.ImageItem()
        self.picture.addItem(self.image)
        self._add_colour_bar()

        held = [part for pair in zip(self._captions, self.sliders, strict=True) for part in pair]
        axes = (label("Across", "caption"), self.across, label("Up", "caption"), self.up)
        side = card(*axes, 8, *held, STRETCH, self.readout)
        side.setFixedWidth(280)
        for part in held:
            part.hide()  # Two pairs are shown on drawing; room for all four would outgrow a small screen.
        self.setLayout(row((card(self.picture, margin=8), 1), side, spacing=10))
        for slider in self.sliders:
            slider.valueChanged.connect(self._draw)
        self.picture.scene().sigMouseMoved.connect(self._read_out)

    def show_jury(self, jury: Jury) -> None:
        self._jury = jury
        self._draw()

    def _add_colour_bar(self) -> None:
        # Each style keeps its colour up to near its cut, so that the surface reads as verdicts.
        low, high = STYLE_CUTS
        stops = [low - 0.15, low + 0.1, high - 0.1, high + 0.15]
        colour_map = pg.ColorMap(stops, [STYLE_COLOURS[style] for style in (0, 1, 1, 2)])
        bar = pg.ColorBarItem((0, 1), width=12, colorMap=colour_map, interactive=False, colorMapMenu=False)
        bar.setImageItem(self.image, insert_in=self.picture.getPlotItem())
        names = zip((low / 2, 0.5, (high + 1) / 2), STYLE_NAMES, strict=True)
        bar.axis.setTicks([[*names, *((value, f"{value:g}") for value in (0, low, high, 1))]])
        bar.axis.setTextPen(colours().muted)
        bar.axis.setStyle(tickFont=small_font(), tickLength=0)
        bar.axis.setWidth(70)

    def _keep_apart(self, chosen: Choice, other: Choice) -> None:
        if other.value == chosen.value:
            other.choose(0 if chosen.value else 1)
        self._draw()

    def _draw(self) -> None:
        variables, across, up = self._jury.profile.variables, self.across.value, self.up.value
        held = [each.value() / _SLIDER_STEPS * v.top for each, v in zip(self.sliders, variables, strict=True)]
        for index, (caption, slider) in enumerate(zip(self._captions, self.sliders, strict=True)):
            caption.setText(
                f"{INPUT_LABELS[index].capitalize()} held at {held[index]:.3g} {variables[index].unit}"
            )
            for widget in (caption, slider):
                widget.setVisible(index not in (across, up))
        scores = response_surface(self._jury, across, up, held, _CELLS)
        area = QRectF(0, 0, variables[across].top, variables[up].top)
        self.image.setImage(scores, levels=(0, 1), rect=area)
        self.picture.setRange(area, padding=0)
        titles = (escape(axis_title(index, variables[index])) for index in (across, up))
        style_plot(self.picture.getPlotItem(), *titles)

    def _read_out(self, position: QPointF) -> None:
        cell = self.image.mapFromScene(position)
        inside = 0 <= cell.x() < _CELLS and 0 <= cell.y() < _CELLS
        score = self.image.image[int(cell.x()), int(cell.y())] if inside else np.nan
        self.readout.setText(
            _HELP if np.isnan(score) else f"Score {score:.2f}: {STYLE_NAMES[int(classify(np.array(score)))]}"
        )
