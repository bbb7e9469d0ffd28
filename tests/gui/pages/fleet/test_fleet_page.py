import os
import shutil
import sys
import time

import pytest
from PySide6.QtCore import QPoint, Qt

from roadjury.gui.pages.fleet.page import DRIVERS_TAB, GROUPS_TAB
from roadjury.gui.widgets import dialogs
from roadjury.sessions.export.study_tables import write_tables
from roadjury.sessions.fleet import store as fleet
from roadjury.sessions.report.writing import write_report
from roadjury.sessions.study import Study
from roadjury.sessions.trips import importing

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(window, drop, logs):
    (logs / "broken.csv").write_text("apples,pears\n1,2\n3,4\n")
    drop(logs)
    return window.view.current


def names(page):
    return [row.trip for row in page.trips.rows]


def revisit(window, settle):
    window.show_page("start")
    window.show_page("fleet")
    settle()


def test_a_dropped_folder_is_judged_and_its_bad_file_listed(page):
    assert names(page) == ["a", "b", "c"] and all(row.percentile for row in page.trips.rows)
    assert [path.name for path, _ in page.not_loaded.table.rows] == [
        "broken.csv"
    ] and "broken.csv" in page.notice.text


def test_dropping_it_again_adds_nothing(page, drop, logs):
    drop(logs)
    assert names(page) == ["a", "b", "c"]


def test_the_table_sorts_and_filters(page, qtbot):
    for _ in range(2):
        qtbot.mouseClick(page.trips.horizontalHeader().viewport(), LEFT, pos=QPoint(20, 10))
    assert names(page) == ["c", "b", "a"]
    page.workspace.trips.update([1, 3], driver="Night shift")
    qtbot.keyClicks(page.search, "NIGHT")
    qtbot.waitUntil(lambda: names(page) == ["c", "a"])


def test_drivers_get_the_totals_of_their_trips(page, qtbot, settle, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: "<b>=1+1")
    qtbot.keyClick(page.trips, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    page.trip_actions.assign_driver()
    settle()
    page.tabs.setCurrentIndex(DRIVERS_TAB)
    settle()
    (driver,) = page.drivers.rows
    assert (driver.driver, driver.trips) == ("<b>=1+1", 3)
    assert driver.distance_km == pytest.approx(sum(row.distance_km for row in page.trips.rows))


def test_deleting_asks_first(page, qtbot, settle, monkeypatch):
    qtbot.mouseClick(page.trips.viewport(), LEFT, pos=QPoint(20, 10))
    for answer, left in ((False, ["a", "b", "c"]), (True, ["b", "c"])):
        monkeypatch.setattr(dialogs, "confirm", lambda *_, answer=answer: answer)
        qtbot.keyClick(page.trips, Qt.Key.Key_Delete)
        settle()
        assert names(page) == left


def test_moved_and_renamed_files_are_relinked_by_their_contents(
    page, window, logs, qtbot, settle, monkeypatch
):
    moved = logs.rename(logs.with_name("moved"))
    (moved / "a.csv").rename(moved / "renamed.csv")
    shutil.copy(moved / "b.csv", moved / "a.csv")
    revisit(window, settle)
    assert "missing for 3 trips" in page.file_notice.text
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: moved)
    qtbot.mouseClick(page.file_notice.action, LEFT)
    settle()
    assert [record.file.name for record in page.workspace.trips.records()] == [
        "renamed.csv",
        "b.csv",
        "c.csv",
    ]
    assert not page.file_notice.text


def test_a_changed_file_is_noticed_and_read_again_but_a_touched_one_is_not(page, window, logs, qtbot, settle):
    (logs / "b.csv").touch()
    (logs / "a.csv").write_text("".join((logs / "a.csv").read_text().splitlines(keepends=True)[:1002]))
    revisit(window, settle)
    assert page.trips.frame.file_problem.dropna().to_dict() == {1: "changed"}
    qtbot.mouseClick(page.file_notice.action, LEFT)
    settle()
    assert [round(row.duration_s) for row in page.trips.rows[:2]] == [300, 100]


def test_reopening_judges_nothing_again(page, window, tmp_path, drop, monkeypatch):
    before, path = [row.percentile for row in page.trips.rows], window.workspace.study.path
    window.switch_to(Study.create(tmp_path / "other.roadjury"), "start")
    monkeypatch.delattr(fleet, "judge_trips")
    drop(path)
    assert [row.percentile for row in window.view.current.trips.rows] == before


def test_a_refusal_gives_its_whole_cause_without_advice_for_scripts(page):
    page.not_loaded.table.selectRow(0)
    assert "apples, pears" in page.not_loaded.advice.text()
    assert "--column" not in page.not_loaded.advice.text() + page.notice.text


def test_numbered_trips_are_listed_and_sorted_by_their_numbers(page, settle):
    page.workspace.trips.update([1], name="10")
    page.workspace.trips.update([2], name="9")
    settle()
    assert names(page) == ["9", "10", "c"]
    page.trips.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    assert names(page) == ["c", "10", "9"]


def test_trip_names_keep_their_room_on_a_screen_of_1280_pixels(window, page, settle):
    window.resize(1280, 660)
    settle()
    assert page.trips.columnWidth(0) > 250
    page.workspace.trips.update([1], label="normal")
    revisit(window, settle)
    assert page.trips.columnWidth(3) > 0 and page.trips.columnWidth(0) > 170


def test_tab_reaches_the_filter_before_the_table_below_it(window, page, qtbot):
    page.tabs.tabBar().setFocus()
    for expected in (page.search, page.trips):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        assert window.focusWidget() is expected


def test_files_not_loaded_stay_listed_and_reach_the_report_until_taken_off(
    page, window, tmp_path, drop, qtbot
):
    path, report = window.workspace.study.path, tmp_path / "report.html"
    window.switch_to(Study.create(tmp_path / "other.roadjury"), "start")
    drop(path)
    not_loaded = window.view.current.not_loaded
    assert [(file.name, "apples" in cause) for file, cause in not_loaded.table.rows] == [("broken.csv", True)]
    write_report(window.workspace.study, report)
    assert "leaves out 1 file" in report.read_text() and "Not loaded: broken.csv" in report.read_text()
    assert str(tmp_path) not in report.read_text()
    qtbot.mouseClick(not_loaded.forget, LEFT)
    write_report(window.workspace.study, report)
    assert not not_loaded.table.rows and "broken.csv" not in report.read_text()


def test_a_cancelled_folder_lists_what_is_left_and_can_read_it(
    window, drop, logs, qtbot, settle, monkeypatch
):
    run_batch = importing.run_batch

    def one_file(work, requests, progress):
        yield from run_batch(work, requests[:1], progress)
        while True:
            progress(0.3)
            time.sleep(0.01)

    with monkeypatch.context() as patch:
        patch.setattr(importing, "run_batch", one_file)
        drop(logs, wait=False)
        qtbot.waitUntil(lambda: len(window.workspace.trips) == 1, timeout=20_000)
        window.workspace.jobs.cancel_all()
        settle()
    page = window.view.current
    assert "2 files to go" in page.notice.text
    assert [path.name for path, _ in page.not_loaded.table.rows] == ["b.csv", "c.csv"]
    qtbot.mouseClick(page.notice.action, LEFT)
    settle()
    assert (names(page), page.not_loaded.table.rows, page.notice.text) == (["a", "b", "c"], [], "")


def test_copies_of_a_log_are_pointed_out_and_can_be_removed(window, drop, logs, qtbot, settle, monkeypatch):
    for name in ("b backup.csv", "z.csv"):
        shutil.copy(logs / "b.csv", logs / name)
    drop(logs)
    page = window.view.current
    assert "2 trips too many" in page.file_notice.text
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    qtbot.mouseClick(page.file_notice.action, LEFT)
    settle()
    assert (len(names(page)), page.file_notice.text) == (3, "")


def choose(qtbot, choice, text):
    choice.setCurrentIndex(choice.findText(text) - 1)
    qtbot.keyClick(choice, Qt.Key.Key_Down)


def test_a_period_filters_the_tables_and_says_what_it_leaves_out(page, qtbot, settle, monkeypatch):
    for number, start in enumerate(("2026-03-02 08:00", "2026-03-20 08:00")):
        page.trips.selectRow(number)
        monkeypatch.setattr(dialogs, "ask_text", lambda *_, start=start: start)
        page.trip_actions.enter_start_time()
        settle()
    choose(qtbot, page.filters.period, "Latest 7 days")
    settle()
    assert (names(page), page.headline.figures[0].value.text()) == (["b"], "1")
    assert "1 trip without a date" in page.omission_notice.text


def test_tagged_trips_are_compared_as_groups(page, settle, monkeypatch):
    for number, tags in enumerate(("rain, night", "night")):
        page.trips.selectRow(number)
        monkeypatch.setattr(dialogs, "ask_text", lambda *_, tags=tags: tags)
        page.trip_actions.edit_tags()
        settle()
    page.tabs.setCurrentIndex(GROUPS_TAB)
    settle()
    assert [(row.group, row.trips) for row in page.groups.rows] == [("night", 2), ("rain", 1)]


def test_naming_drivers_by_folder_shows_what_it_will_do_first(page, settle, monkeypatch):
    asked = []
    monkeypatch.setattr(dialogs, "confirm", lambda *words: asked.append(words[2]) or True)
    page.trip_actions.naming_menu()["Each log's folder names its driver"]()
    settle()
    assert "a: driver logs" in asked[0] and {row.driver for row in page.trips.rows} == {"logs"}


def test_an_ambiguous_date_is_asked_about(window, drop, tmp_path, qtbot, settle):
    rows = "".join(f"03/04/2026 08:00:{second:02},50\n" for second in range(60))
    (tmp_path / "log.csv").write_text("timestamp,speed_kmh\n" + rows)
    drop(tmp_path / "log.csv")
    revisit(window, settle)
    page = window.view.current
    assert (page.date_notice.day_first.text(), page.date_notice.action.text()) == (
        "3 April 2026",
        "4 March 2026",
    )
    qtbot.mouseClick(page.date_notice.action, LEFT)
    settle()
    assert (str(page.trips.rows[0].start), page.date_notice.text) == ("2026-03-04 08:00:00", "")


def test_the_demo_opens_on_who_needs_attention_and_a_card_opens_the_driver(window, demo, qtbot, settle):
    revisit(window, settle)
    page = window.view.current
    shown = [card for card in page.attention.cards if card.isVisible()]
    assert {card.driver for card in shown} == {"Simulated driver 3", "Simulated driver 5"}
    qtbot.mouseClick(shown[0].open, LEFT)
    settle()
    assert (window.view.current_key, window.view.current.title.text()) == ("driver", shown[0].driver)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8_stop_neither_the_import_nor_the_exports(window, drop, logs, tmp_path):
    (logs / "a.csv").rename(logs / os.fsdecode(b"M\xfcller.csv"))
    (logs / os.fsdecode(b"empty \xe9.csv")).write_text("")
    drop(logs)
    study = window.workspace.study
    assert [record.load().name for record in window.workspace.trips.records()] == ["b", "c", "M\ufffdller"]
    write_tables(study, tmp_path / "tables.xlsx")
    for name in ("report.html", "report.pdf"):
        write_report(study, tmp_path / name)
    assert "M\ufffdller.csv" in (tmp_path / "report.html").read_text()
