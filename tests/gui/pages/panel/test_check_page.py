import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton

from roadjury.engine.panel.check.simulated import Fault, faulty_cards
from roadjury.engine.panel.simulated import SOUND_VARIETY_STEPS, simulate_ratings
from roadjury.gui.widgets import dialogs
from roadjury.sessions.panel.simulated import simulate_check_round


@pytest.fixture
def page(window, settle, logs):
    workspace = window.workspace
    cards = faulty_cards(simulate_ratings(6, 0, SOUND_VARIETY_STEPS), {2: Fault.SEVERE})
    for number, ratings in enumerate(cards, start=1):
        workspace.panel.add_expert(f"Simulated expert {number}", ratings, is_simulated=True)
    workspace.importer.add([logs])
    settle()
    workspace.go_to("check_round")
    settle()
    return window.view.page("check_round")


@pytest.fixture
def rated(page, settle):
    simulate_check_round(page.workspace.study)
    settle()
    return page


def visible_button(page, text):
    return next(each for each in page.findChildren(QPushButton) if each.text() == text and each.isVisible())


def test_clips_are_drawn_and_then_wait_for_the_experts(page, settle):
    visible_button(page, "Draw clips…").click()
    page.findChild(QDialog).apply_button.click()
    settle()
    assert (
        len(page.workspace.panel.check.clips()) == 40
        and "0 of 6 simulated experts finished" in page.subtitle.text()
    )
    assert visible_button(page, "Rate on this PC") and not page.tabs.isVisible()


def test_one_click_puts_a_disputed_clips_rule_on_the_next_rounds_agenda(rated, window, qtbot, settle):
    table = rated.clips.table
    rule, cell = table.rows[1].rule, table.visualRect(table.model().index(1, 4)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    settle()
    assert table.model().index(1, 4).data() == "✓ Added"
    rated.clips.agenda_button.click()
    settle()
    assert [item.rule for item in window.view.current.agenda.content.table.selected()] == [rule]


def test_enter_does_the_same_and_again_takes_it_off(rated, window, qtbot, settle):
    table, store = rated.clips.table, rated.workspace.panel
    window.activateWindow()
    table.setFocus()
    qtbot.waitUntil(table.hasFocus)
    table.selectRow(2)
    for agenda in ([table.rows[2].rule], []):
        qtbot.keyClick(table, Qt.Key.Key_Return)
        settle()
        assert store.agenda == agenda


def test_a_clip_opens_in_its_trip(rated, settle):
    workspace, place = rated.workspace, rated.clips.table.rows[0].clip
    rated.clips.trip_button.click()
    settle()
    assert workspace.current_trip_id == workspace.panel.check.sources()[place].trip_id


def test_a_faulty_expert_comes_first_and_can_be_excluded(rated, monkeypatch, settle):
    table = rated.experts.table
    assert table.rows[0].name == "Simulated expert 3" and "harsher" in table.model().index(0, 5).data()
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: "Misread the scale")
    table.selectRow(0)
    rated.experts.exclude_button.click()
    settle()
    assert len(table.rows) == 5 and "those who were left out" in rated.summary.details.text()


def test_the_best_quantifier_can_be_adopted(rated):
    best = rated.quantifiers.table.rows[0].quantifier
    assert best != rated.workspace.panel.quantifier
    rated.quantifiers.use_button.click()
    assert rated.workspace.panel.quantifier == best
