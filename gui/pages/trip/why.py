"""Why this verdict: a sentence, the four features on their sets, and the rules that fired."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QWidget

from roadjury.engine.arrays import Ints
from roadjury.engine.fuzzy.rules import INPUT_LABELS, RuleBase, describe_rule
from roadjury.engine.fuzzy.sets import LOWER_HEIGHT, Variable
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.kinematics.windows import LimitSource
from roadjury.engine.panel.scale import TERMS, term_label
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.style.explain import FiredRule, explain
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import clock
from roadjury.gui.plots.base import small_font
from roadjury.gui.widgets.basics import STRETCH, column, label
from roadjury.gui.widgets.theme import colours, style_colour, value_colour
from roadjury.sessions.report.wording import road_sentences


class WhyView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.when, self.sentence = label(role="caption"), label(wrap=True)
        self.limit = label(role="caption", wrap=True)
        self.features = [_FeatureOnSets(name) for name in INPUT_LABELS]
        self._heading = label("Rules that fired", "heading")
        self._rules_note = label(role="caption", wrap=True)
        self.rules: list[_RuleRow] = []
        self._rule_list = column(spacing=6)
        grid = QGridLayout()
        grid.setSpacing(8)
        for index, feature in enumerate(self.features):
            grid.addWidget(feature, *divmod(index, 2))
        self.setLayout(
            column(
                self.when,
                self.sentence,
                self.limit,
                4,
                grid,
                6,
                self._heading,
                self._rule_list,
                self._rules_note,
                STRETCH,
                spacing=3,
            )
        )

    def show_window(self, verdicts: Verdicts, window: int, votes: Ints | None, provisional: bool) -> None:
        """`window` is -1 for none. `votes` has shape (135, 9), where the rule base's panel is known."""
        explanation = explain(verdicts, window) if window >= 0 else None
        fired = explanation.fired if explanation else ()
        self.sentence.setText(
            explanation.sentence if explanation else "Not judged: no window covers this moment."
        )
        self.when.setText("")
        if explanation:
            span = f"{clock(verdicts.windows.start_s[window])} to {clock(verdicts.windows.end_s[window])}"
            self.when.setText(span + (", provisional" if provisional else ""))
        self.limit.setVisible(bool(fired))
        if fired:
            source, road = (
                LimitSource(verdicts.limit_source[window]),
                RoadClass(verdicts.windows.road_class[window]),
            )
            self.limit.setText(road_sentences(verdicts.limit_kmh[window], source, road))
        for index, feature in enumerate(self.features):
            feature.setVisible(bool(fired))
            if explanation and fired:
                value, term = verdicts.values[window, index], explanation.terms[index]
                text = (
                    f"{value:.{1 if index else 0}f} {verdicts.jury.profile.units[index]}, {term}"
                    if term
                    else "not in this log"
                )
                feature.set_value(
                    verdicts.jury.profile.variables[index], verdicts.inputs[window, index], text
                )
        while len(self.rules) < len(fired):
            self.rules.append(_RuleRow())
            self._rule_list.addWidget(self.rules[-1])
        for index, rule_row in enumerate(self.rules):
            rule_row.setVisible(index < len(fired))
            if index < len(fired):
                rule_row.set_rule(fired[index], verdicts.jury.rule_base, votes)
        self._heading.setVisible(bool(fired))
        self._rules_note.setVisible(bool(fired))
        bars = (
            "Columns: the panel's votes, 1 to 9."
            if votes is not None
            else "These rules keep only their panel's joint rating."
        )
        self._rules_note.setText(f"Fit: how well the rule matches, at least and at most. {bars}")


class _FeatureOnSets(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setFixedHeight(58)
        self._name = name.capitalize()

    def set_value(self, variable: Variable, on_scale: float, text: str) -> None:
        self._variable, self._on_scale, self.text = variable, on_scale, text
        self.setAccessibleDescription(text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, top = colours(), self._variable.top
        box = QRectF(2, 32, self.width() - 4, self.height() - 34)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawText(QPointF(0, 26), self.text)
            painter.setFont(small_font())
            painter.setPen(QColor(c.muted))
            painter.drawText(QPointF(0, 11), self._name)
            painter.setPen(Qt.PenStyle.NoPen)
            fires = self._variable.memberships(np.array([self._on_scale]))[1, :, 0] > 0
            for term, active in zip(self._variable.terms, fires, strict=True):
                colour = QColor(c.accent if active else c.faint)
                colour.setAlpha(70 if active else 45)
                painter.setBrush(colour)
                for corners, height in ((term.upper, 1.0), (term.lower, LOWER_HEIGHT)):
                    outline = zip(corners, (0, height, height, 0), strict=True)
                    painter.drawPolygon(
                        [
                            QPointF(box.left() + box.width() * x / top, box.bottom() - box.height() * y)
                            for x, y in outline
                        ]
                    )
            if np.isfinite(self._on_scale):
                x = box.left() + box.width() * min(self._on_scale / top, 1)
                painter.setPen(QPen(QColor(c.text), 2))
                painter.drawLine(QPointF(x, box.top() - 1), QPointF(x, box.bottom() + 1))


class _RuleRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(52)

    def set_rule(self, fired: FiredRule, rule_base: RuleBase, votes: Ints | None) -> None:
        self._style = int(rule_base.styles[fired.rule])
        self._votes = None if votes is None else votes[fired.rule]
        self._rule = describe_rule(fired.rule).capitalize()
        rating = f"{len(TERMS) * rule_base.values[fired.rule]:.1f} of {len(TERMS)}"
        verdict = f"{STYLE_NAMES[self._style].capitalize()}, {rating}" if self._style >= 0 else "Not rated"
        self.text = f"{verdict} · fit {fired.lower:.2f} to {fired.upper:.2f}"
        self.setAccessibleName(f"{self._rule}: {self.text}")
        counts = [] if self._votes is None else zip(TERMS, self._votes, strict=True)
        self.setToolTip("\n".join(f"{count} × {term_label(term)}" for term, count in counts if count))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, 2, 4, self.height() - 4, style_colour(self._style))
            painter.drawText(QPointF(11, 14), self.text)
            painter.setFont(small_font())
            painter.setPen(QColor(colours().muted))
            painter.drawText(QRectF(11, 19, self.width() - 80, 32), Qt.TextFlag.TextWordWrap, self._rule)
            if self._votes is not None:
                for term, count in zip(TERMS, self._votes, strict=True):
                    height = max(28 * count / max(self._votes.max(), 1), 1)
                    bar = QRectF(self.width() - 70 + 7 * term, 44 - height, 6, height)
                    painter.fillRect(bar, value_colour(term / len(TERMS)))
