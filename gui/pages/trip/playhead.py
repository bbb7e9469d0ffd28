"""The cursor of the Trip page, which the plots, the tabs, the route, the video and the replay all share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut

from roadjury.engine.style.episodes import Episode
from roadjury.gui.pages.trip.details import EPISODES, WHY, TripDetails
from roadjury.gui.pages.trip.pane import TripPane
from roadjury.gui.pages.trip.player import Player
from roadjury.gui.pages.trip.surroundings import Surroundings

_EPISODE_CONTEXT_S = 30
_SCROLLED_LEAD = 0.1
"""After the plots scroll to the cursor, this share of them lies before it."""
_INSIDE_WINDOW_S = 0.1


class Playhead(QObject):
    moved = Signal(float)

    def __init__(
        self, pane: TripPane, details: TripDetails, surroundings: Surroundings, player: Player
    ) -> None:
        super().__init__(pane)
        self._pane, self._details, self._surroundings, self._player = pane, details, surroundings, player
        self._timeline, video = pane.timeline, surroundings.video
        self.time_s = 0.0
        for picker in (pane.timeline, surroundings.route):
            picker.time_picked.connect(self._explain)
        details.episode_chosen.connect(self._play_episode)
        player.advanced.connect(self._advance)
        video.moved.connect(self.move)
        keys: dict[str, Callable[[], None]] = {
            "Space": player.toggle,
            ",": partial(video.step, -1),
            ".": partial(video.step, 1),
        }
        for key, action in keys.items():
            shortcut = QShortcut(QKeySequence(key), pane.timeline, action)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)

    @property
    def newest_s(self) -> float:
        """A time inside the trip's last window."""
        ends_s = self._pane.trip.cells_s[1]
        return float(ends_s[-1]) - _INSIDE_WINDOW_S if len(ends_s) else 0.0

    def move(self, time_s: float) -> None:
        """Moves the cursor in every view. The plots scroll if they must."""
        self.time_s, (start_s, end_s) = time_s, self._timeline.span_s
        if not start_s <= time_s <= end_s:
            shift_s = time_s - start_s - _SCROLLED_LEAD * (end_s - start_s)
            self._timeline.set_span(start_s + shift_s, end_s + shift_s)
        self._pane.set_cursor(time_s)
        self._details.set_cursor(time_s)
        self._surroundings.set_cursor(time_s, self._player.pace.value if self._player.is_playing else 0)
        self.moved.emit(time_s)

    def rewind(self) -> None:
        """Shows the whole trip, with the cursor on its worst episode."""
        self._player.pause()
        self._timeline.show_all()
        self._surroundings.route.show_all()
        self.move(next((each.peak_s for each in self._pane.judged.kept), 0.0))

    def keep_up(self) -> None:
        self.move(self.newest_s)

    def show_span(self, span_s: tuple[float, float] | None) -> None:
        """Shows a stretch from its start, or the whole trip for None."""
        self._timeline.set_span(*(span_s or (0, self._timeline.duration_s)))
        if span_s:
            self.move(span_s[0])

    def show_moment(self, time_s: float) -> None:
        """Zooms to a moment. Of the episodes that hold it, the one that begins or peaks nearest is chosen."""
        episodes = self._pane.judged.episodes
        distances_s = {
            row: min(abs(each.peak_s - time_s), time_s - each.start_s)
            for row, each in enumerate(episodes)
            if each.start_s <= time_s <= each.end_s
        }
        if distances_s:
            self._details.episodes.mark(row := min(distances_s, key=distances_s.__getitem__))
            self._show_episode(episodes[row])
        else:
            self._timeline.set_span(time_s - _EPISODE_CONTEXT_S, time_s + _EPISODE_CONTEXT_S)
        self.move(time_s)

    def _explain(self, time_s: float) -> None:
        if self._details.currentIndex() == EPISODES:
            self._details.setCurrentIndex(WHY)
        self.move(time_s)

    def _show_episode(self, episode: Episode) -> None:
        self._timeline.set_span(episode.start_s - _EPISODE_CONTEXT_S, episode.end_s + _EPISODE_CONTEXT_S)
        self._timeline.set_highlight((episode.start_s, episode.end_s))
        self.move(episode.peak_s)

    def _play_episode(self, episode: Episode) -> None:
        self._player.pause()
        self._show_episode(episode)
        self._surroundings.play(episode)

    def _advance(self, seconds: float) -> None:
        duration_s = self._timeline.duration_s
        time_s = seconds + (0.0 if self.time_s >= duration_s else self.time_s)
        if time_s >= duration_s:
            self._player.pause()
        self.move(min(time_s, duration_s))
