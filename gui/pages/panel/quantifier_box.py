"""Choosing how the panel's opinions are combined."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QSlider

from roadjury.engine.panel.owa import PRESETS, Quantifier
from roadjury.gui.pages.panel.bars import Bar, Bars
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, column, label, named, row, tip
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.panel.store import LIVE

_STEPS = 20


def _set_quantifier(workspace: Workspace, quantifier: Quantifier) -> None:
    workspace.panel.quantifier = quantifier


class QuantifierBox(Choice):
    """The presets as a drop-down that keeps up with the study."""

    def __init__(self, workspace: Workspace, *, only_while_live: bool = True) -> None:
        """`only_while_live` disables it while the trips are judged by a rule base that it cannot change."""
        super().__init__("How opinions are combined", (), lambda chosen: _set_quantifier(workspace, chosen))
        self._store, self._only_while_live = workspace.panel, only_while_live
        workspace.panel_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        current = self._store.quantifier
        options = dict.fromkeys([*PRESETS.values(), current])
        self.set_options(((each.name.capitalize(), each) for each in options), current)
        is_off = self._only_while_live and self._store.in_use()[0] != LIVE
        self.setEnabled(not is_off)
        self.setToolTip(tip("It applies to the study's own, live panel." if is_off else current.explain()))


class QuantifierCard(QFrame):
    """Presets, sliders, the weights that they give, and their meaning in words."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedHeight(130)
        self._workspace = workspace
        self.presets = QuantifierBox(workspace, only_while_live=False)
        self.weights = Bars("Weight of each rating", 74, ("most aggressive rating", "calmest"))
        self.explanation = label(role="caption", wrap=True)
        self.sliders, self._shares = list[QSlider](), [label(), label()]
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for end, name in enumerate(("Set aside the most aggressive", "Set aside the calmest")):
            slider = named(QSlider(Qt.Orientation.Horizontal), name)
            slider.setRange(0, _STEPS - 1)
            slider.setPageStep(2)
            slider.valueChanged.connect(lambda _, end=end: self._slide(end))
            self.sliders.append(slider)
            self._shares[end].setFixedWidth(34)
            for place, widget in enumerate((label(name, "muted"), slider, self._shares[end])):
                grid.addWidget(widget, end, place)
        controls = column(row(label("Combining opinions", "heading"), STRETCH, self.presets), grid, spacing=4)
        layout = column(row((controls, 1), (self.weights, 1), spacing=22), self.explanation, spacing=4)
        layout.setContentsMargins(12, 8, 12, 8)
        self.setLayout(layout)

    def refresh(self, expert_count: int) -> None:
        quantifier = self._workspace.panel.quantifier
        for slider, text, share in zip(
            self.sliders, self._shares, (quantifier.a, 1 - quantifier.b), strict=True
        ):
            with QSignalBlocker(slider):
                slider.setValue(round(share * _STEPS))
            text.setText(f"{share:.0%}")
        weights = quantifier.weights(expert_count)
        self.weights.set_bars([Bar(weight, colours().accent, f"{weight:.0%}") for weight in weights])
        self.explanation.setText(quantifier.explain())

    def _slide(self, moved: int) -> None:
        """Something must be left to average, so one slider pushes the other."""
        steps = [slider.value() for slider in self.sliders]
        steps[1 - moved] = min(steps[1 - moved], _STEPS - 1 - steps[moved])
        _set_quantifier(self._workspace, Quantifier(steps[0] / _STEPS, (_STEPS - steps[1]) / _STEPS))
