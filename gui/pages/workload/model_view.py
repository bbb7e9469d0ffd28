"""A model's levels and its held-out scores."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from roadjury.engine.text import counted
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.model import Learner, WorkloadModel
from roadjury.engine.workload.scores import BASELINE, Scores
from roadjury.gui.pages.workload.confusion import ConfusionView
from roadjury.gui.plots.base import plot_widget
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row, tip
from roadjury.gui.widgets.deferred import Deferred
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import colours, workload_colour, workload_palette

MODEL_TITLES: dict[str, str] = {
    Learner.AUTO: "Automatic choice",
    Learner.CONTEXT: "Context",
    Learner.SVM: "SVM (the paper's)",
    Learner.GMM: "GMM (the paper's)",
    BASELINE: "Commonest level",
}
_TESTED_ON = {
    Protocol.BLOCKED: "held-out minutes",
    Protocol.HALVES: "the second half",
    Protocol.DRIVERS: "held-out drivers",
}


def interval_text(interval: tuple[float, float] | None, form: str = "{:z.2f} to {:z.2f}") -> str:
    return form.format(*interval) if interval else ""


class ModelView(QWidget):
    model: WorkloadModel

    def __init__(self) -> None:
        super().__init__()
        self.histogram = Deferred(
            partial(plot_widget, "Ratings, coloured by level", "Rating, points", "Share of time, %")
        )
        self.silhouette = Deferred(
            partial(plot_widget, "Silhouette by number of levels", "Number of levels", "Silhouette, 0 to 1")
        )
        self.dbscan, self.heading = label(role="caption"), label(role="heading")
        self.summary, self._levels_title = label(role="caption"), label(role="heading")
        self.notes = button(
            "", lambda: dialogs.tell(self, "Notes", "\n\n".join(map(str, self.model.notes))), "quiet"
        )
        self.levels = RecordTable("Levels", self._level_columns())
        self.levels.setFixedWidth(330)
        self.scores = RecordTable("Held-out scores", self._score_columns(), key=lambda scores: scores.model)
        self.confusion, self._confusion_title = ConfusionView(), label(role="heading")
        levels = row(
            (card(self._levels_title, row((self.histogram, 1), self.levels)), 1),
            separation := card((self.silhouette, 1), self.dbscan, title="How well the levels separate"),
            spacing=10,
        )
        scores = row(
            (card(row(self.heading, self.summary, STRETCH, self.notes), (self.scores, 1)), 1),
            confusion := card(self._confusion_title, (self.confusion, 1)),
            spacing=10,
        )
        for each in (separation, confusion):
            each.setFixedWidth(330)
        self.setLayout(column((levels, 1), (scores, 1), spacing=10))
        self.scores.selection_changed.connect(self._show_confusion)

    def show_model(self, model: WorkloadModel) -> None:
        self.model = model
        self.levels.set_records(range(len(model.levels)))
        self.scores.set_records(model.scores)
        self.heading.setText(f"Scores on {_TESTED_ON[model.protocol]}" if model.scores else "Not tested")
        self.summary.setText(str(model.summary))
        self.notes.setText(f"{counted(len(model.notes), 'note')}…")
        self.notes.setToolTip(tip("\n".join(map(str, model.notes))))
        self.notes.setVisible(bool(model.notes))
        whose = "this driver's" if model.is_personal else "the other drivers'"
        self._levels_title.setText(f"Levels of {whose} ratings")
        self.dbscan.setText(f"DBSCAN, for comparison, finds {model.dbscan_clusters} clusters.")
        self.histogram.fill(self._draw_histogram)
        self.silhouette.fill(self._draw_silhouette)
        self._show_confusion()

    def _level_columns(self) -> list[Column]:
        return [
            Column(
                "Level",
                lambda i: self.model.levels.names[i],
                swatch=lambda i: workload_colour(i, len(self.model.levels)),
            ),
            Column("Mean", lambda i: self.model.levels.means[i], "{:,.2f}", 72),
            Column("Spread", lambda i: self.model.levels.spreads[i], "± {:.3g}", 68),
            Column("Time", lambda i: self.model.levels.shares[i], "{:.0%}", 54),
        ]

    def _score_columns(self) -> list[Column]:
        def verdict(scores: Scores) -> str | None:
            return {True: "yes", False: "no", None: None}[self.model.beats_baseline(scores)]

        return [
            Column("Model", lambda scores: MODEL_TITLES[scores.model]),
            Column("Correlation", lambda scores: scores.correlation, "{:z.2f}", 92),
            Column("90% interval", lambda scores: scores.correlation_interval, interval_text, 104),
            Column("Accuracy", lambda scores: scores.accuracy, "{:.0%}", 80),
            Column("Precision", lambda scores: scores.precision, "{:.0%}", 76),
            Column("Recall", lambda scores: scores.recall, "{:.0%}", 62),
            Column("Macro F1", lambda scores: scores.f1, "{:.0%}", 80),
            Column("Time", lambda scores: scores.prediction_ms, "{:.2f} ms", 70),
            Column("Beats guessing", verdict, str, 116),
        ]

    def _draw_histogram(self, plot: pg.PlotWidget) -> None:
        levels, edges = self.model.levels, self.model.search.histogram_edges
        middles, palette = (edges[1:] + edges[:-1]) / 2, workload_palette(len(levels))
        plot.clear()
        plot.addItem(
            pg.BarGraphItem(
                x=middles,
                width=0.88 * np.diff(edges),
                height=100 * self.model.search.histogram_shares,
                brushes=[palette[level] for level in levels.classify(middles)],
                pen=pg.mkPen(None),
            )
        )
        for cut in levels.cuts:
            plot.addLine(x=cut, pen=pg.mkPen(colours().faint, dash=[4, 4]))

    def _draw_silhouette(self, plot: pg.PlotWidget) -> None:
        search, colour = self.model.search, colours().series[0]
        sizes = np.where(search.counts == len(self.model.levels), 13, 6)
        plot.clear()
        plot.plot(
            search.counts,
            search.silhouettes,
            pen=pg.mkPen(colour, width=1.5),
            symbol="o",
            symbolSize=sizes,
            symbolBrush=colour,
            symbolPen=None,
        )
        plot.setYRange(min(search.silhouettes.min() - 0.05, 0.6), 1.02)
        plot.getAxis("bottom").setTicks([[(count, str(count)) for count in search.counts.tolist()]])

    def _show_confusion(self) -> None:
        scores = next(iter(self.scores.selected() or self.model.scores), None)
        self._confusion_title.setText(f"Seconds by level: {MODEL_TITLES[scores.model]}" if scores else "")
        self.confusion.show_matrix(
            scores.confusion if scores else np.zeros((0, 0), int), self.model.levels.names
        )
