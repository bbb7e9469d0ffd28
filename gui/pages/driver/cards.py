"""The Driver page's cards: the verdict, the episodes by kind, and coaching."""

from datetime import date

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QGridLayout, QLabel, QLineEdit, QWidget

from roadjury.engine.casework.coaching import Outcome
from roadjury.engine.style.explain import CAUSES
from roadjury.engine.text import counted
from roadjury.gui.pages.fleet.columns import rank_text, rate_text
from roadjury.gui.pages.fleet.filter_bar import date_edit, day_in, show_day
from roadjury.gui.plots.rank_bar import RankBar
from roadjury.gui.widgets.basics import STRETCH, Figure, card, column, label, row, tip
from roadjury.sessions.casework.driver_case import Coaching
from roadjury.sessions.casework.store import MOST_NOTE_CHARACTERS
from roadjury.sessions.report.wording import distance_text, duration_text, share_text

_KINDS = dict(zip(CAUSES, ("Speeding", "Acceleration", "Braking", "Cornering"), strict=True))
_PEAKS = dict(
    zip(CAUSES, ("top_speed_kmh", "peak_accel_ms2", "peak_decel_ms2", "peak_lateral_ms2"), strict=True)
)


class TextGrid(QWidget):
    """A small table of labels, with a heading for each row and column."""

    def __init__(self, headings: list[str], row_names: list[str]) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(5)
        grid.setColumnStretch(0, 1)
        self.cells: list[list[QLabel]] = [[label() for _ in headings] for _ in row_names]
        for across, text in enumerate(headings, 1):
            grid.addWidget(label(text, "caption"), 0, across, Qt.AlignmentFlag.AlignRight)
        for down, (name, cells) in enumerate(zip(row_names, self.cells, strict=True), 1):
            grid.addWidget(label(name), down, 0)
            for across, cell in enumerate(cells, 1):
                grid.addWidget(cell, down, across, Qt.AlignmentFlag.AlignRight)

    def set_texts(self, rows: list[list[str]]) -> None:
        for cells, texts in zip(self.cells, rows, strict=True):
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text)


class VerdictCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict, self._rank = Figure(""), RankBar()
        self.distance, self.over_limit, self.workload = Figure(""), Figure(""), Figure("high workload")
        parts = self.verdict, self._rank, STRETCH, self.distance, self.over_limit, self.workload
        self.setLayout(column(card(row(*parts, spacing=28), margin=10)))

    def show_figures(self, figures: pd.Series, workload_caveat: str) -> None:
        is_ranked, is_limit_known = figures.percentile == figures.percentile, figures.limit_known_s > 0
        self.verdict.value.setText(figures["style"].capitalize())
        self.verdict.caption.setText(f"percentile {rank_text(figures)}" if is_ranked else "no percentile yet")
        self._rank.set_rank(figures.percentile_low, figures.percentile, figures.percentile_high)
        self.distance.value.setText(distance_text(figures.distance_km))
        self.distance.caption.setText(
            f"{counted(figures.trips, 'trip')}, {duration_text(figures.driving_s)} moving"
        )
        self.over_limit.value.setText(share_text(figures.over_limit_share) if is_limit_known else "–")
        known = f"over the limit, known for {share_text(figures.limit_known_share)} of the time"
        self.over_limit.caption.setText(known if is_limit_known else "speeding not judged: no limit is known")
        self.workload.caption.setText("high workload" + " *" * bool(workload_caveat))
        self.workload.setToolTip(tip(workload_caveat))
        self.workload.setVisible(figures.workload_known_s > 0)
        self.workload.value.setText(share_text(figures.high_workload_share))


class KindsCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.grid = TextGrid(["Episodes", "Per 100 km", "Peak"], [*_KINDS.values(), "All"])
        self.reviews = label(role="caption", wrap=True)
        self.setLayout(column(card(self.grid, self.reviews, title="Episodes by kind")))

    def show_rates(self, rates: pd.DataFrame, figures: pd.Series) -> None:
        rows = []
        for kind in rates.itertuples():
            peak = figures[_PEAKS[kind.Index]] if kind.Index in _PEAKS else None
            form = "{:.0f} km/h" if kind.Index == CAUSES[0] else "{:.1f} m/s²"
            peak_text = "" if peak is None else form.format(peak) if peak == peak else "–"
            rate = rate_text(kind.rate, kind.low, kind.high) if kind.km else "not in the logs"
            rows.append([f"{kind.episodes:,}" if kind.km else "–", rate, peak_text])
        self.grid.set_texts(rows)
        self.reviews.setText(
            f"{figures.unreviewed:,} to review. {figures.dismissed:,} dismissed, and not counted."
        )


class Comparison(QWidget):
    """Before against after one coaching date."""

    def __init__(self) -> None:
        super().__init__()
        self.sentence, self._note = label(wrap=True), label(role="muted", wrap=True)
        self.outcome = label(role="heading")
        self.grid = TextGrid(["Distance", "Episodes per 100 km", "Percentile"], ["Before", "After"])
        self.setLayout(column(self.outcome, self.sentence, self.grid, self._note, spacing=6))

    def show_coaching(self, coaching: Coaching) -> None:
        outcome, _, rest = str(coaching.sentence).partition(". ")
        self.outcome.setText(outcome)
        self.sentence.setText(rest)
        self._note.setText(coaching.note)
        self._note.setVisible(bool(coaching.note))
        self.grid.setVisible(coaching.change.outcome != Outcome.TOO_LITTLE)
        self.grid.set_texts(
            [
                [
                    distance_text(period.distance_km),
                    rate_text(period.episodes_per_100km, period.rate_low, period.rate_high),
                    rank_text(period),
                ]
                for period in (coaching.before, coaching.after)
            ]
        )


class CoachingDialog(QDialog):
    def __init__(self, parent: QWidget, day: date) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mark a coaching date")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.day_edit, self.note = date_edit("Coached on"), QLineEdit(maxLength=MOST_NOTE_CHARACTERS)
        show_day(self.day_edit, day)
        self.note.setMinimumWidth(320)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("Coached on", self.day_edit)
        form.addRow("What was agreed", self.note)
        form.addRow(buttons)

    @property
    def day(self) -> date:
        return day_in(self.day_edit)
