"""The Rate page: it shows the right screen for whoever sits at the desk."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QInputDialog, QLineEdit, QStackedWidget, QWidget

from roadjury.engine.cards.deck import deck_for
from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.progress import Progress
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.rating.card_view import CardView
from roadjury.gui.pages.rating.clip_view import ClipView
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.pages.rating.keys import is_undo
from roadjury.gui.pages.rating.review_view import ReviewView
from roadjury.gui.pages.rating.sheets import ClipIntroduction, Farewell, Introduction, Lobby
from roadjury.gui.pages.rating.toolbar import Toolbar
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, row
from roadjury.sessions.cards.clip_session import ClipSession
from roadjury.sessions.panel.packs import Pack
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.storage.files import PACK_SUFFIX


class RatePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Rate")
        self.title.setMinimumWidth(1)  # A long name is cut, and does not widen the window.
        self.desk = Desk.of(workspace)
        self._session: RatingSession | None = None
        self._show_again: Callable[[], object] = self.refresh
        self.toolbar = Toolbar(self._show_introduction, self._leave)
        self.toolbar.changed.connect(self._follow_toolbar)
        self.tools.addWidget(self.toolbar)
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
        self.toolbar.setVisible(session is not None)
        self.show_content()
        self._show_storage()
        if session:
            self._seat(session)
            return
        self.title.setText("Rate")
        self.subtitle.setText("Experts judge the rules as cards, here or in a pack on their own PC.")
        if self.workspace.in_rating_mode:
            self._show(QWidget(), self.refresh)
            text = "The expert who was rating has no cards in this file."
            self.show_empty("For the facilitator", text, {"Leave rating mode…": self._leave})
            return
        self._show(Lobby(self.workspace.study, self.desk), self.refresh)
        if not self.workspace.panel.experts():
            actions: dict[str, Callable[[], object]] = {
                "Add experts": partial(self.workspace.go_to, "experts"),
                "Open a pack…": self.workspace.command("open_study"),
            }
            text = "Add the panel's experts first. If you were sent a pack of cards, open that."
            self.show_empty("Nobody to rate yet", text, actions)

    def undo(self) -> None:
        if isinstance(self.view, CardView | ReviewView | ClipView):
            self.view.undo()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The Edit menu, which has the same shortcut, is off in rating mode."""
        if is_undo(event):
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

    # Seating

    def _seated(self) -> RatingSession | None:
        """None once the facilitator has removed the expert or opened another round."""
        session = self.desk.session
        return session if session and session.is_current() else None

    def _seat(self, session: RatingSession) -> None:
        self._prepare(session)
        if not session.open_rules() and ClipSession(session.store, session.expert).clip:
            self._finish(session)
        elif session.has_begun:
            self._show_cards(session)
        else:
            self._show_introduction()

    def _prepare(self, session: RatingSession) -> None:
        """Words the header in the expert's language, and starts working out the cards ahead of them."""
        pack, language, unit = self.desk.pack, self.toolbar.language.value, self.toolbar.unit.value
        tr, study = language.tr, session.store.study
        deck = deck_for(study.profile, unit, session.store.card_settings.road_limit_kmh)
        self._presentation = Presentation(deck, unit, language)
        place = tr(
            "{study}, round {round}", study=pack.study_name if pack else study.name, round=session.round
        )
        self.title.setText(session.expert.name)
        self.subtitle.setText(" · ".join(filter(None, (place, language.provenance))))
        way_out = tr("Leave rating mode…") if self.workspace.in_rating_mode else tr("Change expert")
        self.toolbar.leave_button.setText(tr("Close the pack") if pack else way_out)
        rules = [*session.coming_rules, *range(RULE_COUNT)]

        def work_out_cards(progress: Progress) -> None:
            for done, rule in enumerate(rules):
                progress(done / len(rules))
                deck.card(rule)

        self.workspace.jobs.run("cards", "", work_out_cards, lambda _: None)

    def _follow_panel(self) -> None:
        """A seated expert's own answers must not rebuild the cards."""
        if not (self._session and self._session is self._seated() and self.isVisible()):
            self.mark_stale()

    def _follow_toolbar(self) -> None:
        if self._session:
            self._prepare(self._session)
            self._show_again()

    # The screens

    def _show(self, view: QWidget, show_again: Callable[[], object]) -> None:
        """`show_again` builds the same screen anew, as after a change of language."""
        self._keep_comment()
        old, self._show_again = self.view, show_again
        self._screens.addWidget(view)
        self._screens.setCurrentWidget(view)
        if old:
            self._screens.removeWidget(old)
            old.deleteLater()
        self._redraw()
        view.setFocus()

    def _show_introduction(self) -> None:
        if session := self._session:
            self._show(
                Introduction(session, self._presentation, partial(self._begin, session)),
                self._show_introduction,
            )

    def _begin(self, session: RatingSession, is_short: bool, with_practice: bool) -> None:
        session.begin(is_short=is_short)
        self._show_storage()
        self._show_cards(session, 0 if with_practice else None)

    def _show_cards(self, session: RatingSession, practice: int | None = None) -> None:
        if session.rule is None:
            self._show_review(session)
            return
        view = CardView(session, self._presentation, practice)
        view.stepped.connect(partial(self._after_step, session))
        view.review_requested.connect(partial(self._show_review, session))
        self._show(view, lambda: self._show_cards(session, view.practice))

    def _show_review(self, session: RatingSession) -> None:
        def resume() -> None:
            if session.rule is None:
                session.go_to_first_open()
            self._show_cards(session)

        view = ReviewView(session, self._presentation)
        view.stepped.connect(partial(self._after_step, session))
        view.cards_requested.connect(resume)
        view.finished.connect(partial(self._finish, session))
        self._show(view, partial(self._show_review, session))
        if session.rule is not None:
            view.grid.select(session.rule)

    def _finish(self, session: RatingSession, clips: ClipSession | None = None) -> None:
        """After the cards come the check round's clips, while any are open, and then the thanks."""
        clips, language = clips or ClipSession(session.store, session.expert), self._presentation.language
        (done, total), review = clips.progress(), partial(self._show_review, session)

        def back_to_last_clip() -> None:
            clips.back()
            self._show_clips(session, clips)

        view: QWidget
        if done < total:
            view = ClipIntroduction(total - done, language, partial(self._show_clips, session, clips), review)
        else:
            view = Farewell(
                session, language, self.desk, review, back_to_last_clip if clips.can_go_back else None
            )
        self._show(view, partial(self._finish, session, clips))

    def _show_clips(self, session: RatingSession, clips: ClipSession) -> None:
        view = ClipView(clips, self._presentation, self.workspace if self.desk.shows_video else None)
        view.stepped.connect(partial(self._after_step, session))
        self._show(view, partial(self._show_clips, session, clips))

    def _after_step(self, session: RatingSession) -> None:
        if isinstance(self.view, CardView) and session.rule is None:
            self._show_review(session)
        elif isinstance(self.view, ClipView) and self.view.clips.clip is None:
            self._finish(session, self.view.clips)
        else:
            self._redraw()
        self._show_storage()

    def _redraw(self) -> None:
        if isinstance(self.view, CardView | ClipView):
            self.view.stage.set_moving(self.toolbar.animate.isChecked())
        if isinstance(self.view, CardView | ReviewView | ClipView):
            self.view.refresh()

    # Saving and leaving

    def _keep_comment(self) -> None:
        if isinstance(self.view, CardView | ReviewView):
            self.view.comment.commit()

    def _show_storage(self) -> None:
        """The window watches over the study; a pack is this page's charge."""
        tr = self.toolbar.language.value.tr
        if (pack := self.desk.pack) and pack.problem:
            text = tr("Your answers cannot be saved. Nothing is lost while this window stays open.")
            action = tr("Save elsewhere…"), partial(self._save_elsewhere, pack)
            self.notice.say(f"{text} ({pack.problem})", "error", action)
        else:
            self.notice.clear()

    def _save_elsewhere(self, pack: Pack) -> None:
        title = self.toolbar.language.value.tr("Save your answers as")
        if path := dialogs.ask_save_path(self, title, pack.name, {PACK_SUFFIX: "RoadJury"}):
            pack.save_as(path)
            self._show_storage()

    def _may_leave(self) -> bool:
        self._keep_comment()
        if not (pack := self.desk.pack) or not pack.has_unsaved_changes:
            return True
        tr = self.toolbar.language.value.tr
        text = tr("Your latest answers exist only in this window. “Save elsewhere” keeps them.")
        return dialogs.confirm(self, tr("Answers not saved"), text, tr("Discard answers"), tr("Cancel"))

    def _leave(self) -> None:
        had_pack = self.desk.pack is not None
        is_guarded = self.workspace.in_rating_mode and not had_pack
        if self._may_leave() and (not is_guarded or self._admit_facilitator()):
            self.desk.clear()
            if had_pack:
                self.workspace.go_to("start")

    def _admit_facilitator(self) -> bool:
        """Asks for the PIN, if there is one, and unlocks the desk with it."""
        tr = self.toolbar.language.value.tr
        title = tr("Leave rating mode…").rstrip("… ")
        if not self.desk.is_locked:
            text = tr("This shows the other experts' answers, so it is for the facilitator only.")
            return dialogs.confirm(self, title, text, tr("I am the facilitator"), tr("Cancel"))
        pin, accepted = QInputDialog.getText(
            self, title, tr("Facilitator's PIN:"), QLineEdit.EchoMode.Password
        )
        if accepted and not self.desk.unlock(pin):
            self.notice.error(tr("That is not the facilitator's PIN."))
        return not self.desk.is_locked
