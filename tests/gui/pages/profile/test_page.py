import numpy as np
import pytest
from PySide6.QtCore import Qt

from roadjury.engine.fuzzy.editing import boundary
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.style.profile import load_profile
from roadjury.gui.widgets import dialogs
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from tests.engine.style.drives import FORMAT_1_PROFILE

LEFT = Qt.MouseButton.LeftButton
ROAD, PUBLISHED = load_profile("road"), load_profile("published")


def add_trip(workspace, folder, seed, briskness=0.0, label=None):
    write_plain_csv(simulate_drive(seed, 300, briskness=briskness, rate_hz=2), folder / f"{seed}.csv")
    imported = import_file(ImportRequest(folder / f"{seed}.csv", workspace.study.measure_settings))
    workspace.trips.update(workspace.trips.put(imported), label=label)


@pytest.fixture
def page(window, settle, tmp_path):
    add_trip(window.workspace, tmp_path, 0, label="normal")
    window.view.show_page("profile")
    settle()
    return window.view.current


@pytest.fixture
def drag(page, qtbot):
    """Drags the boundary between slow and normal by a distance, and holds the button down."""
    plot = page.sets.plots[0]

    def by(distance):
        start = boundary(plot.variable, 1)
        qtbot.mousePress(plot, LEFT, pos=plot.point(start, 0.5).toPoint())
        qtbot.mouseMove(plot, plot.point(start + distance, 0.5).toPoint())
        return lambda: qtbot.mouseRelease(plot, LEFT)

    return by


def type_into(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def test_the_trip_follows_a_drag_which_is_stored_on_release_and_can_be_undone(page, drag, qtbot):
    study, before, picture = (
        page.workspace.study,
        page.strip.verdicts.score,
        page.strip.timeline.grab().toImage(),
    )
    release = drag(-8)
    assert np.nanmean(page.strip.verdicts.score) > np.nanmean(before)
    assert page.strip.timeline.grab().toImage() != picture
    assert study.profile == ROAD
    release()
    edited = study.profile
    assert edited.name == "road (edited)"
    assert boundary(edited.variables[0], 1) == pytest.approx(boundary(ROAD.variables[0], 1) - 8, abs=1)

    qtbot.keyClick(page.sets.plots[0], Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert study.profile == page.workspace.jury.profile == ROAD
    qtbot.mouseClick(page.sets.redo, LEFT)
    assert study.profile == edited


def test_escape_abandons_a_drag(page, drag, qtbot):
    release = drag(-8)
    qtbot.keyClick(page.sets.plots[0], Qt.Key.Key_Escape)
    release()
    assert page.workspace.jury.profile == page.workspace.study.profile == ROAD
    assert not page.sets.undo.isEnabled()


def test_a_typed_corner_is_kept_exactly_and_an_invalid_one_stops_at_the_limit(page, qtbot):
    qtbot.mouseClick(page.choices[1], LEFT)
    plot = page.sets.plots[1]
    qtbot.mouseClick(plot, LEFT, pos=plot.point(4.5, 0.4).toPoint())
    type_into(qtbot, page.sets.form.fields["upper", 3], "7.125")
    type_into(qtbot, page.sets.form.fields["lower", 0], "0.5")
    medium = page.workspace.study.profile.variables[1].terms[1]
    assert (medium.upper, medium.lower) == ((2, 3.5, 5.5, 7.125), (2, 4, 5, 6.2))
    assert page.sets.form.fields["lower", 0].value() == 2
    assert "inside the upper set" in page.sets.hint.text()


def test_trying_a_built_in_profile_does_not_lose_an_edited_one(page, drag, qtbot):
    drag(-4)()
    edited = page.workspace.study.profile
    for choice, expected in ((1, PUBLISHED), (0, ROAD), (2, edited)):
        qtbot.mouseClick(page.choices[choice], LEFT)
        assert page.workspace.study.profile == expected
        assert [each.isChecked() for each in page.choices] == [index == choice for index in range(3)]


def test_after_rating_has_begun_a_change_asks_first_and_once_for_a_run_of_edits(
    page, drag, qtbot, monkeypatch
):
    page.workspace.panel.add_expert("Ann", simulate_ratings(1)[0])
    answers = [False, False, True]
    monkeypatch.setattr(dialogs, "confirm", lambda *_: answers.pop(0))
    qtbot.mouseClick(page.choices[1], LEFT)
    drag(-4)()
    assert page.workspace.study.profile == page.workspace.jury.profile == ROAD
    assert page.choices[0].isChecked()
    drag(-4)()
    drag(-4)()
    assert not answers
    assert boundary(page.workspace.study.profile.variables[0], 1) < boundary(ROAD.variables[0], 1) - 6


def test_a_profile_is_saved_and_opened_and_a_bad_file_changes_nothing(
    page, drag, qtbot, monkeypatch, tmp_path
):
    path = tmp_path / "mine.json"
    for question in ("ask_save_path", "ask_file"):
        monkeypatch.setattr(dialogs, question, lambda *_: path)
    drag(-4)()
    edited = page.workspace.study.profile
    for widget in (page.save_file, page.choices[1], page.open_file):
        qtbot.mouseClick(widget, LEFT)
    assert page.workspace.study.profile == edited

    path.write_text(path.read_text(encoding="utf-8")[:300], encoding="utf-8")
    qtbot.mouseClick(page.open_file, LEFT)
    assert "mine.json" in page.notice.text
    assert page.workspace.study.profile == edited


def test_the_surface_shows_any_two_inputs(page, qtbot):
    page.tabs.setCurrentWidget(page.surface)
    qtbot.waitUntil(page.surface.content.isVisible)
    before = page.surface.content.image.image
    qtbot.keyClick(page.surface.content.up, Qt.Key.Key_Home)
    assert (page.surface.content.across.value, page.surface.content.up.value) == (1, 0)
    assert not np.array_equal(page.surface.content.image.image, before)
    assert [slider.isVisible() for slider in page.surface.content.sliders] == [False, False, True, True]


def test_calibration_reports_held_out_separation_and_applies_when_asked(page, settle, qtbot, tmp_path):
    tab = page.calibration.content
    page.tabs.setCurrentWidget(tab)
    qtbot.mouseClick(tab.start, LEFT)
    settle()
    assert "minutes of driving" in tab.notice.text

    add_trip(page.workspace, tmp_path, 1)
    add_trip(page.workspace, tmp_path, 2, 0.8, "aggressive")
    qtbot.mouseClick(tab.start, LEFT)
    settle()
    assert [trial.title for trial in tab.table.rows] == ["New calibration", "road", "published"]
    assert tab.table.rows[0].separation.auc == 1
    assert page.workspace.study.profile == ROAD
    qtbot.mouseClick(tab.use, LEFT)
    assert page.workspace.study.profile == tab.table.rows[0].profile != ROAD
    page.workspace.set_speed_limit(80)
    assert not tab.table.isVisible()


def test_new_measuring_settings_read_the_trips_again_and_a_limit_is_stored(page, settle, qtbot):
    tab = page.measuring.content
    page.tabs.setCurrentWidget(tab)
    type_into(qtbot, tab.length, "10")
    qtbot.mouseClick(tab.apply, LEFT)
    settle()
    windows = page.strip.verdicts.windows
    assert windows.end_s[0] - windows.start_s[0] == 10

    qtbot.keyClick(tab.has_limit, Qt.Key.Key_Space)
    type_into(qtbot, tab.limit, "80")
    assert page.workspace.study.speed_limit_kmh == page.strip.verdicts.jury.speed_limit_kmh == 80


def test_a_change_warns_of_packs_that_are_out_before_any_rating_is_back(page, qtbot, monkeypatch):
    page.workspace.panel.add_expert("Ann")
    questions = []
    monkeypatch.setattr(dialogs, "confirm", lambda _parent, _title, text, _verb: questions.append(text))
    qtbot.mouseClick(page.choices[1], LEFT)
    assert page.workspace.study.profile == ROAD and "import them first" in questions[0]


def test_a_threshold_is_stored_without_asking_the_panel_and_outlasts_a_change_of_profile(
    page, qtbot, monkeypatch
):
    study, tab = page.workspace.study, page.thresholds.content
    page.workspace.panel.add_expert("Ann")
    monkeypatch.setattr(dialogs, "confirm", lambda *_: False)
    page.tabs.setCurrentWidget(page.thresholds)
    qtbot.waitUntil(tab.isVisible)
    assert page.strip.answer.text().endswith(" 0 episodes")
    type_into(qtbot, tab.fields["braking_ms2"], "1")
    assert (study.profile.thresholds.braking_ms2, study.profile.label) == (1, ROAD.label)
    assert not page.strip.answer.text().endswith(" 0 episodes")
    assert page.choices[0].isChecked()

    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    qtbot.mouseClick(page.choices[1], LEFT)
    assert (study.profile.name, study.profile.thresholds.braking_ms2) == ("published", 1)
    qtbot.mouseClick(tab.reset, LEFT)
    assert study.profile == PUBLISHED


def test_a_study_with_an_earlier_profile_keeps_it_and_offers_the_default(page, qtbot):
    earlier = load_profile(FORMAT_1_PROFILE)
    page.workspace.set_profile(earlier)
    assert "earlier release" in page.notice.text
    qtbot.mouseClick(page.notice.action, LEFT)
    assert (page.workspace.study.profile, page.notice.text) == (ROAD, "")
    qtbot.mouseClick(page.choices[2], LEFT)
    assert page.workspace.study.profile == earlier
