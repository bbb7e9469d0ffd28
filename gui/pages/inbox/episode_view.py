"""One episode: what happened, its traces, its place on the map, and its video."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.motion import Motion
from roadjury.engine.style.episodes import FoundBy
from roadjury.engine.style.verdicts import Verdicts, judge
from roadjury.engine.text import clock
from roadjury.gui.pages.inbox.queue import Item
from roadjury.gui.pages.trip import signal_lanes
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.pages.trip.surroundings import play_episode
from roadjury.gui.pages.trip.trip_route import episode_classes, place_route, street_at
from roadjury.gui.plots.route import RouteView
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.video.view import VideoView
from roadjury.gui.widgets.basics import Figure, boxed, card, column, label, row
from roadjury.sessions.report import wording
from roadjury.sessions.trips.record import TripRecord

_CONTEXT_S = 15
_SIDE_PX = 320


class EpisodeView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: tuple[Item, ShownTrip, Verdicts] | None = None
        self.headline, self.who, self.grounds = label(role="title"), label(), label(role="muted", wrap=True)
        self.log_problem = label(role="caption", wrap=True)
        self.severity = Figure("severity")
        self.severity.setToolTip(
            "A manoeuvre's peak in multiples of its threshold.\n"
            "For speeding, the braking distance in multiples of that at the limit."
        )
        self.timeline, self.route = Timeline("The episode's traces"), RouteView()
        self.video = VideoView(workspace)
        self.route.empty_text = "No positions here."
        for widget in (self.timeline, self.route):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for line in (self.headline, self.who):
            line.setMinimumWidth(1)
        heading = row((column(self.headline, self.who, spacing=1), 1), self.severity)
        traces = card(heading, self.grounds, (self.timeline, 1), self.log_problem, margin=10)
        self._video_card, self._route_card = card(self.video, margin=6), card(self.route, margin=6)
        self._side = boxed(column((self._video_card, 1), (self._route_card, 1), spacing=10))
        self._side.setMinimumWidth(_SIDE_PX)
        self.setLayout(row((traces, 5), (self._side, 3), spacing=10))
        for picker in (self.timeline, self.route):
            picker.time_picked.connect(self.move_cursor)
        self.video.moved.connect(self._mark)

    def show_item(self, item: Item, record: TripRecord, log: Motion | InputError | None) -> None:
        """Draws at once from what the study keeps. `add_log` refines that once the log has been read."""
        workspace, episode = self._workspace, item.episode
        trip = ShownTrip(workspace.trips.measured(record), trip_id=item.trip_id)
        verdicts = judge(trip.measured.windows, workspace.study.jury)
        self._shown = item, trip, verdicts
        self.headline.setText(wording.episode_headline(episode))
        when = wording.moment_text(item.start) if item.start else f"{clock(episode.start_s)} into the trip"
        place = street_at(workspace, trip, episode.peak_s)
        self.who.setText(" · ".join(filter(None, dict.fromkeys([item.driver, when, place, item.trip]))))
        grounds = wording.episode_grounds(episode, verdicts.jury.profile.thresholds)
        road = wording.road_sentences(episode.speed_limit_kmh, episode.limit_source, episode.road_class)
        self.grounds.setText(f"{grounds}.\n{road}")
        self.severity.value.setText(f"{episode.severity:.1f}")
        self.video.set_trip(item.trip_id)
        self._video_card.setVisible(self.video.has_video)
        self.timeline.set_highlight((episode.start_s, episode.end_s))
        self.add_log(log)
        self.timeline.show_all()
        self.route.show_all()
        self.move_cursor(episode.peak_s)

    def add_log(self, log: Motion | InputError | None) -> None:
        assert self._shown
        item, trip, verdicts = self._shown
        trip = replace(trip, motion=log if isinstance(log, Motion) else None)
        self.log_problem.setVisible(isinstance(log, InputError))
        if isinstance(log, InputError):
            self.log_problem.setText(f"These are the seconds that the study keeps, since {log.cause}")
        span_s = (
            max(item.episode.start_s - _CONTEXT_S, 0),
            min(item.episode.end_s + _CONTEXT_S, trip.measured.duration_s),
        )
        lanes = [lane.cropped(span_s) for lane in signal_lanes.motion_lanes(trip, verdicts)]
        if item.episode.found_by != FoundBy.THRESHOLD:
            lanes.append(signal_lanes.style_lane(trip, verdicts))
        self.timeline.set_lanes(lanes, span_s[1], span_s[0])
        route_s = place_route(self.route, self._workspace, trip, span_s)
        self.route.set_classes(*episode_classes(route_s, [item.episode]))
        self._route_card.setVisible(len(route_s) > 0)
        self._side.setVisible(len(route_s) > 0 or self.video.has_video)

    def move_cursor(self, time_s: float) -> None:
        self._mark(time_s)
        self.video.show_moment(time_s)

    def step(self, seconds: float) -> None:
        self.timeline.pick(self.timeline.cursor_s + seconds)

    def play(self) -> None:
        if self.video.is_playing:
            self.video.stop()
        elif self._shown:
            play_episode(self.video, self._shown[0].episode)

    def _mark(self, time_s: float) -> None:
        self.timeline.set_cursor(time_s)
        self.route.set_cursor(time_s)
