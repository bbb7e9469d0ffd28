"""The tabs beside the plots: episodes, explanations, the log's columns and quality, and the rules."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget

from roadjury.engine.style.summary import verdict_notes
from roadjury.engine.text import clock
from roadjury.gui.pages.trip.channel_picker import ChannelPicker
from roadjury.gui.pages.trip.judged import JudgedTrip
from roadjury.gui.pages.trip.jury_box import JuryBox
from roadjury.gui.pages.trip.why import WhyView
from roadjury.gui.plots.episode_list import EpisodeLine, EpisodeList
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import named, row, scrolled
from roadjury.gui.widgets.deferred import Deferred
from roadjury.sessions.casework.reviews import is_speeding
from roadjury.sessions.report import wording

EPISODES, WHY, COLUMNS, QUALITY, RULES = range(5)


class TripDetails(QTabWidget):
    episode_chosen = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._judged: JudgedTrip | None = None
        self._window = -1
        self.episodes = EpisodeList("Episodes, the worst first", detail_lines=2)
        self.why = WhyView()
        self.channels = ChannelPicker(workspace.jobs)
        self.quality = named(QPlainTextEdit(readOnly=True), "Quality of the log")
        self.jury_box = Deferred(partial(JuryBox, workspace))
        self.addTab(self.episodes, "Episodes")
        self.addTab(scrolled(row(self.why, 4)), "Why")
        self.addTab(self.channels, "Columns")
        self.addTab(self.quality, "Quality")
        self.addTab(scrolled(row(self.jury_box, 4)), "Rules")
        self.currentChanged.connect(self._fill_tab)
        self.episodes.chosen.connect(self._announce)

    def show_trip(self, judged: JudgedTrip, cursor_s: float) -> None:
        before, row = self._judged, self.episodes.row
        self._judged, self._window = judged, judged.trip.window_at(cursor_s)
        is_same = before and before.trip.trip_id == judged.trip.trip_id and row >= 0
        kept = before.episodes[row].start_s if before and is_same else None
        row = next((n for n, each in enumerate(judged.episodes) if each.start_s == kept), -1)
        self.episodes.set_rows(len(judged.episodes), partial(_line, judged), row)
        self.episodes.empty_text = _why_none(judged)
        self._fill_tab()

    def set_cursor(self, time_s: float) -> None:
        if self._judged and (window := self._judged.trip.window_at(time_s)) != self._window:
            self._window = window
            if self.currentIndex() == WHY:
                self._fill_tab()

    def _fill_tab(self) -> None:
        if not self._judged:
            return
        trip, verdicts = self._judged.trip, self._judged.verdicts
        if self.currentIndex() == QUALITY:
            on_roads = () if trip.trip_id is None else self._workspace.study.roads.notes(trip.trip_id)
            notes = *verdict_notes(verdicts), *verdicts.jury.notes, *on_roads, *trip.measured.notes
            self.quality.setPlainText("\n\n".join(map(str, notes)))
        elif self.currentIndex() == WHY:
            provisional = self._window >= len(verdicts.windows) - trip.provisional
            self.why.show_window(verdicts, self._window, self._workspace.votes(), provisional)

    def _announce(self, row: int) -> None:
        assert self._judged
        self.episode_chosen.emit(self._judged.episodes[row])


def _line(judged: JudgedTrip, row: int) -> EpisodeLine:
    episode = judged.episodes[row]
    length = f"for {wording.duration_text(episode.end_s - episode.start_s)}"
    details = (
        f"{clock(episode.peak_s)} · {length if is_speeding(episode) else wording.episode_setting(episode)}",
        wording.episode_grounds(episode, judged.verdicts.jury.profile.thresholds),
    )
    return EpisodeLine(episode, judged.reviews[row], details)


def _why_none(judged: JudgedTrip) -> str:
    """What to say in place of an empty list: a log that could not show an episode has not passed."""
    if judged.episodes:
        return ""
    summary, _ = judged.whole
    unseen = {
        "This log is too sparse to show hard braking or acceleration.": summary.manoeuvres_seen_km,
        "This log shows no cornering.": summary.swerving_seen_km,
        "Speeding was not judged: the limit is unknown.": summary.limit_known_km,
    }
    caveats = [text for text, seen_km in unseen.items() if not seen_km] if summary.driving_s else []
    return "\n".join(["No episodes.", *caveats])
