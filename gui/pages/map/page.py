"""The Map page: the study's map, where episodes cluster, and the user's own limits."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QTabWidget

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.roads.hotspots import Hotspot
from roadjury.engine.roads.pieces import MAP_SUFFIXES
from roadjury.engine.roads.plane import Plane
from roadjury.engine.roads.user_limits import Zone
from roadjury.engine.text import counted
from roadjury.gui.pages.map.limit_dialog import LimitDialog, ask_trip_limit
from roadjury.gui.pages.map.panels import LimitsPanel, PlacesPanel
from roadjury.gui.pages.map.street_bar import StreetBar
from roadjury.gui.pages.map.view import FleetMapView
from roadjury.gui.pages.page import Page
from roadjury.gui.plots.streets import Backdrop
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import button, card, menu_button, row
from roadjury.sessions.roads.fleet_map import FleetMap, export_episodes, survey_fleet

_MAP_FILES = f"OpenStreetMap extracts (*{' *'.join(MAP_SUFFIXES)});;All files (*)"
_MAP_JOB, _SURVEY_JOB = "map", "fleet map"
_DEPOT_KMH = 20.0
_FARTHEST_CLICK_M = 200.0
_DRAWING_HELP = (
    "Click each corner of the zone, then the first one again. Backspace takes a corner back; Esc cancels."
)
_NO_MAP = (
    "With an OpenStreetMap extract, each drive is judged against the limits of the roads that it took. "
    "Download one for your region (.osm.pbf) from download.geofabrik.de, on any computer. "
    "Logs need latitude and longitude."
)
_MAP_MISSING = "{} is not on this computer. The trips keep their limits; streets and new trips need the map."
_UNPLACED = "{} could not be placed yet. Matching was stopped, or the logs are missing."


class MapPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Map")
        self._roads = workspace.study.roads
        self._is_waiting = False
        self._tried: tuple[object, ...] = ()
        self.view, self.street_bar = FleetMapView(), StreetBar(workspace)
        self.places, self.limits = PlacesPanel(workspace), LimitsPanel(workspace)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.places, "Places")
        self.tabs.addTab(self.limits, "Your limits")
        self.draw = button("Draw a zone", self._start_zone)
        self.choose = button("Choose a map…", self._choose_map)
        actions = {
            "Limit for a trip…": self._limit_trip,
            "Export episodes…": self._export,
            "Remove the map…": self._remove_map,
        }
        self.more = menu_button("More", actions)
        for tool in (self.draw, self.choose, self.more):
            self.tools.addWidget(tool)
        side = card(self.tabs, margin=10)
        side.setFixedWidth(430)
        self.body.addLayout(row((card((self.view, 1), self.street_bar, margin=8), 1), side, spacing=10))

        self.view.hotspot_picked.connect(self._select_place)
        self.view.ground_picked.connect(self._select_street)
        self.view.zone_drawn.connect(self._name_zone)
        self.view.drawing_ended.connect(self.notice.clear)
        self.places.table.selection_changed.connect(self._show_place)
        self.limits.table.selection_changed.connect(self._show_zone)
        self.places.table.opened.connect(lambda spot: self.view.go_to(spot.place_deg))
        workspace.jobs.ended.connect(self._after_job)
        self.watch(
            workspace.roads_changed,
            workspace.trips_changed,
            workspace.jury_changed,
            workspace.casework_changed,
        )

    def refresh(self) -> None:
        jobs, study = self.workspace.jobs, self.workspace.study
        self.limits.show_limits(self._roads.limits())
        self.street_bar.show_street(self.street_bar.street if self._roads.map else None)
        trip_limit, export, remove = self.more.menu().actions()
        for action, is_possible in (
            (trip_limit, len(study.trips)),
            (export, len(study.trips)),
            (remove, self._roads.map),
        ):
            action.setEnabled(bool(is_possible))
        self._is_waiting = _MAP_JOB in jobs.running or self.workspace.importer.is_busy
        if self._is_waiting:
            return
        if any(backlog := self._backlog()) and backlog != self._tried:
            jobs.run(
                _MAP_JOB,
                "Finding the trips' roads",
                self._roads.locate_trips,
                lambda _: None,
                self.notice.error,
            )
        else:
            jobs.run(
                _SURVEY_JOB,
                "Mapping episodes",
                lambda progress: survey_fleet(study, progress),
                self._show,
                self.notice.error,
            )

    def use_map(self, path: Path) -> None:
        self.notice.clear()
        self.workspace.jobs.run(
            _MAP_JOB,
            f"Reading {path.name}",
            lambda progress: self._roads.use_map(path, progress),
            lambda _: None,
            self.notice.error,
        )

    def _backlog(self) -> tuple[object, ...]:
        """The number of trips that wait to be placed, and the map if its index is missing."""
        return len(self._roads.waiting_trip_ids()), None if self._roads.road_map else self._roads.map

    def _after_job(self, key: str) -> None:
        if key == _MAP_JOB:
            self._tried = self._backlog()  # What is left after a failure or a cancel waits for the user.
        if key == _MAP_JOB or self._is_waiting:
            self.mark_stale()

    def _show(self, fleet: FleetMap) -> None:
        chosen, road_map = self._roads.map, self._roads.road_map
        zones = [limit for limit in self._roads.limits().values() if isinstance(limit, Zone)]
        extent_deg = fleet.routes_deg[np.isfinite(fleet.routes_deg[:, 0])]
        if road_map and not len(extent_deg):
            extent_deg = np.reshape(road_map.summary().box_deg, (2, 2))
        self._describe(fleet)
        self.draw.setEnabled(bool(len(extent_deg)))
        if not len(extent_deg) and not self.limits.table.rows:
            actions = {"Choose a map…": self._choose_map, "Add trips…": self.workspace.command("add_trips")}
            self.show_empty("Judge drives against the real speed limits", _NO_MAP, actions)
            return
        self.show_content()
        if len(extent_deg):
            self.view.set_plane(Plane(*np.median(extent_deg, axis=0).round(1)))
        plane, credit = self.view.plane, chosen.credit if chosen else ""
        backdrop = Backdrop(
            plane, road_map, credit, plane.metres(fleet.routes_deg), self._roads.corrections_kmh
        )
        self.view.set_extent(plane.metres(extent_deg))
        self.view.set_backdrop(backdrop, self.workspace.jobs)
        self.view.set_marks(fleet.hotspots, zones)
        self.places.show_places(fleet.hotspots)
        self.view.highlight(
            self.places.chosen, street.points_deg if (street := self.street_bar.street) else None
        )

    def _describe(self, fleet: FleetMap) -> None:
        chosen, coverage, waiting = self._roads.map, fleet.coverage, fleet.waiting_trips
        if chosen and coverage.trips_with_track:
            trips = counted(coverage.trips_with_track, "trip")
            self.subtitle.setText(
                f"{chosen.name} · {coverage.matched_share:.0%} of the distance in {trips} is on its roads, "
                f"{coverage.limited_share:.0%} with a mapped limit"
            )
        elif chosen:
            self.subtitle.setText(f"{chosen.name} · no trip has latitude and longitude yet")
        else:
            self.subtitle.setText("No map yet, so no streets and no mapped limits")
        if self.notice.text:
            return
        if chosen and not self._roads.road_map:
            text = _MAP_MISSING.format(chosen.name)
            self.notice.say(text, "warning", ("Find it…", self._choose_map))
        elif waiting:
            text = _UNPLACED.format(counted(waiting, "trip"))
            self.notice.say(text, "warning", ("Try again", self._try_again))

    def _try_again(self) -> None:
        self._tried = ()
        self.notice.clear()
        self.refresh()

    def _choose_map(self) -> None:
        if path := dialogs.ask_file(self, "Choose a map", _MAP_FILES):
            self.use_map(path)

    def _remove_map(self) -> None:
        question = (
            "The trips lose the map's limits and are judged again. Your own limits and the map's file stay."
        )
        if dialogs.confirm(self, "Remove the map", question, "Remove"):
            self.workspace.jobs.cancel(_MAP_JOB)
            self.notice.clear()
            self._roads.remove_map()

    def _select_place(self, spot: Hotspot) -> None:
        self.tabs.setCurrentWidget(self.places)
        self.places.table.selectRow([id(each) for each in self.places.table.rows].index(id(spot)))

    def _show_place(self) -> None:
        self.view.highlight(spot := self.places.chosen)
        if spot:
            self.street_bar.show_street(None)
            self.view.bring_into_view(spot.place_deg)

    def _show_zone(self) -> None:
        for each in self.limits.table.selected()[:1]:
            if isinstance(each.limit, Zone):
                self.view.bring_into_view(np.mean(each.limit.corners_deg, axis=0))

    def _select_street(self, place_deg: Floats, within_m: float) -> None:
        road_map = self._roads.road_map
        street = road_map.way_near(place_deg, min(within_m, _FARTHEST_CLICK_M)) if road_map else None
        self.places.table.clearSelection()
        self.street_bar.show_street(street)
        self.view.highlight(street_deg=street.points_deg if street else None)

    def _start_zone(self) -> None:
        self.view.start_drawing()
        self.notice.say(_DRAWING_HELP, action=("Finish", self.view.finish_drawing))

    def _name_zone(self, corners_deg: Floats) -> None:
        try:
            zone = Zone(_DEPOT_KMH, "Zone", tuple(map(tuple, corners_deg)))
        except InputError as error:
            self.notice.error(error)
        else:
            self.tabs.setCurrentWidget(self.limits)
            LimitDialog(self, self.workspace, zone).open()

    def _limit_trip(self) -> None:
        ask_trip_limit(self, self.workspace, self.workspace.current_trip_id)

    def _export(self) -> None:
        study = self.workspace.study
        if path := dialogs.ask_save_path(
            self, "Export episodes with their places", f"{study.name} episodes", {".geojson": "GeoJSON"}
        ):
            self.workspace.jobs.run(
                f"export {path}",
                f"Writing {path.name}",
                lambda progress: export_episodes(study, path, progress),
                lambda _: self.workspace.message.emit(f"Saved {path.name} in {path.parent}"),
                self.notice.error,
            )
