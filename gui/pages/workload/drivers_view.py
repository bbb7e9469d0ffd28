"""All drivers side by side: their levels on the rating's scale, and how good each one's model is."""

from collections.abc import Callable, Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from roadjury.engine.text import clock
from roadjury.engine.workload.model import WorkloadModel
from roadjury.engine.workload.scores import Scores
from roadjury.gui.pages.workload.model_view import MODEL_TITLES, interval_text
from roadjury.gui.plots.base import plot_widget
from roadjury.gui.widgets.basics import card, column
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import colours, workload_palette

Row = tuple[str, WorkloadModel]
_NAME_LETTERS = 18


class DriversView(QWidget):
    def __init__(self, on_choose: Callable[[str], object]) -> None:
        super().__init__()
        self.table = RecordTable("Drivers with a model of their own", _COLUMNS, key=lambda row: row[0])
        self.plot = plot_widget("Each driver's levels", "", "Rating, points")
        title = "Each driver's levels: mean and spread, wider for more of the time"
        self.setLayout(column((card(self.plot, title=title), 1), (self.table, 1), spacing=10))
        self.table.opened.connect(lambda row: on_choose(row[0]))

    def show_models(self, models: Mapping[str, WorkloadModel]) -> None:
        self.table.set_records(list(models.items()))
        self.plot.clear()
        self.plot.getAxis("bottom").setTicks([[(x, name[:_NAME_LETTERS]) for x, name in enumerate(models)]])
        if not models:
            return
        levels = [model.levels for model in models.values()]
        x = np.repeat(np.arange(len(levels)), [len(each) for each in levels])
        means, spreads, shares = np.hstack([(each.means, each.spreads, each.shares) for each in levels])
        brushes = [colour for each in levels for colour in workload_palette(len(each))]
        widths = 0.08 + 0.72 * shares
        self.plot.addItem(
            pg.BarGraphItem(
                x=x, width=widths, y=means, height=2 * spreads, brushes=brushes, pen=pg.mkPen(None)
            )
        )
        self.plot.addItem(
            pg.BarGraphItem(x=x, width=widths, y=means, height=0, pen=pg.mkPen(colours().text, width=1.5))
        )
        self.plot.setXRange(-0.5, max(len(levels), 3) - 0.5)


def _score(index: int, value: Callable[[Scores], float | None]) -> Callable[[Row], float | None]:
    return lambda row: value(row[1].scores[index]) if row[1].scores else None


def _verdict(row: Row) -> str:
    return "untested" if not row[1].scores else "no" if row[1].fault else "yes"


_COLUMNS: list[Column] = [
    Column("Driver", lambda row: row[0]),
    Column("Model", lambda row: MODEL_TITLES[row[1].learner], width=150),
    Column("Rated, m:ss", lambda row: row[1].trained_s, clock, 100),
    Column("Levels", lambda row: len(row[1].levels), "{:d}", 64),
    Column("Held-out correlation", _score(0, lambda scores: scores.correlation), "{:z.2f}", 150),
    Column(
        "90% interval",
        lambda row: row[1].scores[0].correlation_interval if row[1].scores else None,
        interval_text,
        110,
    ),
    Column("Macro F1", _score(0, lambda scores: scores.f1), "{:.0%}", 82),
    Column("Accuracy", _score(0, lambda scores: scores.accuracy), "{:.0%}", 82),
    Column("Guessing", _score(-1, lambda scores: scores.accuracy), "{:.0%}", 82),
    Column("Gives levels", _verdict, str, 124, hint=lambda row: row[1].caveat),
]
