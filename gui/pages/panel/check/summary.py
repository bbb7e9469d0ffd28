"""How well the rules agree with the experts on the clips, beside the experts with one another."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from roadjury.engine.panel.check.result import CheckResult, ClipAgreement
from roadjury.engine.text import counted
from roadjury.gui.pages.panel.paint import LEFT, RIGHT, Canvas, tint
from roadjury.gui.widgets.basics import column, label
from roadjury.gui.widgets.theme import colours

_NAMES_PX, _FIGURES_PX, _LINE_PX = 180, 390, 22


class Summary(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.headline, self.details = label(role="heading", wrap=True), label(role="caption", wrap=True)
        self.chart = AgreementChart()
        self.setLayout(layout := column(self.headline, self.chart, self.details, spacing=4))
        layout.setContentsMargins(12, 10, 12, 10)

    def show_result(self, result: CheckResult) -> None:
        self.headline.setText(str(result.headline))
        self.chart.set_sides(
            {
                "Rules with an expert": result.rules_with_experts,
                "One expert with another": result.experts_with_each_other,
            }
        )
        lean = result.lean_steps
        text = (
            f"From {counted(len(result.clips), 'clip')} and {counted(len(result.experts), 'expert')}, with "
            f"95% intervals. The rules lie {lean.text('+z.1f')} steps from an expert's rating; plus is "
            "harsher."
        )
        self.details.setText(" ".join([text, *map(str, result.caveats())]))


class AgreementChart(QWidget):
    """Each side's alpha and its interval, on one axis from chance to perfect agreement."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Agreement on the clips")
        self.setFixedHeight(3 * _LINE_PX - 4)
        self.sides: dict[str, ClipAgreement] = {}

    def set_sides(self, sides: dict[str, ClipAgreement]) -> None:
        self.sides = sides
        self.setAccessibleDescription(". ".join(f"{name}: {_figures(side)}" for name, side in sides.items()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, width = colours(), self.width() - _NAMES_PX - _FIGURES_PX
        with Canvas(self) as canvas:
            for line, (name, side) in enumerate(self.sides.items()):
                top, colour = line * _LINE_PX, (c.accent, c.muted)[line]
                canvas.text(QRectF(0, top, _NAMES_PX, _LINE_PX), name, c.text, 12, LEFT)
                canvas.text(
                    QRectF(_NAMES_PX + width + 18, top, _FIGURES_PX, _LINE_PX),
                    _figures(side),
                    c.text,
                    12,
                    LEFT,
                )
                canvas.block(QRectF(_NAMES_PX, top + 10, width, 2), c.border, 1)
                alpha = side.alpha
                if np.isfinite([alpha.low, alpha.value]).all():
                    low, value, high = _NAMES_PX + width * np.clip([alpha.low, alpha.value, alpha.high], 0, 1)
                    canvas.block(QRectF(low, top + 6, high - low, 10), tint(colour, 0.35), 5)
                    canvas.block(QRectF(value - 6, top + 5, 12, 12), colour, 6)
            axis = QRectF(_NAMES_PX, 2 * _LINE_PX, width, 16)
            canvas.text(axis, "0, chance", c.muted, 10, LEFT)
            canvas.text(axis, "alpha", c.muted, 10)
            canvas.text(axis, "perfect, 1", c.muted, 10, RIGHT)


def _figures(side: ClipAgreement) -> str:
    return f"alpha {side.alpha.text()}   ·   same class {side.same_class.text('.0%')}"
