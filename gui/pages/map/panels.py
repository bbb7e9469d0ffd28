"""Beside the map: the places with episodes, and the user's own limits."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from roadjury.engine.roads.hotspots import Hotspot, Pattern, PlacedEpisode
from roadjury.engine.roads.user_limits import Correction, UserLimit, Zone
from roadjury.engine.text import clock, counted
from roadjury.gui.pages.map.limit_dialog import LimitDialog
from roadjury.gui.pages.map.view import pattern_colour
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, column, label, row
from roadjury.gui.widgets.table import Column, RecordTable

UNNAMED_ROAD = "Unnamed road"
_PATTERN_NAMES = {Pattern.PLACE: "The place", Pattern.DRIVER: "One driver", Pattern.UNCLEAR: "Unclear"}
_CONCLUSIONS = {
    Pattern.PLACE: "That points to the place.",
    Pattern.DRIVER: "Others pass without, which points to {driver}.",
    Pattern.UNCLEAR: "That is too little to tell the place from the driver.",
}
_PLACE_COLUMNS: list[Column[Hotspot]] = [
    Column("Place", lambda spot: spot.street or "Unnamed place"),
    Column("Passages", lambda spot: spot.passages.total(), "{:,}", 76),
    Column("With episode", lambda spot: spot.share, "{:.0%}", 96),
    Column(
        "Points to",
        lambda spot: _PATTERN_NAMES[spot.pattern],
        width=108,
        swatch=lambda spot: pattern_colour(spot.pattern),
    ),
]
_EPISODE_COLUMNS: list[Column[PlacedEpisode]] = [
    Column(
        "Driver",
        lambda episode: episode.driver,
        hint=lambda episode: f"{episode.driver}, {episode.trip_name}",
    ),
    Column("Cause", lambda episode: episode.cause.capitalize(), width=104),
    Column("At", lambda episode: episode.time_s, clock, 70),
]


class PlacesPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.table = RecordTable("Places with episodes", _PLACE_COLUMNS, lambda spot: spot.episodes[0])
        self.table.setSelectionMode(RecordTable.SelectionMode.SingleSelection)
        self.reading = label(role="muted", wrap=True)
        self.episodes = RecordTable("Episodes at the chosen place", _EPISODE_COLUMNS)
        self.setLayout(column(4, (self.table, 3), self.reading, (self.episodes, 2)))
        self.table.selection_changed.connect(self._explain)
        self.episodes.opened.connect(lambda episode: workspace.show_trip(episode.trip_id, episode.time_s))

    @property
    def chosen(self) -> Hotspot | None:
        return next(iter(self.table.selected()), None)

    def show_places(self, hotspots: Sequence[Hotspot]) -> None:
        self.table.set_records(hotspots)
        self._explain()

    def _explain(self) -> None:
        self.episodes.setVisible(self.chosen is not None)
        if spot := self.chosen:
            self.episodes.set_records(spot.episodes)
            [(driver, _)] = spot.passages_with_episode.most_common(1)
            self.reading.setText(
                f"An episode on {spot.passages_with_episode.total():,} "
                f"of {counted(spot.passages.total(), 'passage')}, "
                f"by {len(spot.passages_with_episode):,} of {counted(len(spot.passages), 'driver')}. "
                + _CONCLUSIONS[spot.pattern].format(driver=driver)
            )
        elif self.table.rows:
            self.reading.setText(
                "A passage is each time that a trip drove through. Choose a place to see its episodes."
            )
        else:
            self.reading.setText("No trip with latitude and longitude has an episode.")


class LimitRow(NamedTuple):
    limit_id: int
    limit: UserLimit
    kind: str
    where: str


_LIMIT_COLUMNS: list[Column[LimitRow]] = [
    Column("Kind", lambda each: each.kind, width=70),
    Column("Where", lambda each: each.where),
    Column("km/h", lambda each: each.limit.limit_kmh, "{:.0f}", 60),
]


class LimitsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.table = RecordTable("Your limits", _LIMIT_COLUMNS, lambda each: each.limit_id)
        self.edit, self.remove = (
            button("Edit…", lambda: self._edit(self.table.selected()[0])),
            button("Remove", self._remove),
        )
        hint = "Draw a zone, click a street to correct its limit, or set a limit for a trip."
        self.setLayout(
            column(4, (self.table, 1), label(hint, "muted", wrap=True), row(self.edit, self.remove, STRETCH))
        )
        self.table.opened.connect(self._edit)
        self.table.selection_changed.connect(self._enable)

    def show_limits(self, limits: dict[int, UserLimit]) -> None:
        self.table.set_records(
            [LimitRow(key, limit, *self._described(limit)) for key, limit in limits.items()]
        )
        self._enable()

    def _described(self, limit: UserLimit) -> tuple[str, str]:
        if isinstance(limit, Zone):
            return "Zone", limit.name
        if isinstance(limit, Correction):
            return "Road", limit.name or UNNAMED_ROAD
        name = record.name if (record := self._workspace.trips.record(limit.trip_id)) else ""
        return (
            ("Stretch", f"{clock(limit.span_s[0])} to {clock(limit.span_s[1])} of {name}")
            if limit.span_s
            else ("Trip", name)
        )

    def _enable(self) -> None:
        self.edit.setEnabled(len(self.table.selected()) == 1)
        self.remove.setEnabled(bool(self.table.selected()))

    def _edit(self, chosen: LimitRow) -> None:
        LimitDialog(self, self._workspace, chosen.limit, chosen.limit_id).open()

    def _remove(self) -> None:
        chosen = [each.limit_id for each in self.table.selected()]
        question = f"Remove {counted(len(chosen), 'limit')}? The trips are then judged again."
        if dialogs.confirm(self, "Remove limits", question, "Remove"):
            self._workspace.study.roads.remove_limits(chosen)
