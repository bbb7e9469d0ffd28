"""The fleet's episodes, worst first, to be confirmed, dismissed, noted or coached by keyboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent, QUndoCommand, QUndoStack

from roadjury.engine.progress import Progress
from roadjury.engine.style.explain import CAUSES
from roadjury.engine.text import clock
from roadjury.gui.pages.fleet.filter_bar import FilterBar
from roadjury.gui.pages.inbox.episode_view import EpisodeView
from roadjury.gui.pages.inbox.prefetch import MotionPrefetch
from roadjury.gui.pages.inbox.queue import STATES, EpisodeQueue, Item
from roadjury.gui.pages.inbox.review_bar import ReviewBar
from roadjury.gui.pages.page import Page
from roadjury.gui.plots.episode_list import EpisodeLine, EpisodeList
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import Choice, boxed, column, label, row
from roadjury.sessions.casework.reviews import Decision, Review
from roadjury.sessions.report import wording

_LIST_PX = 320
_PREFETCHED_ROWS = 4
_KEYS = "↑ ↓ choose  ·  ← → step  ·  Space plays the video  ·  Enter opens the trip  ·  Ctrl+Z undoes"


class _Reviewing(QUndoCommand):
    def __init__(
        self, action: str, item: Item, review: Review, write: Callable[[Item, Review], None]
    ) -> None:
        super().__init__(action)
        self._item, self._review, self._write = item, review, write

    def redo(self) -> None:
        self._write(self._item, self._review)

    def undo(self) -> None:
        self._write(self._item, self._item.review)


class InboxPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Inbox")
        self.queue: EpisodeQueue | None = None
        self.item: Item | None = None
        self._is_writing = False
        self._history, self._prefetch = QUndoStack(self), MotionPrefetch(workspace, self)
        self.filters = FilterBar()
        self.state = Choice("State", STATES.items(), lambda _: self.refresh())
        self.state.choose(Decision.OPEN.value)
        kinds = [("All kinds", None), *((wording.kind_title(cause), cause) for cause in CAUSES)]
        self.kind = Choice("Kind of episode", kinds, lambda _: self.refresh())
        self.list = EpisodeList("Episodes, the worst first", detail_lines=1)
        self.view, self.bar = EpisodeView(workspace), ReviewBar()
        self._review_area = boxed(column((self.view, 1), self.bar, label(_KEYS, "caption")))
        policy = self._review_area.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._review_area.setSizePolicy(policy)
        self._review_area.hide()
        self.tools.addWidget(self.filters)
        listing = boxed(column(row(self.state, (self.kind, 1)), (self.list, 1)))
        listing.setFixedWidth(_LIST_PX)
        self.body.addLayout(row(listing, (self._review_area, 1), spacing=10))
        self._connect()

    def refresh(self) -> None:
        """The list stays put during the user's own reviews and typing, and catches up on the next visit."""
        if self._is_writing or self.bar.note.hasFocus():
            self._stale = True
        else:
            self._load(self.item)

    def undo(self) -> None:
        self.bar.save_note()
        if self._history.canUndo():
            self.workspace.message.emit(f"Undid the {self._history.undoText()}")
            self._history.undo()

    def redo(self) -> None:
        self._history.redo()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.list.setFocus()

    def _connect(self) -> None:
        workspace, bar = self.workspace, self.bar
        self.filters.changed.connect(workspace.select)
        self.list.chosen.connect(self._show_row)
        self.list.doubleClicked.connect(self._open_trip)
        bar.decided.connect(self._decide)
        bar.typing_ended.connect(self.list.setFocus)
        self._prefetch.arrived.connect(self._add_log)
        self._add_keys()
        workspace.inbox_requested.connect(self._show_driver)
        workspace.trips_changed.connect(self._forget_logs)
        topics = workspace.trips_changed, workspace.casework_changed, workspace.roads_changed
        self.watch(workspace.selection_changed, workspace.jury_changed, workspace.video_changed, *topics)

    def _add_keys(self) -> None:
        """Letters review only from the list and the episode: in a drop-down they choose a name."""
        bar, view = self.bar, self.view
        reviewing: dict[str, Callable[[], object]] = {
            "C": bar.confirm.click,
            "D": bar.dismiss.click,
            "K": bar.coached.click,
            "R": bar.reopen.click,
            "N": bar.note.setFocus,
        }
        steps = {"Left": partial(view.step, -1), "Right": partial(view.step, 1)}
        looking: dict[str, Callable[[], object]] = {
            "Return": self._open_trip,
            "Enter": self._open_trip,
            "Space": view.play,
            **steps,
        }
        for parent, keys in ((self.list, reviewing | looking), (view, reviewing)):
            for key, action in keys.items():
                shortcut = QShortcut(QKeySequence(key), parent, partial(self._on_episode, action))
                shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
                shortcut.setAutoRepeat(key in steps)
        for choice in self.findChildren(Choice):
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _on_episode(self, action: Callable[[], object]) -> None:
        if self.item:
            action()

    def _show_driver(self, driver: str | None) -> None:
        self.workspace.select(replace(self.workspace.selection, driver=driver))

    def _forget_logs(self) -> None:
        if not self._is_writing:
            self._prefetch.clear()

    def _load(self, wanted: Item | None) -> None:
        study, selection, state, cause = (
            self.workspace.study,
            self.workspace.selection,
            self.state.value,
            self.kind.value,
        )

        def work(progress: Progress) -> EpisodeQueue:
            return EpisodeQueue(study.fleet.load(progress, selection), state, cause)

        self.workspace.jobs.run("inbox", "Listing the episodes", work, partial(self._show_queue, wanted))

    def _show_queue(self, wanted: Item | None, queue: EpisodeQueue) -> None:
        if self.bar.save_note():
            self._load(self.item)
            return
        self.queue, self.item = queue, None
        self.filters.offer(queue.fleet)
        self.filters.show_selection(self.workspace.selection)
        if not len(self.workspace.trips):
            text, command = "Episodes from all your trips wait here for review.", self.workspace.command
            self.show_empty(
                "No trips yet", text, {"Add trips…": command("add_trips"), "Try the demo": command("demo")}
            )
            self.subtitle.setText("")
            return
        self.show_content()
        self.list.empty_text = (
            "No episodes of this kind." if self.state.value != Decision.OPEN else "Nothing to review."
        )
        self.list.set_rows(len(queue), lambda row: _line(queue[row]))
        self._review_area.setVisible(len(queue) > 0)
        self._count()
        if len(queue):
            self._go_to((wanted and queue.row_of(wanted)) or 0)

    def _go_to(self, row: int) -> None:
        self.list.mark(row)
        self._show_row(row)

    def _show_row(self, row: int) -> None:
        assert self.queue is not None
        self.bar.save_note()
        self.item = item = self.queue[row]
        self.bar.show_review(item.review)
        if record := self.workspace.trips.record(item.trip_id):
            self.view.show_item(item, record, self._prefetch.get(item.trip_id))
        self._prefetch.want(self.queue.trip_ids_from(row, _PREFETCHED_ROWS))

    def _add_log(self, trip_id: int) -> None:
        if self.item and self.item.trip_id == trip_id:
            self.view.add_log(self._prefetch.get(trip_id))

    def _open_trip(self) -> None:
        if self.item:
            self.workspace.show_trip(self.item.trip_id, self.item.episode.peak_s)

    def _decide(self, review: Review, action: str, go_on: bool) -> None:
        if self.item and self.queue is not None:
            self._history.push(_Reviewing(action, self.item, review, self._write))
            if go_on and (row := self.list.row + 1) < len(self.queue):
                self._go_to(row)

    def _write(self, item: Item, review: Review) -> None:
        """Changes a review in the study and in its row, and turns to that episode if another is on show."""
        self._is_writing = True
        try:
            self.workspace.study.casework.put(item.trip_id, item.episode, review)
        finally:
            self._is_writing = False
        queue = self.queue
        row = None if queue is None else queue.row_of(item)
        if queue is None or row is None or "inbox" in self.workspace.jobs.running:
            self._load(item)
        if queue is not None and row is not None:
            is_on_show = self.item is queue[row]
            queue.set_review(row, review)
            self.list.viewport().update()
            self._count()
            if is_on_show:
                self.item = queue[row]
                self.bar.show_review(review)
            else:
                self._go_to(row)

    def _count(self) -> None:
        assert self.queue is not None
        words = {Decision.OPEN: "to review", Decision.CONFIRMED: "confirmed", Decision.DISMISSED: "dismissed"}
        self.subtitle.setText(
            " · ".join(f"{self.queue.counts[each]:,} {word}" for each, word in words.items())
        )


def _line(item: Item) -> EpisodeLine:
    episode = item.episode
    when = wording.short_moment_text(item.start) if item.start else clock(episode.start_s)
    return EpisodeLine(episode, item.review, (f"{when} · {item.driver}",))
