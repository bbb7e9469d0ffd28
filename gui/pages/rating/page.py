"""The Rate page: it shows the right screen for whoever sits at the desk."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QCheckBox, QInputDialog, QLineEdit, QStackedWidget, QWidget

from roadjury.engine.panel.scenes import KMH, SPEED_UNITS, Scene, rule_scenes
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.rating.card_view import CardView
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.pages.rating.review_view import ReviewView
from roadjury.gui.pages.rating.sheets import Farewell, Introduction, Lobby
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs, preferences
from roadjury.gui.widgets.basics import STRETCH, Choice, button, row
from roadjury.sessions.panel.packs import Pack
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.storage.files import PACK_SUFFIX


class RatePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Rate")
        self.title.setMinimumWidth(1)  # A long name is cut, and does not widen the window.
        self.desk = Desk.of(workspace)
        self._session: RatingSession | None = None
        self._scenes: list[Scene] = []
        self.unit = Choice("Unit of speed", SPEED_UNITS.items(), lambda _: self._set_preferences())
        self.unit.choose(SPEED_UNITS.get(preferences.get("card_unit", ""), KMH))
        self.animate = QCheckBox("Animate")
        self.animate.setChecked(preferences.get("card_animation", True))
        self.animate.clicked.connect(self._set_preferences)
        self.help_button = button("Introduction", self._show_introduction, "quiet")
        self.leave_button = button("", self._leave)
        self._session_tools = (self.animate, self.unit, self.help_button, self.leave_button)
        for tool in self._session_tools:
            self.tools.addWidget(tool)
        self._screens = QStackedWidget()
        self._screens.setMaximumWidth(1440)
        self.body.addLayout(row(STRETCH, (self._screens, 1000), STRETCH, spacing=0))
        self.watch(self.desk.changed, workspace.profile_changed)
        workspace.panel_changed.connect(self._follow_panel)

    @property
    def view(self) -> QWidget:
        return self._screens.currentWidget()

    def refresh(self) -> None:
        self._session = session = self._seated()
        for tool in self._session_tools:
            tool.setVisible(session is not None)
        self.show_content()
        self._show_storage()
        if session:
            self._seat(session)
            return
        self.title.setText("Rate")
        self.subtitle.setText("Experts judge the rules as cards, here or in a pack on their own PC.")
        self._show(Lobby(self.workspace.panel, self.desk))
        if not self.workspace.panel.experts():
            actions: dict[str, Callable[[], object]] = {
                "Add experts": partial(self.workspace.go_to, "experts"),
                "Open a pack…": self.workspace.command("open_study"),
            }
            text = "Add the panel's experts first. If you were sent a pack of cards, open that."
            self.show_empty("Nobody to rate yet", text, actions)

    def undo(self) -> None:
        if isinstance(self.view, CardView | ReviewView):
            self.view.undo()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The Edit menu, which has the same shortcut, is off in rating mode."""
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.window().installEventFilter(self)
        self.view.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Before the window closes: keeps a comment that is being typed, and asks about an unsaved pack."""
        if event.type() != QEvent.Type.Close or not self.isVisible() or self._may_leave():
            return False
        event.ignore()
        return True

    def _seated(self) -> RatingSession | None:
        """None once the facilitator has removed the expert or opened another round."""
        session = self.desk.session
        return session if session and session.is_current() else None

    def _seat(self, session: RatingSession) -> None:
        pack = self.desk.pack
        study_name = pack.study_name if pack else session.store.study.name
        self.title.setText(session.expert.name)
        self.subtitle.setText(f"{study_name}, round {session.round}")
        way_out = "Leave rating mode…" if self.workspace.in_rating_mode else "Change expert"
        self.leave_button.setText("Close the pack" if pack else way_out)
        self._scenes = rule_scenes(session.store.study.profile, self.unit.value)
        if session.has_begun:
            self._show_cards(session)
        else:
            self._show_introduction()

    def _show(self, view: QWidget) -> None:
        self._keep_comment()
        old = self.view
        self._screens.addWidget(view)
        self._screens.setCurrentWidget(view)
        if old:
            self._screens.removeWidget(old)
            old.deleteLater()
        self._redraw()
        view.setFocus()

    def _show_introduction(self) -> None:
        if session := self._session:
            self._show(Introduction(session, partial(self._begin, session)))

    def _begin(self, session: RatingSession, is_short: bool, with_practice: bool) -> None:
        session.begin(is_short=is_short)
        self._show_storage()
        self._show_cards(session, with_practice=with_practice)

    def _show_cards(self, session: RatingSession, *, with_practice: bool = False) -> None:
        if session.rule is None:
            self._show_review(session)
            return
        view = CardView(session, self._scene_of)
        view.practice = 0 if with_practice else None
        view.stepped.connect(partial(self._after_step, session))
        view.review_requested.connect(partial(self._show_review, session))
        self._show(view)

    def _show_review(self, session: RatingSession) -> None:
        def resume() -> None:
            if session.rule is None:
                session.go_to_first_open()
            self._show_cards(session)

        review_again = partial(self._show_review, session)
        view = ReviewView(session, self._scene_of)
        view.stepped.connect(partial(self._after_step, session))
        view.cards_requested.connect(resume)
        view.finished.connect(lambda: self._show(Farewell(session, self.desk, review_again)))
        self._show(view)
        if session.rule is not None:
            view.grid.select(session.rule)

    def _scene_of(self, rule: int) -> Scene:
        return self._scenes[rule]

    def _after_step(self, session: RatingSession) -> None:
        if isinstance(self.view, CardView) and session.rule is None:
            self._show_review(session)
        else:
            self._redraw()
        self._show_storage()

    def _follow_panel(self) -> None:
        """A seated expert's own answers must not rebuild the cards."""
        if not (self._session and self._session is self._seated() and self.isVisible()):
            self.mark_stale()

    def _redraw(self) -> None:
        if isinstance(self.view, CardView):
            self.view.road.set_moving(self.animate.isChecked())
        if isinstance(self.view, CardView | ReviewView):
            self.view.refresh()

    def _set_preferences(self) -> None:
        preferences.put("card_unit", self.unit.value.name)
        preferences.put("card_animation", self.animate.isChecked())
        if self._session:
            self._scenes = rule_scenes(self._session.store.study.profile, self.unit.value)
        self._redraw()
        self.view.setFocus()

    def _keep_comment(self) -> None:
        if isinstance(self.view, CardView | ReviewView):
            self.view.comment.commit()

    def _show_storage(self) -> None:
        """The window watches over the study; a pack is this page's charge."""
        if (pack := self.desk.pack) and pack.problem:
            text = f"{pack.problem}. Nothing is lost while this window stays open."
            self.notice.say(text, "error", ("Save elsewhere…", partial(self._save_elsewhere, pack)))
        else:
            self.notice.clear()

    def _save_elsewhere(self, pack: Pack) -> None:
        if path := dialogs.ask_save_path(
            self, "Save your answers as", pack.name, {PACK_SUFFIX: "Expert pack"}
        ):
            pack.save_as(path)
            self._show_storage()

    def _may_leave(self) -> bool:
        self._keep_comment()
        if not (pack := self.desk.pack) or not pack.has_unsaved_changes:
            return True
        text = (
            f"{pack.problem}.\n\nYour latest answers exist only in this window. “Save elsewhere” keeps them."
        )
        return dialogs.confirm(self, "Answers not saved", text, "Discard answers")

    def _leave(self) -> None:
        is_guarded = self.workspace.in_rating_mode and not self.desk.pack
        if self._may_leave() and (not is_guarded or self._is_facilitator()):
            had_pack = self.desk.pack is not None
            self.desk.clear()
            if had_pack:
                self.workspace.go_to("start")

    def _is_facilitator(self) -> bool:
        title = "Leave rating mode"
        if not self.desk.pin:
            text = "This shows the other experts' answers, so it is for the facilitator only."
            return dialogs.confirm(self, title, text, "I am the facilitator")
        pin, accepted = QInputDialog.getText(self, title, "Facilitator's PIN:", QLineEdit.EchoMode.Password)
        if accepted and pin != self.desk.pin:
            self.notice.error("That is not the facilitator's PIN.")
        return accepted and pin == self.desk.pin
