"""One trip in detail, alone or beside another trip or another rule base."""

from dataclasses import replace
from functools import partial
from operator import is_

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShortcut

from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.kinematics.motion import HORIZON_S
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.style.episodes import Episode
from roadjury.engine.style.summary import verdict_notes
from roadjury.engine.style.verdicts import Verdicts, judge
from roadjury.engine.text import counted
from roadjury.gui.pages.importing.dialog import choose_columns
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.trip.details import TripDetails
from roadjury.gui.pages.trip.pane import TripPane
from roadjury.gui.pages.trip.player import Player
from roadjury.gui.pages.trip.source import TripSource
from roadjury.gui.plots.base import ask_to_save_picture
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import Choice, boxed, button, column, row
from roadjury.gui.widgets.deferred import Deferred
from roadjury.gui.widgets.notice import Notice, cause_of
from roadjury.sessions.panel.store import PUBLISHED

_EPISODE_CONTEXT_S = 30
_LIVE = f"Live: the last {HORIZON_S / 60:g} minutes are provisional. "


class TripPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Trip")
        self.title.setMinimumWidth(1)
        self.cursor_s, self._sharing = 0.0, False
        self._drawn: tuple[object, ...] = ()
        self._rule_bases: dict[str, RuleBase] = {}
        self.source, self._other_source = (
            TripSource(workspace, "trip", self),
            TripSource(workspace, "other trip", self),
        )
        self.pane, self.other_pane = TripPane(), Deferred(self._build_other_pane)
        self.details, self.player = TripDetails(workspace), Player()
        self.trip_choice = Choice("Trip", on_choose=workspace.show_trip)
        self.beside = Choice("Compare with", on_choose=lambda _: self._compare())
        for choice in (self.trip_choice, self.beside):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.setFixedWidth(215)
        self._choices = boxed(row(self.trip_choice, self.beside, button("Save plot…", self.save_picture)))
        self.tools.addWidget(self._choices)
        self._panes = boxed(row((self.pane, 1), (self.other_pane, 1), spacing=10))
        self.verdict_notice = Notice()
        self.verdict_notice.dismiss.hide()
        self.body.addWidget(self.verdict_notice)
        self.body.addLayout(row((column((self._panes, 1), self.player), 1), self.details, spacing=10))
        self.other_pane.hide()

        self.source.opened.connect(self._rewind)
        self.source.grew.connect(self._keep_up)
        for source in (self.source, self._other_source):
            source.changed.connect(self._draw)
            source.problem_changed.connect(self._show_problem)
        self.pane.timeline.time_picked.connect(self.move_cursor)
        self.pane.span_settled.connect(self._mark_span_on_route)
        self.details.route.time_picked.connect(self.move_cursor)
        self.details.episode_chosen.connect(self._show_episode)
        self.player.advanced.connect(self._advance)
        self.player.follow.clicked.connect(self._set_following)
        shortcut = QShortcut(Qt.Key.Key_Space, self.pane.timeline, self.player.toggle)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        workspace.follow_requested.connect(self.source.follow)
        workspace.unfollow_requested.connect(self.source.stop_following)
        workspace.current_trip_changed.connect(self._leave_followed_log)
        self.watch(
            workspace.current_trip_changed,
            workspace.trips_changed,
            workspace.jury_changed,
            workspace.workload_changed,
        )

    def refresh(self) -> None:
        workspace = self.workspace
        names = workspace.trips.names()
        if workspace.current_trip_id not in names:
            workspace.current_trip_id = next(iter(names), None)
        self.trip_choice.set_options(
            [(name, trip_id) for trip_id, name in names.items()], workspace.current_trip_id
        )
        rule_bases = [
            each
            for each in workspace.panel.rule_bases().values()
            if each.label != workspace.jury.rule_base.label
        ]
        self._rule_bases = {each.name: each for each in rule_bases}
        others = [
            (f"Trip: {name}", trip_id)
            for trip_id, name in names.items()
            if trip_id != workspace.current_trip_id
        ]
        rules = [(f"Rules: {name}", name) for name in self._rule_bases]
        self.beside.set_options([("Compare with…", None), *rules, *others], self.beside.value)
        if not self.workspace.followed_path:
            self.source.open(workspace.current_trip_id)
        self._compare()

    def move_cursor(self, time_s: float) -> None:
        """Every view follows; the plots scroll if they must."""
        self.cursor_s = time_s
        start_s, end_s = self.pane.timeline.span_s
        if not start_s <= time_s <= end_s:
            self.pane.timeline.set_span(time_s - 0.1 * (end_s - start_s), time_s + 0.9 * (end_s - start_s))
        for view in (self.pane, self.details):
            view.set_cursor(time_s)
        self.other_pane.fill(lambda pane: pane.set_cursor(time_s))
        self.player.show_moment(self.pane.trip, self.pane.verdicts, self.cursor_s)

    def save_picture(self) -> None:
        if self.source.trip:
            ask_to_save_picture(self._panes, self.source.trip.measured.name)

    def _build_other_pane(self) -> TripPane:
        other_pane = TripPane()
        other_pane.set_narrow(True)
        other_pane.timeline.time_picked.connect(self.move_cursor)
        for pane, other in ((self.pane, other_pane), (other_pane, self.pane)):
            pane.timeline.hovered.connect(other.timeline.set_hover)
            pane.timeline.span_changed.connect(partial(self._share_span, pane, other))
        return other_pane

    def _compare(self) -> None:
        choice = self.beside.value
        self._other_source.open(choice if isinstance(choice, int) else None)
        self._draw()

    def _draw(self) -> None:
        trip, jury = self.source.trip, self.workspace.jury
        other_rules = self._rule_bases.get(self.beside.value)
        other = trip if other_rules else self._other_source.trip
        drawn, self._drawn = self._drawn, (trip, jury, other, other_rules, self.workspace.followed_path)
        if drawn and all(map(is_, drawn, self._drawn)):
            return
        self.player.show_following(bool(self.workspace.followed_path))
        self._choices.setEnabled(trip is not None)
        self.trip_choice.setVisible(not self.workspace.followed_path)
        if trip is None:
            self._show_nothing()
            return
        self.show_content()
        self.title.setText(trip.measured.name)
        live = _LIVE * bool(self.workspace.followed_path)
        self.subtitle.setText(
            f"{live}Judged by {jury.rule_base.label}, with the {jury.profile.name} profile."
        )
        verdicts = judge(trip.measured.windows, jury)
        self.pane.show_trip(trip, verdicts)
        self._explain_missing_verdicts(verdicts)
        self._arrange(side_by_side=other is not None)
        if other:
            other_jury = replace(jury, rule_base=other_rules or jury.rule_base)
            # Fitting its plots to another trip must not move those that the user has set.
            with QSignalBlocker(self.other_pane.content.timeline):
                self.other_pane.content.show_trip(other, judge(other.measured.windows, other_jury))
            self.pane.match_scales(self.other_pane.content)
            self.other_pane.content.match_scales(self.pane)
            self._share_span(self.pane, self.other_pane.content)
        self.details.show_trip(trip, verdicts, self.cursor_s)
        self.player.show_moment(self.pane.trip, self.pane.verdicts, self.cursor_s)

    def _explain_missing_verdicts(self, verdicts: Verdicts) -> None:
        if unrated := int(np.count_nonzero(verdicts.status == Status.UNRATED_RULE)):
            text = f"{counted(unrated, 'window')} not judged: your panel has not rated their rules yet."
            self.verdict_notice.say(
                text, "warning", ("Use the published rules", partial(self.workspace.use_rule_base, PUBLISHED))
            )
        elif np.isnan(verdicts.score).all() and not self.workspace.followed_path:
            self.verdict_notice.say(str(verdict_notes(verdicts)[0]), "warning")
        else:
            self.verdict_notice.clear()

    def _arrange(self, *, side_by_side: bool) -> None:
        # Hiding comes first, or the window grows to hold all three for a moment.
        (self.details if side_by_side else self.other_pane).hide()
        self.pane.set_narrow(side_by_side)
        (self.other_pane if side_by_side else self.details).show()

    def _show_nothing(self) -> None:
        self.title.setText("Trip")
        self.subtitle.setText("")
        if self.workspace.followed_path:
            self.show_empty(
                "Waiting for data",
                "The trip appears once the log holds a few seconds of driving.",
                {"Stop following": partial(self._set_following, False)},
            )
        else:
            actions = {
                "Open a trip…": self.workspace.command("add_trips"),
                "Try the demo": self.workspace.command("demo"),
            }
            self.show_empty(
                "No trip yet", "Drop a log on this window to see its signals and its verdict.", actions
            )

    def _rewind(self) -> None:
        """A trip opens whole, with the cursor on its most aggressive moment."""
        self.player.pause()
        self.pane.timeline.show_all()
        self.details.route.show_all()
        score, (start_s, end_s) = self.pane.verdicts.score, self.pane.trip.cells_s
        peak = np.nanargmax(score) if np.isfinite(score).any() else None
        self.move_cursor(0.0 if peak is None else float(start_s[peak] + end_s[peak]) / 2)

    def _keep_up(self) -> None:
        if len(ends_s := self.pane.trip.cells_s[1]):
            self.move_cursor(float(ends_s[-1]) - 0.1)

    def _advance(self, seconds: float) -> None:
        duration_s = self.pane.timeline.duration_s
        time_s = seconds + (0.0 if self.cursor_s >= duration_s else self.cursor_s)
        if time_s >= duration_s:
            self.player.pause()
        self.move_cursor(min(time_s, duration_s))

    def _share_span(self, pane: TripPane, other: TripPane, *_: float) -> None:
        """Trips of different lengths are both shown whole, or else over the same times."""
        if self.other_pane.isVisible() and not self._sharing:
            self._sharing = True
            if pane.timeline.shows_all:
                other.timeline.show_all()
            else:
                other.timeline.set_span(*pane.timeline.span_s)
            self._sharing = False

    def _mark_span_on_route(self) -> None:
        self.details.route.set_span(None if self.pane.timeline.shows_all else self.pane.timeline.span_s)

    def _show_episode(self, episode: Episode) -> None:
        self.pane.timeline.set_span(episode.start_s - _EPISODE_CONTEXT_S, episode.end_s + _EPISODE_CONTEXT_S)
        start_s, end_s = self.pane.trip.cells_s
        self.move_cursor(float(start_s[episode.peak_window] + end_s[episode.peak_window]) / 2)

    def _set_following(self, on: bool) -> None:
        """Stopping puts the log, as it now stands, into the study."""
        if on and (record := self.workspace.trips.record(self.workspace.current_trip_id)):
            self.player.pause()
            self.source.follow(record.file)
        elif path := self.workspace.followed_path:
            self.source.stop_following()
            self.workspace.importer.add([path])

    def _leave_followed_log(self) -> None:
        if (path := self.workspace.followed_path) and self.source.trip:
            self.workspace.importer.add_quietly(path)
        self.source.stop_following()

    def _show_problem(self, problem: str) -> None:
        action = None
        if problem and (path := self.workspace.followed_path) and problem.startswith(str(path)):
            problem = f"{path.name}: {cause_of(problem, path)}"
            action = (
                "Choose columns and units…",
                partial(choose_columns, self, self.workspace, path),
            )
        if not problem:
            self.notice.clear()
        elif problem != self.notice.text:
            self.notice.say(problem, "warning", action)
