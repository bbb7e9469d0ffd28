"""The figures of all the selected driving, in one card."""

import pandas as pd
from PySide6.QtWidgets import QWidget

from roadjury.engine.text import plural
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Figure, button, card, column, row
from roadjury.gui.widgets.share_bar import ShareBar
from roadjury.sessions.report.wording import distance_text


class Headline(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.figures = [
            Figure(name) for name in ("trips", "drivers", "driven", "episodes per 100 km", "to review")
        ]
        self._inbox = button(
            "Open the inbox", lambda: workspace.show_inbox(workspace.selection.driver), "quiet"
        )
        self._shares = ShareBar()
        self._shares.setToolTip("The shares of the time driven")
        self.setLayout(
            column(card(row(*self.figures, self._inbox, STRETCH, self._shares, spacing=24), margin=10))
        )

    def show_total(self, total: pd.Series, *, is_filtered: bool) -> None:
        rate = total.episodes_per_100km
        texts = (
            (f"{total.trips:,}", plural(total.trips, "trip") + " selected" * is_filtered),
            (f"{total.drivers:,}", plural(total.drivers, "driver")),
            (distance_text(total.distance_km), "driven"),
            (f"{rate:,.1f}" if rate == rate else "–", "episodes per 100 km"),
            (
                f"{total.unreviewed:,}",
                f"to review; {total.dismissed:,} dismissed" if total.dismissed else "to review",
            ),
        )
        for figure, (value, caption) in zip(self.figures, texts, strict=True):
            figure.value.setText(value)
            figure.caption.setText(caption)
        self._shares.set_shares((total.calm_share, total.moderate_share, total.aggressive_share))
