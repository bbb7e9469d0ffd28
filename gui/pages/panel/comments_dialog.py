"""The comments that the other experts will see, any of which the facilitator can hold back."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from roadjury.engine.fuzzy.rules import describe_rule
from roadjury.gui.pages.panel.forms import FormDialog
from roadjury.gui.pages.panel.names import name_filter
from roadjury.gui.widgets.basics import column, label, named
from roadjury.sessions.panel.store import PanelStore

_State = Qt.CheckState


class CommentsDialog(FormDialog):
    def __init__(
        self,
        store: PanelStore,
        comments: Sequence[tuple[int, str]],
        parent: QWidget,
        *,
        title: str = "Comments",
        text: str = "Cards that you have already sent out do not change.",
        verb: str = "Save",
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """`comments` are rules with texts. `then` follows once the choice is saved."""
        super().__init__(parent, title, verb, self._save)
        self._store, self._comments, self._then = store, comments, then
        self.list, held = named(QListWidget(), "Comments that circulate"), store.held_comments()
        self.list.setWordWrap(True)
        self.list.setSpacing(3)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        hide_names = name_filter(store)
        for rule, comment in comments:
            item = QListWidgetItem(f"“{hide_names(comment)}”  ·  {describe_rule(rule)}", self.list)
            item.setCheckState(_State.Unchecked if (rule, comment) in held else _State.Checked)
        advice = (
            "Clear the tick of a comment to hold it back, as when it names somebody or gives its author away."
        )
        self.set_form(column(label(text, wrap=True), label(advice, "muted", wrap=True), (self.list, 1)), 720)
        self.resize(760, 460)

    def _save(self) -> None:
        with self._store.study.transaction():
            for row, (rule, comment) in enumerate(self._comments):
                self._store.hold_comment(
                    rule, comment, held=self.list.item(row).checkState() != _State.Checked
                )
        self._then()
