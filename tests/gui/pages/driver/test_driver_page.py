from datetime import date

import pytest
from PySide6.QtCore import Qt

from roadjury.gui.pages.driver.cards import CoachingDialog
from roadjury.gui.pages.fleet.filter_bar import show_day
from roadjury.gui.widgets import dialogs
from roadjury.sessions.demo import COACHED_DRIVER, COACHED_ON
from roadjury.sessions.fleet.selection import Selection

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def show(window, settle):
    def driver(name):
        window.workspace.show_driver(name)
        settle()
        return window.view.current

    return driver


def test_the_coached_driver_has_a_trend_and_got_better(demo, show, settle):
    page = show(COACHED_DRIVER)
    assert [len(trend.weeks) for trend in page.trends] == [8, 8]
    assert page.comparison.outcome.text() == "Better since the coaching"
    page.workspace.select(Selection(last_day=COACHED_ON))
    settle()
    assert (len(page.trends[0].weeks), page.comparison.outcome.text()) == (4, "Too little driving to tell")


def test_a_date_on_which_nothing_changed_gives_no_clear_change(demo, show, qtbot, settle, monkeypatch):
    page = show("Simulated driver 5")
    qtbot.mouseClick(page.mark, LEFT)
    dialog = page.findChild(CoachingDialog)
    show_day(dialog.day_edit, date(2026, 3, 28))
    dialog.accept()
    settle()
    assert page.comparison.outcome.text() == "No clear change"
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    qtbot.mouseClick(page.unmark, LEFT)
    settle()
    assert not page.comparison.isVisible()


def test_what_the_logs_cannot_show_is_not_called_zero(window, drop, tmp_path, show):
    (tmp_path / "log.csv").write_text("time_s,speed_kmh\n" + "".join(f"{s},80\n" for s in range(300)))
    drop(tmp_path / "log.csv")
    page = show("log")
    rates = [row[1].text() for row in page.kinds.grid.cells]
    assert rates[0] == rates[3] == "not in the logs" and rates[2].startswith("0.0 (0.0 to")
    assert "not judged" in page.verdict.over_limit.caption.text()
    page.workspace.select(Selection(tag="none such"))
    assert show("log").verdict.verdict.value.text() == "Not enough driving"


def test_the_page_follows_a_driver_who_is_renamed_or_removed(demo, show, settle):
    page = show(COACHED_DRIVER)
    trips = page.workspace.trips
    trips.assign_driver([each.id for each in trips.records() if each.driver == COACHED_DRIVER], "<b>Zoë")
    assert show("<b>Zoë").comparison.isVisible() and page.title.text() == "<b>Zoë"
    trips.remove(trips.names())
    settle()
    assert page.title.text() == "Driver"
