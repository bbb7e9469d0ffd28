"""One trip in detail, alone or beside another trip or another rule base."""

from functools import partial
from operator import is_

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from roadjury.engine.kinematics.windows import Status
from roadjury.engine.style.summary import verdict_notes
from roadjury.engine.text import counted
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.trip.choices import journey_options, neighbouring_trips
from roadjury.gui.pages.trip.comparison import Comparison
from roadjury.gui.pages.trip.details import TripDetails
from roadjury.gui.pages.trip.following import Following
from roadjury.gui.pages.trip.judged import JudgedTrip
from roadjury.gui.pages.trip.pane import TripPane
from roadjury.gui.pages.trip.player import Player
from roadjury.gui.pages.trip.playhead import Playhead
from roadjury.gui.pages.trip.source import TripSource
from roadjury.gui.pages.trip.surroundings import Surroundings
from roadjury.gui.plots.base import ask_to_save_picture
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import Choice, boxed, card, column, menu_button, row
from roadjury.gui.widgets.notice import Notice
from roadjury.sessions.panel.store import PUBLISHED
from roadjury.sessions.report.wording import moment_text

_SIDE_PX, _CHOICE_PX = 372, 190
_SIDE_HEIGHTS_PX = [245, 345]


class TripPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Trip")
        self.title.setMinimumWidth(1)
        self._drawn: tuple[object, ...] = ()
        self.source = TripSource(workspace, "trip", self)
        self.following = Following(workspace, self.source, self)
        self.pane, self.player = TripPane(), Player()
        self.comparison = Comparison(workspace, self.pane)
        self.surroundings, self.details = Surroundings(workspace), TripDetails(workspace)
        self.playhead = Playhead(self.pane, self.details, self.surroundings, self.player)
        self.trip_choice = Choice("Trip", on_choose=workspace.show_trip)
        self.journey_choice = Choice("Journey", on_choose=self.playhead.show_span)
        self.verdict_notice = Notice()
        self._lay_out()
        self._connect()

    def refresh(self) -> None:
        workspace = self.workspace
        names = workspace.trips.names()
        if workspace.current_trip_id not in names:
            workspace.current_trip_id = next(iter(names), None)
        listed = neighbouring_trips(names, workspace.current_trip_id)
        self.trip_choice.set_options([(name, key) for key, name in listed.items()], workspace.current_trip_id)
        if not workspace.followed_path:
            self.source.open(workspace.current_trip_id)
        self.comparison.offer(listed)
        self._draw()
        if workspace.wanted_moment_s is not None and self.source.trip:
            moment_s, workspace.wanted_moment_s = workspace.wanted_moment_s, None
            self.playhead.show_moment(moment_s)

    def save_picture(self) -> None:
        if self.source.trip:
            ask_to_save_picture(self._panes, self.source.trip.measured.name)

    def _lay_out(self) -> None:
        choices = self.trip_choice, self.journey_choice, self.comparison.choice
        for choice in choices:
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.setFixedWidth(_CHOICE_PX)
        more = menu_button(
            "More",
            {"Set the speed limit for the range in view…": self._ask_limit, "Save plot…": self.save_picture},
        )
        self._with_trip = boxed(row(*choices[1:], more))
        self.tools.addLayout(row(self.trip_choice, self._with_trip))
        self.verdict_notice.dismiss.hide()
        self._panes = boxed(row((self.pane, 1), (self.comparison.pane, 1), spacing=10))
        self._side = QSplitter(Qt.Orientation.Vertical, handleWidth=10, childrenCollapsible=False)
        self._side.addWidget(self.surroundings)
        self._side.addWidget(card(self.details, margin=8))
        self._side.setSizes(_SIDE_HEIGHTS_PX)
        across = QSplitter(handleWidth=10, childrenCollapsible=False)
        across.addWidget(boxed(column((self._panes, 1), self.player)))
        across.addWidget(self._side)
        across.setStretchFactor(0, 1)
        across.setSizes([1, _SIDE_PX])
        self.body.addWidget(self.verdict_notice)
        self.body.addWidget(across, 1)

    def _connect(self) -> None:
        workspace, source = self.workspace, self.source
        source.opened.connect(self.playhead.rewind)
        source.file_changed.connect(self.details.channels.set_record)
        source.grew.connect(self.playhead.keep_up)
        source.silence_changed.connect(self._show_status)
        for changed in (source.changed, self.comparison.changed, self.details.channels.changed):
            changed.connect(self._draw)
        for each in (source, self.comparison.source):
            each.refusal_changed.connect(partial(self.following.show_refusal, self.notice))
        self.playhead.moved.connect(self._follow_cursor)
        self.pane.span_settled.connect(lambda: self.surroundings.route.set_span(self.pane.chosen_span_s))
        self.player.follow.clicked.connect(self._set_following)
        workspace.follow_requested.connect(source.follow)
        workspace.unfollow_requested.connect(source.stop_following)
        workspace.current_trip_changed.connect(self._leave_followed_log)
        topics = workspace.trips_changed, workspace.roads_changed, workspace.casework_changed
        self.watch(
            workspace.current_trip_changed, workspace.jury_changed, workspace.workload_changed, *topics
        )

    def _ask_limit(self) -> None:
        from roadjury.gui.pages.map.limit_dialog import ask_trip_limit

        if self.pane.trip.trip_id is None:
            self.notice.say("Stop following the log to set a limit for it.")
        else:
            ask_trip_limit(self, self.workspace, self.pane.trip.trip_id, self.pane.chosen_span_s)

    def _leave_followed_log(self) -> None:
        self.following.leave()

    def _draw(self) -> None:
        trip, jury, comparison = self.source.trip, self.workspace.jury, self.comparison
        followed, channels = self.workspace.followed_path, self.details.channels.lanes
        drawn = self._drawn
        self._drawn = trip, jury, comparison.trip, comparison.rule_base, followed, channels
        if drawn and all(map(is_, drawn, self._drawn)):
            return
        self.player.show_following(bool(followed))
        self._with_trip.setEnabled(trip is not None)
        self.trip_choice.setEnabled(self.trip_choice.count() > 0)
        self.trip_choice.setVisible(not followed)
        if trip is None:
            self._show_nothing()
            return
        self.show_content()
        self.title.setText(trip.measured.name)
        judged = JudgedTrip.of(trip, jury, self.workspace.study)
        self.pane.show_trip(judged, channels)
        self.journey_choice.set_options(journey_options(trip), self.journey_choice.value)
        self.journey_choice.setVisible(self.journey_choice.count() > 0)
        self._explain_missing_verdicts()
        self._arrange(side_by_side=bool(comparison.trip or comparison.rule_base))
        self.surroundings.show_trip(judged)
        self.details.show_trip(judged, self.playhead.time_s)
        if self.details.episodes.row < 0:
            self.pane.timeline.set_highlight(None)
        self._show_status()

    def _follow_cursor(self, time_s: float) -> None:
        self.comparison.pane.fill(lambda pane: pane.set_cursor(time_s))
        self._show_status()

    def _show_status(self) -> None:
        """Fills the line under the title, and the replay bar."""
        if not (trip := self.source.trip):
            return
        measured, jury = trip.measured, self.pane.verdicts.jury
        about = [
            moment_text(measured.start_time) if measured.start_time else "No date",
            measured.driver * (measured.driver != measured.name),
            measured.vehicle,
            f"judged by {jury.rule_base.label}, {jury.profile.name} profile",
        ]
        self.subtitle.setText(" · ".join(filter(None, [self.following.status.rstrip("."), *about])))
        is_silent = bool(self.source.silent_s) and self.playhead.time_s >= self.playhead.newest_s
        self.player.show_moment(self.pane.judged, self.playhead.time_s, is_silent=is_silent)

    def _explain_missing_verdicts(self) -> None:
        verdicts = self.pane.verdicts
        if unrated := int(np.count_nonzero(verdicts.status == Status.UNRATED_RULE)):
            text = f"{counted(unrated, 'window')} not judged: your panel has not rated their rules yet."
            use_published = partial(self.workspace.use_rule_base, PUBLISHED)
            self.verdict_notice.say(text, "warning", ("Use the published rules", use_published))
        elif np.isnan(verdicts.score).all() and not self.workspace.followed_path:
            self.verdict_notice.say(str(verdict_notes(verdicts)[0]), "warning")
        else:
            self.verdict_notice.clear()

    def _arrange(self, *, side_by_side: bool) -> None:
        # Hiding comes first, or the window grows to hold all three for a moment.
        (self._side if side_by_side else self.comparison.pane).hide()
        self.pane.set_narrow(side_by_side)
        (self.comparison.pane if side_by_side else self._side).show()
        if side_by_side:
            self.comparison.draw()

    def _show_nothing(self) -> None:
        self.title.setText("Trip")
        self.subtitle.setText("")
        if self.workspace.followed_path:
            text = "The trip appears once the log holds a few seconds of driving."
            self.show_empty("Waiting for data", text, {"Stop following": self.following.stop})
        elif len(self.workspace.trips):
            text = "The study has lost this trip's measurements."
            self.show_empty(
                "Nothing to show", text, {"Read the logs again": self.workspace.command("reread")}
            )
        else:
            text = "Drop a log on this window to see its signals and its verdict."
            command = self.workspace.command
            actions = {"Open a trip…": command("add_trips"), "Try the demo": command("demo")}
            self.show_empty("No trip yet", text, actions)

    def _set_following(self, on: bool) -> None:
        self.player.pause()
        (self.following.start if on else self.following.stop)()
