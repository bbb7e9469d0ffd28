"""The set editor: a plot for each input, and the chosen term's corners."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.rules import INPUT_LABELS, TERM_LABELS
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.style.profile import Profile
from roadjury.gui.pages.profile.corner_form import CornerForm
from roadjury.gui.pages.profile.edits import ProfileEdits
from roadjury.gui.pages.profile.set_plot import SetPlot
from roadjury.gui.widgets.basics import STRETCH, Choice, boxed, button, card, column, label, row, scrolled

_HELP = (
    "Drag ◆ to move the boundary between two words, or click a word and drag its corners. "
    "Grey bars: this study's windows, on a square-root scale."
)


class SetsTab(QWidget):
    def __init__(self, edits: ProfileEdits, profile: Profile) -> None:
        super().__init__()
        self._edits, self._profile = edits, profile
        self.plots = [SetPlot(index, variable) for index, variable in enumerate(profile.variables)]
        words = [
            (f"{name.capitalize()}: {word}", (index, term))
            for index, name in enumerate(INPUT_LABELS)
            for term, word in enumerate(TERM_LABELS[index])
        ]
        self.word = Choice("Word to edit", words, lambda _: self._show())
        self.word.setMaxVisibleItems(len(words))
        self.word.choose((0, 2))
        self.form = CornerForm()
        self.hint, self._unit = label(_HELP, "caption", wrap=True), label(role="caption", wrap=True)
        self.undo, self.redo = button("Undo", edits.undo), button("Redo", edits.redo)

        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for index, plot in enumerate(self.plots):
            grid.addWidget(plot, *divmod(index, 2))
            plot.term_picked.connect(partial(self._pick, index))
            plot.dragged.connect(partial(self._preview, index))
            plot.dropped.connect(edits.commit)
            plot.abandoned.connect(edits.abandon)
        self.form.typed.connect(self._type)
        self.picture = boxed(grid)
        # It scrolls, so that a notice above it cannot push the window beyond a small screen.
        form = scrolled(column(self.word, self._unit, self.form, row(self.undo, self.redo), STRETCH))
        form.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side = card((form, 1), self.hint)
        side.setFixedWidth(280)
        self.setLayout(row((card(self.picture, margin=8), 1), side, spacing=10))

    def show_profile(self, profile: Profile) -> None:
        self._profile = profile
        self._show()

    def show_inputs(self, inputs: Floats) -> None:
        for plot, values in zip(self.plots, inputs.T, strict=True):
            plot.show_values(values)

    def _show(self) -> None:
        chosen, term = self.word.value
        for index, (plot, variable) in enumerate(zip(self.plots, self._profile.variables, strict=True)):
            if (plot.variable, plot.term) != (variable, wanted := term if index == chosen else None):
                plot.show_variable(variable, wanted)
        self.form.show_term(self._profile.variables[chosen], term)
        self._unit.setText(f"In {self._profile.variables[chosen].unit}")
        self.undo.setEnabled(self._edits.can_undo)
        self.redo.setEnabled(self._edits.can_redo)

    def _pick(self, index: int, term: int) -> None:
        self.word.choose((index, term))
        self.hint.setText(_HELP)
        self._show()

    def _preview(self, index: int, variable: Variable, obstacle: str) -> None:
        self.hint.setText(f"⚠ It can go no further: {obstacle}." if obstacle else _HELP)
        self._edits.preview(index, variable)

    def _type(self, variable: Variable, obstacle: str) -> None:
        self._preview(self.word.value[0], variable, obstacle)
        self._edits.commit()
        self._show()
