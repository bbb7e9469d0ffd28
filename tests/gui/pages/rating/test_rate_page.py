import os

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QInputDialog

from roadjury.engine.cards.units import MPH
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.gui.pages.rating.card_view import CardView
from roadjury.gui.pages.rating.desk import open_pack
from roadjury.gui.pages.rating.review_view import ReviewView
from roadjury.gui.pages.rating.sheets import Farewell, Lobby
from roadjury.gui.widgets import dialogs
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.packs import Pack, export_pack
from roadjury.sessions.panel.protocol import CardSettings
from roadjury.sessions.panel.store import LIVE
from roadjury.sessions.study import Study

Key, LEFT_BUTTON = Qt.Key, Qt.MouseButton.LeftButton


def test_practice_cards_do_not_count_and_no_term_is_preselected(window, page, session):
    assert window.workspace.panel.log.select() == []
    assert page.view.count.text() == "0 of 135 answered"
    assert [(b.isVisible(), b.is_chosen) for b in page.view.terms.buttons] == [(True, False)] * 9


def test_the_keyboard_alone_rates_skips_abstains_comments_and_undoes(window, page, session, press, qtbot):
    window.workspace.panel.use_rule_base(LIVE)
    rules = [session.rule]
    for keys in (["7"], [Key.Key_Right], ["0"], ["c", "Only at 30", Key.Key_Return, "2"]):
        press(*keys)
        rules.append(session.rule)
    on_disk = Study.read(window.workspace.study.path).panel.log.standing()
    assert {each.rule: each.answer for each in on_disk} == {
        rules[0]: Answer(Kind.RATED, 7),
        rules[2]: Answer(Kind.CANNOT_JUDGE),
        rules[3]: Answer(Kind.RATED, 2, "Only at 30"),
    }
    press(Key.Key_Left)
    assert page.view.terms.buttons[1].is_chosen
    qtbot.keyClick(window.focusWidget(), Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (session.rule, session.answer(rules[3]).term) == (rules[3], 0)
    qtbot.waitUntil(lambda: window.workspace.jury.rule_base.values[rules[0]] == pytest.approx(7 / 9))


def test_a_held_key_or_a_double_click_answers_one_card(page, session, press, qtbot):
    press("4")
    held = QKeyEvent(QEvent.Type.KeyPress, Key.Key_4, Qt.KeyboardModifier.NoModifier, "4", True)
    QApplication.sendEvent(page.view, held)
    qtbot.mouseClick(page.view.terms.buttons[8], LEFT_BUTTON)
    qtbot.mouseDClick(page.view.terms.buttons[8], LEFT_BUTTON)
    assert sorted(session.ratings[session.ratings > 0]) == [4, 9]


def test_a_half_typed_comment_stays_with_its_card(window, page, session, press, qtbot):
    first = session.rule
    press("c", "Wet")
    qtbot.mouseClick(page.view.terms.buttons[0], LEFT_BUTTON)
    press("c", "Dark")
    window.close()
    comments = Study.read(window.workspace.study.path).panel.comments()
    assert {rule: [*texts.values()] for rule, texts in comments.items()} == {
        first: ["Wet"],
        session.rule: ["Dark"],
    }


def test_cards_can_be_in_mph(page, session, qtbot):
    qtbot.keyClick(page.toolbar.unit, Key.Key_Down)
    assert page.toolbar.unit.value == MPH
    assert " mph" in page.view.facts[0].comparison.text()


def test_only_the_facilitators_pin_ends_rating_mode(window, page, press, qtbot, monkeypatch):
    qtbot.keyClicks(page.view.pin, "2468")
    press(Key.Key_Return)
    for typed, stays_hidden in (("1111", True), ("2468", False)):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, typed=typed: (typed, True))
        qtbot.mouseClick(page.toolbar.leave_button, LEFT_BUTTON)
        assert window.view.sidebar.isHidden() == stays_hidden
    assert isinstance(page.view, Lobby)


def test_the_short_form_ends_in_a_grid_of_proposals_to_check(page, press, qtbot):
    press(Key.Key_Return)
    page.view.short.click()
    qtbot.mouseClick(page.view.skip_button, LEFT_BUTTON)
    session, truth = page.desk.session, simulate_ratings(1)[0]
    while isinstance(page.view, CardView):
        press(str(truth[session.rule]))
    press("5")
    review = page.view
    assert (sum(cell.dashed for cell in review.grid.cells), np.count_nonzero(session.kinds)) == (90, 45)

    harshest = max(session.proposals())
    qtbot.mouseClick(review.grid, LEFT_BUTTON, pos=review.grid.box(harshest).center().toPoint())
    press("1")
    assert review.grid.cells[harshest].badge == "!"
    assert "Calmer than the same driving with" in review.hint.text()
    qtbot.mouseClick(review.accept_all_button, LEFT_BUTTON)
    assert np.bincount(session.kinds).tolist() == [0, 46, 89]
    qtbot.mouseClick(review.finish_button, LEFT_BUTTON)
    assert isinstance(page.view, Farewell)


def votes_shown(view):
    bars = enumerate(view.votes.bars, start=1)
    return {term: (bar.above, " ".join(bar.below.split())) for term, bar in bars if bar.above or bar.below}


def test_others_answers_appear_only_in_a_further_round(window, page, session, press):
    store = window.workspace.panel
    ben = store.add_expert("Ben", np.full(135, 9))
    store.log.record(ben.id, 1, {session.rule: Answer(Kind.RATED, 9, "Far too close")})
    rule = session.rule
    press("2", Key.Key_Left)
    assert not page.view.votes.isVisible()
    assert not page.view.remarks.isVisible()

    page.desk.clear()
    store.open_round([rule])
    press(Key.Key_Return, Key.Key_Return)
    assert votes_shown(page.view) == {2: ("1 vote", "your choice"), 9: ("1 vote", "")}
    assert page.view.remarks.toPlainText() == "An expert: “Far too close”"
    press("6")
    assert isinstance(page.view, ReviewView)


@pytest.fixture
def pack_path(tmp_path):
    store = Study.create(tmp_path / "elsewhere.roadjury").panel
    export_pack(store, store.add_expert("Anna"), path := tmp_path / "stick" / "anna.rjpack")
    return path


def answers_in(path):
    return [each.term for each in Pack.read(path).panel.log.standing()]


def test_a_pack_opens_on_its_cards_saves_each_answer_and_resumes(window, pack_path, press, settle):
    window.opener.open([pack_path])
    settle()
    page = window.view.page("rate")
    assert window.workspace.in_rating_mode
    press(Key.Key_Return, "555", "38", Key.Key_Right)
    assert answers_in(pack_path) == [3, 8]
    card = page.desk.session.rule
    page.toolbar.leave_button.click()
    open_pack(window.workspace, pack_path)
    assert isinstance(page.view, CardView)
    assert page.desk.session.rule == card
    assert window.workspace.panel.experts() == []


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot move an open file")
def test_a_pulled_stick_is_reported_at_once_and_loses_nothing(
    window, pack_path, press, monkeypatch, tmp_path
):
    open_pack(window.workspace, pack_path)
    page = window.view.page("rate")
    press(Key.Key_Return, "555", "3")
    pack_path.parent.rename(tmp_path / "pulled")
    press("8")
    assert "cannot be saved" in page.notice.text
    monkeypatch.setattr(dialogs, "confirm", lambda *_: False)
    assert not window.close()
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "rescued.rjpack")
    page.notice.action.click()
    press("1")
    assert answers_in(tmp_path / "rescued.rjpack") == [3, 8, 1]


def test_the_short_form_needs_no_mouse_and_no_tab_key(page, press):
    press(Key.Key_Return, Key.Key_Down, Key.Key_Return, "555")
    session = page.desk.session
    press(*"5" * 45)
    assert page.view.answer.text() == "45 of 45 answered"
    press("f")
    assert isinstance(page.view, ReviewView)
    press("a", "f")
    assert isinstance(page.view, Farewell) and session.kinds.all()


def test_a_review_halfway_opens_on_the_present_card_and_leads_back_to_it(page, session, press):
    press("3")
    rule = session.rule
    press("r")
    assert page.view.grid.rule == rule and "134 cards" in page.view.summary.text()
    press("b")
    assert isinstance(page.view, CardView) and session.rule == rule


def test_an_accepted_proposal_is_never_called_the_experts_choice(window, page, press):
    store = window.workspace.panel
    [anna] = store.experts()
    store.log.record(anna.id, 1, {7: Answer(Kind.ACCEPTED_PROPOSAL, 4)})
    store.add_expert("Ben", np.full(135, 9))
    store.open_round([7])
    page.desk.seat(store.expert(anna.id), hide_the_rest=True)
    press(Key.Key_Return)
    assert votes_shown(page.view)[4][1] == "accepted proposal"
    press("r")
    assert page.view.answer.text() == "Earlier round: 4 more moderate than calm (accepted proposal)"
    assert votes_shown(page.view)[9] == ("1 vote", "")
    assert [rule for rule, cell in enumerate(page.view.grid.cells) if cell.votes] == [7]


def test_the_facilitators_briefing_limit_and_full_form_reach_a_pack(window, tmp_path, press):
    store = Study.create(tmp_path / "elsewhere.roadjury").panel
    store.card_settings = CardSettings("<b>Dry</b> road", road_limit_kmh=80, requires_full_form=True)
    export_pack(store, store.add_expert("Anna"), path := tmp_path / "anna.rjpack")
    open_pack(window.workspace, path)
    page = window.view.page("rate")
    press(Key.Key_Down)
    assert page.view.briefing.toPlainText() == "<b>Dry</b> road"
    assert page.view.briefing.isVisible() and not page.view.short.isVisible()
    page.view.skip_button.click()
    assert (page.view.count.text(), page.view.stage.scene.limit) == ("0 of 135 answered", 80)
