from PySide6.QtWidgets import QTabBar

from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.shell.page_list import PAGES
from roadjury.gui.widgets import preferences
from roadjury.sessions.panel.judgements import Answer, Kind

ROOM = (1280, 650)
"""1920 x 1080 at 150%, less a task bar and a title bar."""


def test_every_page_and_tab_fits_even_below_a_notice(window, demo, settle):
    window.resize(*ROOM)
    for key in PAGES:
        window.show_page(key)
        settle()
        page = window.view.current
        page.notice.say("Something to tell.")
        for bar in page.findChildren(QTabBar):
            for index in range(bar.count()):
                bar.setCurrentIndex(index)
                settle()
        settle()
        assert (key, window.size().toTuple()) == (key, ROOM)


def test_the_start_page_fits_with_many_recent_studies(window, settle, tmp_path):
    window.resize(*ROOM)
    window.show_page("experts")
    for number in range(20):
        preferences.add_recent_study(tmp_path / f"{number}.roadjury")
    window.show_page("start")
    settle()
    assert window.size().toTuple() == ROOM


def test_a_card_fits_with_the_panels_votes_and_comments(window, settle):
    window.resize(*ROOM)
    store, desk = window.workspace.panel, Desk.of(window.workspace)
    anna = store.add_expert("Anna")
    store.log.record(anna.id, 1, {0: Answer(Kind.RATED, 3, "Wet road")})
    store.open_round([0])
    desk.seat(store.expert(anna.id), hide_the_rest=False)
    desk.session.begin(is_short=False)
    window.show_page("rate")
    settle()
    assert window.view.current.view.remarks.isVisible() and window.size().toTuple() == ROOM
