import json
import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor

from roadjury.engine.roads.simulated_town import PLANE, write_town
from roadjury.engine.roads.user_limits import Correction, TripLimit
from roadjury.gui.pages.map.limit_dialog import LimitDialog
from roadjury.gui.plots.route import RouteView
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.roads.demo import add_simulated_town
from roadjury.sessions.storage.folders import cache_folder
from roadjury.sessions.study import Study

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def town_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    with pytest.MonkeyPatch.context() as patch, Study.create(folder / "town.roadjury") as study:
        patch.setenv("ROADJURY_HOME", str(folder))
        add_simulated_town(study, folder)
        study.fleet.load()
    return folder.rename(folder.with_name("moved town"))


@pytest.fixture
def page(window, settle, town_folder, tmp_path):
    """The page on the simulated town, as on another computer: the map is there, but no index."""
    for name in ("town.roadjury", "Simulated town.osm"):
        shutil.copy(town_folder / name, tmp_path)
    window.switch_to(Study.open(tmp_path / "town.roadjury"), "map")
    settle()
    return window.view.page("map")


@pytest.fixture
def town(page):
    return page.workspace.study.roads


def click(qtbot, view, point_m):
    """Clicks a place given in the town's own metres."""
    at_px = complex(view.viewport.pixels(view.plane.metres(PLANE.degrees(np.array(point_m, complex)))))
    qtbot.mouseClick(view, LEFT, pos=QPoint(round(at_px.real), round(at_px.imag)))


def open_dialog(page):
    [dialog] = [each for each in page.findChildren(LimitDialog) if each.isVisible()]
    return dialog


def has_streets(view):
    image, wanted = view.grab().toImage(), QColor(colours().control).rgb()
    return (
        sum(image.pixel(x, y) == wanted for x in range(image.width()) for y in range(0, image.height(), 5))
        > 30
    )


def test_a_chosen_map_is_drawn_and_a_bad_one_explained(window, settle, qtbot, monkeypatch, tmp_path):
    window.workspace.go_to("map")
    settle()
    page = window.view.page("map")
    assert not page.view.isVisible()
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: tmp_path / "town.osm")
    (tmp_path / "town.osm").write_text("<html>Not found</html>")
    qtbot.mouseClick(page.choose, LEFT)
    settle()
    assert "not an OpenStreetMap extract" in page.notice.text
    write_town(tmp_path / "town.osm")
    qtbot.mouseClick(page.choose, LEFT)
    settle()
    qtbot.waitUntil(lambda: has_streets(page.view))
    assert not page.notice.text and page.view.backdrop.credit == "© OpenStreetMap contributors"


def test_clicking_a_place_explains_it_and_leads_to_the_trip(window, page, town, qtbot):
    spot = page.places.table.rows[0]
    click(qtbot, page.view, PLANE.metres(spot.place_deg))
    assert "by 3 of 3 drivers. That points to the place." in page.places.reading.text()
    page.places.episodes.selectRow(1)
    qtbot.keyClick(page.places.episodes, Qt.Key.Key_Return)
    assert window.workspace.current_trip_id == spot.episodes[1].trip_id


def test_a_zone_is_drawn_and_judges_the_trips_again(page, town, qtbot, settle):
    before = sum(len(spot.episodes) for spot in page.places.table.rows)
    qtbot.mouseClick(page.draw, LEFT)
    for corner_m in (1800, 2600, 2600 + 900j, 1800 + 900j, 1800):
        click(qtbot, page.view, corner_m)
    dialog = open_dialog(page)
    dialog.name.setText("<b>Works")
    dialog.unit.choose(1.609344)
    dialog.accept()
    settle()
    zone = page.limits.table.rows[-1].limit
    assert (zone.name, round(zone.limit_kmh), len(zone.corners_deg)) == ("<b>Works", 32, 4)
    assert sum(len(spot.episodes) for spot in page.places.table.rows) > before


def test_a_zone_needs_three_corners_and_escape_cancels(page, town, qtbot):
    for key, said in (
        (Qt.Key.Key_Escape, ""),
        (Qt.Key.Key_Return, "A zone needs at least three corners that enclose an area."),
    ):
        qtbot.mouseClick(page.draw, LEFT)
        click(qtbot, page.view, 1800)
        qtbot.keyClick(page.view, key)
        assert (page.notice.text, page.view.is_drawing, len(town.limits())) == (said, False, 1)


def test_a_street_is_clicked_corrected_and_restored(page, town, qtbot, settle, monkeypatch):
    click(qtbot, page.view, 2200 + 1550j)
    assert page.street_bar.text.text() == "Bypass · trunk · 100 km/h on the map"
    qtbot.mouseClick(page.street_bar.correct, LEFT)
    open_dialog(page).speed.setValue(130)
    open_dialog(page).accept()
    settle()
    assert isinstance(page.limits.table.rows[-1].limit, Correction)
    assert page.street_bar.text.text().endswith("corrected to 130 km/h")
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    page.limits.table.selectRow(1)
    page.limits.remove.click()
    assert page.street_bar.text.text().endswith("on the map")


def test_a_stretch_is_typed_as_on_the_timeline(page, town, qtbot):
    page.more.menu().actions()[0].trigger()
    dialog = open_dialog(page)
    dialog.is_stretch.setChecked(True)
    for end, is_saved in (("0:30", False), ("2:05", True)):
        for box, text in ((dialog.start, "1:10"), (dialog.end, end)):
            box.selectAll()
            qtbot.keyClicks(box, text)
        dialog.accept()
        assert dialog.isVisible() != is_saved
    assert page.limits.table.rows[-1].limit == TripLimit(50, 1, (70, 125))


def test_a_lost_index_is_rebuilt_and_a_lost_map_is_named(page, town, settle, tmp_path):
    assert town.road_map and not page.notice.text
    shutil.rmtree(cache_folder())
    (tmp_path / "Simulated town.osm").unlink()
    page.mark_stale()
    settle()
    assert "The trips keep their limits" in page.notice.text and page.places.table.rows


def test_episodes_are_exported(page, town, settle, monkeypatch, tmp_path):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "out.geojson")
    page.more.menu().actions()[1].trigger()
    settle()
    features = json.loads((tmp_path / "out.geojson").read_text(encoding="utf-8"))["features"]
    assert len(features) == sum(len(spot.episodes) for spot in page.places.table.rows)


def test_a_route_lies_on_its_streets(window, town, qtbot):
    track, route = town.track(1), RouteView()
    qtbot.addWidget(route)
    route.resize(500, 400)
    route.set_route(track.time_s, track.path_m().real + 5000, track.path_m().imag)
    route.set_streets(track, town.road_map, "credit", window.workspace.jobs)
    route.show()
    qtbot.waitUntil(lambda: has_streets(route))
    at_px = complex(route.viewport.pixels(route.backdrop.plane.metres(track.at(np.array([200.0]))[0])))
    with qtbot.waitSignal(route.time_picked) as picked:
        qtbot.mouseClick(route, LEFT, pos=QPoint(round(at_px.real), round(at_px.imag)))
    assert picked.args[0] == pytest.approx(200, abs=1)
