"""A finished comparison: one group's table, over plots of the chosen method."""

from html import escape
from itertools import product

from PySide6.QtWidgets import QLabel, QTabBar, QTableView, QTabWidget, QWidget

from roadjury.engine.compare.comparison import Comparison
from roadjury.engine.compare.figures import STATISTICS, SUBSETS
from roadjury.engine.compare.methods import Group, Method
from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_NAMES
from roadjury.gui.pages.compare.plots import FEATURE_TITLES, MOST_POINTS, SYMBOLS, BoxPlots, Scatter
from roadjury.gui.widgets.basics import STRETCH, Choice, boxed, card, column, label, row
from roadjury.gui.widgets.deferred import Deferred
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import style_colour

_GROUPS = {
    Group.INFERENCE: ("Type-1 and type-2", "Type-1 uses the upper sets alone, and gives no band of doubt."),
    Group.EXPERTS: ("Experts and panel", "The verdicts if one expert's ratings stood alone."),
    Group.FILTERS: ("Filters", "The same logs, smoothed in four ways before they are judged."),
    Group.CLUSTERING: ("Clustering", "Three clusters of standardised features, named from mild to harsh."),
}
_SCORES_HINT = "Compact, separate groups score well. That does not make their styles right."


def _method_columns() -> list[Column]:
    def share(style: int) -> Column:
        return Column(STYLE_NAMES[style].capitalize(), lambda method: method.shares[style], "{:.1%}", 92)

    def score(title: str, name: str, form: str) -> Column:
        return Column(title, lambda m: getattr(m.scores, name), form, 130, hint=lambda _: _SCORES_HINT)

    return [
        Column("Method", lambda method: method.name),
        Column("Windows", lambda method: method.counts.sum(), "{:,}", 86),
        *(share(style) for style in range(len(STYLE_NAMES))),
        Column("Same style as\nthe baseline", lambda method: method.same_style_share, "{:.1%}", 116),
        score("Silhouette\nhigher is tighter", "silhouette", "{:.2f}"),
        score("Calinski-Harabasz\nhigher is tighter", "calinski_harabasz", "{:,.0f}"),
        score("Davies-Bouldin\nlower is tighter", "davies_bouldin", "{:.2f}"),
    ]


def _statistics_columns() -> list[Column]:
    """Over rows of (subset, feature, statistics)."""

    def statistic(index: int) -> Column:
        return Column(STATISTICS[index].capitalize(), lambda line: line[2][index], "{:.2f}", 110)

    def swatch(line: tuple) -> object:
        return style_colour(line[0] if line[0] < len(STYLE_NAMES) else NO_STYLE)

    return [
        Column("Feature", lambda line: FEATURE_TITLES[line[1]]),
        Column("Style", lambda line: SUBSETS[line[0]], swatch=swatch),  # type: ignore[arg-type]
        *(statistic(index) for index in range(len(STATISTICS))),
    ]


def _key() -> QLabel:
    marks = (
        f"<span style='color: {style_colour(style).name()}'>{mark}</span> {escape(STYLE_NAMES[style])}"
        for style, mark in enumerate(SYMBOLS.values())
    )
    return QLabel(" &nbsp; ".join(marks))


class Results(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
        self.groups = QTabBar(expanding=False)
        self.groups.setAccessibleName("What to compare")
        for title, _ in _GROUPS.values():
            self.groups.addTab(title)
        self.note = label(role="caption", wrap=True)
        self.table = RecordTable("Methods", _method_columns(), key=lambda method: method.name)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.scatter, self.boxes = Deferred(Scatter), BoxPlots()
        self.statistics = RecordTable("Statistics by style", _statistics_columns())
        options = [(title, index) for index, title in enumerate(FEATURE_TITLES)]
        self.across = Choice("Across", options, lambda _: self._show_method())
        self.up = Choice("Up", options, lambda _: self._show_method())
        self.up.choose(1)
        self._sampled, self._boxes_caption = label(role="caption"), label(role="caption")

        axes = row(label("Across"), self.across, label("Up"), self.up, STRETCH, self._sampled)
        self.views = QTabWidget()
        self.views.addTab(card(self._boxes_caption, (self.boxes, 1)), "Spread by style")
        self.views.addTab(card(axes, (self.scatter, 1)), "Windows")
        self.views.addTab(self.statistics, "Statistics")
        self.views.setCornerWidget(_key())
        self._details = boxed(column(self.table, (self.views, 1)))
        self.setLayout(layout := column(self.groups, self.note, (self._details, 1000)))
        layout.addStretch(1)

        self.groups.currentChanged.connect(self._show_group)
        self.table.selection_changed.connect(self._show_method)

    @property
    def plot(self) -> QWidget:
        return self.scatter.content if self.scatter.isVisible() else self.boxes

    def show_comparison(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self._show_group()

    def _show_group(self) -> None:
        if not self.comparison:
            return
        group = list(_GROUPS)[self.groups.currentIndex()]
        methods = self._methods = self.comparison.group(group)
        notes = [
            str(note) for about, note in self.comparison.notes if about == group or (methods and not about)
        ]
        lead = [_GROUPS[group][1], f"The baseline is {methods[0].name}."] if methods else []
        self.note.setText(" ".join([*lead, *notes]))
        self._details.setVisible(bool(methods))
        self.table.set_records(methods)
        header = self.table.horizontalHeader().sizeHint().height()
        self.table.setFixedHeight(header + 4 + self.table.rowHeight(0) * min(len(methods), 5))
        if methods:
            self.table.selectRow(self.table.rows.index(methods[1]))
            self._show_method()

    def _show_method(self) -> None:
        if not (chosen := self.table.selected()):
            return
        baseline, method = self._methods[0], chosen[0]
        self.boxes.show_methods(baseline, method)
        self.scatter.fill(lambda plot: plot.show_methods(baseline, method, self.across.value, self.up.value))
        self._boxes_caption.setText(
            f"Hollow: {baseline.name}. Filled: {method.name}. Boxes span the quartiles, whiskers all windows."
        )
        self._sampled.setText(f"A sample of {MOST_POINTS:,} windows" * (len(method.style) > MOST_POINTS))
        self.statistics.set_records(_lines(method))


def _lines(method: Method) -> list[tuple]:
    cells = product(range(len(FEATURE_TITLES)), range(len(SUBSETS)))
    return [(subset, feature, method.statistics[subset, feature]) for feature, subset in cells]
