"""What the facilitator settles before the experts rate: the cards, and when the panel is done."""

from PySide6.QtWidgets import QCheckBox, QWidget

from roadjury.engine.panel.protocol import Protocol
from roadjury.gui.pages.panel.forms import FormDialog, number_box, text_box
from roadjury.gui.widgets.basics import STRETCH, column, label, row
from roadjury.sessions.panel.judgements import MAX_ROUNDS
from roadjury.sessions.panel.protocol import ROAD_LIMITS_KMH, CardSettings
from roadjury.sessions.panel.store import PanelStore

_TOWN_KMH = 50


class SetupDialog(FormDialog):
    def __init__(self, store: PanelStore, parent: QWidget) -> None:
        super().__init__(parent, "Set up the panel", "Save", self._save)
        self._store, cards, protocol = store, store.card_settings, store.protocols()[-1]
        self.purpose = text_box("Purpose", protocol.purpose, "For the panel report", 52)
        hint = "For example: rate as you would a learner on a dry day."
        self.briefing = text_box("Briefing", cards.briefing, hint, 84)
        self.has_limit = QCheckBox("Set the limit of the road on the cards:")
        self.has_limit.setChecked(bool(cards.road_limit_kmh))
        self.limit = number_box(
            "Road limit", round(cards.road_limit_kmh or _TOWN_KMH), *ROAD_LIMITS_KMH, " km/h"
        )
        self.has_limit.setEnabled(not (has_ratings := store.has_ratings()))
        self.limit.setEnabled(self.has_limit.isChecked() and not has_ratings)
        self.has_limit.toggled.connect(self.limit.setEnabled)
        limit_note = "fixed, since experts have rated" if has_ratings else "otherwise 50 km/h, or 30 mph"
        self.full_form = QCheckBox("Require all 135 cards, with no short form")
        self.full_form.setChecked(cards.requires_full_form)

        self.agreeing = number_box("Share of ratings", protocol.agreeing_percent, 50, 100, "%")
        self.within = number_box("Steps from the median", protocol.within_steps, 0, 4)
        self.settled = number_box("Share of rules", protocol.settled_percent, 1, 100, "%")
        self.rounds = number_box("Most rounds", protocol.most_rounds, 1, MAX_ROUNDS)
        timing = (
            protocol.timing
            if protocol.set_on
            else "Set these before anybody rates: the report says when you did."
        )
        form = column(
            label("Purpose of the study", "heading"),
            self.purpose,
            10,
            label("What the experts see", "heading"),
            label("Your briefing, shown before the first card:"),
            self.briefing,
            row(self.has_limit, self.limit, label(limit_note, "caption"), STRETCH),
            self.full_form,
            label("Cards that you have already sent out do not change.", "caption"),
            10,
            label("When the panel is done", "heading"),
            row(
                label("A rule is settled when"),
                self.agreeing,
                label("of its ratings lie within"),
                self.within,
                label("steps of their median."),
                STRETCH,
            ),
            row(
                label("Stop when"),
                self.settled,
                label("of the rules are settled, or after"),
                self.rounds,
                label("rounds."),
                STRETCH,
            ),
            label(timing, "caption", wrap=True),
        )
        self.set_form(form, 640)

    def _save(self) -> None:
        limit_kmh = self._store.card_settings.road_limit_kmh
        if self.has_limit.isEnabled():
            limit_kmh = self.limit.value() if self.has_limit.isChecked() else None
        numbers = (box.value() for box in (self.agreeing, self.within, self.settled, self.rounds))
        agreeing, within, settled, rounds = numbers
        with self._store.study.transaction():
            briefing = self.briefing.toPlainText().strip()
            self._store.card_settings = CardSettings(briefing, limit_kmh, self.full_form.isChecked())
            self._store.set_protocol(Protocol(agreeing, within, settled, rounds, self.purpose.toPlainText()))
