"""Cards for the drivers who most need attention, with the reasons."""

from typing import Any

import pandas as pd
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, button, column, label, row

_CARDS = 3
_NOBODY = (
    "Nobody stands out: no driver is ranked aggressive, has clearly more episodes than the others, "
    "or is often over a known limit."
)


class _Card(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.driver = ""
        self.name, self.why = label(role="heading"), label(wrap=True)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.open = button("Open", lambda: workspace.show_driver(self.driver), "quiet")
        self.review = button("", lambda: workspace.show_inbox(self.driver), "quiet")
        self.setProperty("role", "card")
        self.setLayout(
            layout := column(
                row((self.name, 1), self.review, self.open, spacing=2), self.why, STRETCH, spacing=2
            )
        )
        layout.setContentsMargins(12, 6, 8, 10)

    def show_driver(self, driver: Any) -> None:
        self.driver = driver.Index
        self.name.setText(self.driver)
        self.why.setText("\n".join(map(str, driver.reasons)))
        self.review.setText(f"Review {driver.unreviewed:,}")
        self.review.setVisible(driver.unreviewed > 0)


class AttentionCards(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.heading, self._nobody = label(role="heading"), label(_NOBODY, "muted", wrap=True)
        self.cards = [_Card(workspace) for _ in range(_CARDS)]
        self.setLayout(
            column(self.heading, self._nobody, row(*((each, 1) for each in self.cards)), spacing=6)
        )
        self.hide()

    def show_drivers(self, attention: pd.DataFrame) -> None:
        count = len(attention)
        more = f"; the first {_CARDS} are shown here, and all are marked ⚠ below" if count > _CARDS else ""
        self.heading.setText(f"{count:,} {'driver needs' if count == 1 else 'drivers need'} attention{more}")
        self.heading.setVisible(count > 0)
        self._nobody.setVisible(not count)
        for each, driver in zip(self.cards, attention.head(_CARDS).itertuples(), strict=False):
            each.show_driver(driver)
        for index, each in enumerate(self.cards):
            each.setVisible(index < count)
        self.show()
