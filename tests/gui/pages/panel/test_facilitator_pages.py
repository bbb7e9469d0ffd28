import csv
from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QMessageBox

from roadjury.engine.panel.owa import Quantifier
from roadjury.engine.panel.rules_document import load_rules
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.verdicts import judge
from roadjury.gui.pages.panel.exchange import import_rules
from roadjury.gui.shell.waiting import wait_until_idle
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.table import RecordTable
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.packs import Pack
from roadjury.sessions.panel.protocol import CardSettings
from roadjury.sessions.study import Study

Key, LEFT_BUTTON = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def store(window):
    store = window.workspace.panel
    for number, ratings in enumerate(simulate_ratings(8), start=1):
        store.add_expert(f"Simulated expert {number}", ratings)
    return store


def show(window, key):
    window.workspace.go_to(key)
    wait_until_idle(window)
    return window.view.page(key)


def click_row(qtbot, table, row):
    qtbot.mouseClick(
        table.viewport(), LEFT_BUTTON, pos=table.visualRect(table.model().index(row, 0)).center()
    )


def test_experts_are_added_by_name_and_a_removal_can_be_undone(window, store, qtbot, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: "Left the company")
    page = show(window, "experts")
    qtbot.keyClicks(page.name, "<b>Zoe")
    qtbot.keyClick(page.name, Key.Key_Return)
    assert page.subtitle.text() == "Round 1: 8 of 9 experts finished"
    click_row(qtbot, page.table, 0)
    assert [int(cell.text) for cell in page.grid.cells] == store.panel().ratings[0].tolist()
    qtbot.mouseClick(page.remove_button, LEFT_BUTTON)
    assert window.workspace.jury.rule_base.name.startswith("Panel of 7")
    qtbot.mouseClick(page.notice.action, LEFT_BUTTON)
    assert window.workspace.jury.rule_base.name.startswith("Panel of 8")


def test_packs_go_out_and_come_back_after_a_backup_with_conflicts_shown(
    window, store, settle, qtbot, monkeypatch, tmp_path
):
    page, folder = show(window, "experts"), tmp_path / "out"
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: folder)
    page.send_button.menu().actions()[0].trigger()
    settle()
    packs = sorted(folder.iterdir())
    assert len(packs) == 8
    with closing(Pack.open(packs[0])) as pack:
        expert = pack.expert
        pack.panel.log.record(expert.id, 1, {0: Answer(Kind.RATED, 8)})
    store.log.record(expert.id, 1, {0: Answer(Kind.RATED, 4)})
    packs[1].write_bytes(packs[1].read_bytes()[:5000])
    before = store.log.select()

    window.opener.open(packs)
    settle()
    assert "Merged 1 answer from 1 expert" in page.notice.text
    assert f"{packs[1].name}: not a RoadJury expert pack, or a damaged one" in page.notice.text
    (backup,) = (tmp_path / "study backups").iterdir()
    assert Study.read(backup).panel.log.select() == before
    assert store.panel().ratings[0, 0] == 4

    qtbot.mouseClick(page.conflict_notice.action, LEFT_BUTTON)
    qtbot.mouseClick(page.findChild(QDialog).use_earlier, LEFT_BUTTON)
    assert store.panel().ratings[0, 0] == 8
    assert page.conflict_notice.isHidden()


def test_a_sheet_goes_to_the_selected_expert_alone(window, store, settle, qtbot, monkeypatch, tmp_path):
    page = show(window, "experts")
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: tmp_path / "out")
    click_row(qtbot, page.table, 2)
    page.send_button.menu().actions()[1].trigger()
    page.findChild(QDialog).apply_button.click()
    settle()
    assert [path.name for path in (tmp_path / "out").iterdir()] == [
        "study - Simulated expert 3 - round 1.xlsx"
    ]


@pytest.mark.parametrize(
    ("answer", "terms"),
    [("Cancel", [1]), ("Keep the study's", [1]), ("Use the file's", [9]), ("Add as another expert", [1, 9])],
)
def test_a_dropped_table_replaces_answers_only_when_told_to(
    window, settle, monkeypatch, tmp_path, answer, terms
):
    window.workspace.panel.add_expert("Anna", np.full(135, 1))
    path = tmp_path / "anna.csv"
    path.write_text("velocity;acceleration;deceleration;lateral_jerk;rating\nvery slow;small;small;small;9\n")

    def click(box):
        assert "anna: 1 rule" in box.text()
        next(each for each in box.buttons() if each.text().replace("&", "") == answer).click()

    monkeypatch.setattr(QMessageBox, "exec", click)
    window.opener.open([path])
    settle()
    assert window.workspace.panel.panel().ratings[:, 0].tolist() == terms


def test_the_map_shows_a_rules_votes_and_the_rules_that_the_quantifier_flips(window, store, qtbot):
    page, before = show(window, "consensus"), store.rule_base().styles
    qtbot.mouseClick(page.grid, LEFT_BUTTON, pos=page.grid.box(40).center().toPoint())
    qtbot.keyClick(page.grid, Key.Key_Right)
    assert [vote.answer.term for vote in page.detail.votes.rows] == sorted(store.panel().ratings[:, 41])[::-1]
    assert sum(vote.weight for vote in page.detail.votes.rows) == pytest.approx(1)

    qtbot.keyClick(page.quantifier.sliders[0], Key.Key_End)
    assert store.quantifier == Quantifier(0.95, 1)
    assert [bar.height for bar in page.quantifier.weights.bars] == [0] * 7 + [1]
    flipped = window.workspace.jury.rule_base.styles != before
    assert flipped.any()
    assert [bool(cell.badge) for cell in page.grid.cells] == flipped.tolist()


def test_a_frozen_rule_base_can_be_compared_used_and_exported(
    window, store, qtbot, settle, monkeypatch, tmp_path
):
    page = show(window, "consensus")
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: "Spring")
    qtbot.mouseClick(page.freeze_button, LEFT_BUTTON)
    store.add_expert("Harsh", np.full(135, 9))
    qtbot.keyClick(page.shown, Key.Key_End)
    assert "in another class" in page.flips.text()
    qtbot.mouseClick(page.use_button, LEFT_BUTTON)
    assert window.workspace.jury.rule_base.name == "Spring"

    for action, column, first in ((3, "rule_base", "Spring ("), (5, "expert", "Expert 1")):
        path = tmp_path / f"{column}.csv"
        monkeypatch.setattr(dialogs, "ask_save_path", lambda *_, path=path: path)
        page.export_button.menu().actions()[action].trigger()
        settle()
        assert next(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))[column].startswith(first)


def test_excluding_an_expert_gives_the_alpha_that_was_foretold(window, store, qtbot, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: "Guessed")
    page = show(window, "agreement")
    click_row(qtbot, page.experts, 3)
    figures, alpha = page.experts.rows[3].figures, page.alpha.value.text()
    assert sum(bool(cell.badge) for cell in page.grid.cells) == len(figures.rules_changed_without)
    qtbot.mouseClick(page.include_button, LEFT_BUTTON)
    assert page.alpha.value.text() == f"{figures.alpha_without:.3f}"
    assert page.include_button.text() == "Include"
    assert page.with_excluded.isVisible() and page.with_excluded.value.text() == alpha


def test_the_agenda_weighs_trips_and_opens_a_round_whose_effect_is_shown(
    window, store, qtbot, settle, monkeypatch, tmp_path
):
    write_plain_csv(simulate_drive(0, 120), tmp_path / "drive.csv")
    window.workspace.importer.add([tmp_path / "drive.csv"])
    settle()
    page = show(window, "agreement")
    page.tabs.setCurrentWidget(page.agenda)
    settle()
    assert page.agenda.content.table.rows[0].usage > 0
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    qtbot.mouseClick(page.agenda.content.select_button, LEFT_BUTTON)
    top = sorted(item.rule for item in page.agenda.content.table.rows[:20])
    qtbot.mouseClick(page.agenda.content.round_button, LEFT_BUTTON)
    assert store.round_rules(2) == top

    for expert in store.experts():
        store.log.record(expert.id, 2, {rule: Answer(Kind.RATED, 1 + rule // 27) for rule in top})
    second = show(window, "agreement").rounds.rows[1]
    assert (second.experts_done, second.alpha_after) == (8, 1)
    assert second.alpha_before < 1
    assert page.change.isVisible()


def test_with_everybody_excluded_the_pages_say_that_the_published_panel_stands_in(window, store):
    store.exclude(store.experts(), "A trial run")
    agreement = show(window, "agreement")
    agreement.tabs.setCurrentWidget(agreement.agenda)
    assert agreement.alpha.value.text() == "–"
    assert "published panel stands in" in show(window, "consensus").notice.text
    assert window.workspace.jury.rule_base.name == "Published panel"


def test_a_new_round_drops_the_selection_so_that_cards_go_to_everybody(window, store, qtbot):
    page = show(window, "experts")
    click_row(qtbot, page.table, 2)
    store.open_round([1, 2])
    assert page.send_button.text() == "Send cards to all" and "Round 2 is open" in page.notice.text


def test_escape_drops_the_selection(window, store, qtbot):
    page = show(window, "experts")
    click_row(qtbot, page.table, 2)
    qtbot.keyClick(page.table, Key.Key_Escape)
    assert page.send_button.text() == "Send cards to all"


def test_an_unfinished_consensus_is_on_the_map_but_judges_only_when_asked(window, qtbot):
    workspace = window.workspace
    workspace.panel.log.record(workspace.panel.add_expert("Anna").id, 1, {0: Answer(Kind.RATED, 3)})
    page = show(window, "consensus")
    assert [cell.text for cell in page.grid.cells if cell.text] == ["3.0"]
    assert workspace.jury.rule_base.name == "Published panel" and "134 rules to go" in page.subtitle.text()
    qtbot.mouseClick(page.use_button, LEFT_BUTTON)
    fleet = show(window, "fleet")
    assert fleet.rules_notice.text.startswith("134 rules still unrated")
    fleet.rules_notice.action.click()
    assert workspace.jury.rule_base.name == "Published panel" and not fleet.rules_notice.text


def test_the_slider_counts_the_studys_verdicts_that_change(window, store, qtbot, settle, logs):
    workspace = window.workspace
    workspace.importer.add([logs])
    settle()
    page = show(window, "consensus")

    def styles():
        windows = (workspace.trips.measured(record).windows for record in workspace.trips.records())
        return np.concatenate([judge(each, workspace.jury).style for each in windows])

    before = styles()
    assert page.verdicts.text().startswith(f"0 of {(before >= 0).sum()} verdicts")
    qtbot.keyClick(page.quantifier.sliders[0], Key.Key_End)
    settle()
    assert (changed := (styles() != before).sum()) and page.verdicts.text().startswith(f"{changed} of ")


def test_the_set_up_reaches_the_study_and_a_refusal_keeps_the_text(window, qtbot):
    page, store = show(window, "experts"), window.workspace.panel
    qtbot.mouseClick(page.setup_button, LEFT_BUTTON)
    dialog = page.findChild(QDialog)
    for box in (dialog.has_limit, dialog.full_form):
        qtbot.keyClick(box, Key.Key_Space)
    dialog.limit.setValue(80)
    dialog.briefing.setPlainText("x" * 3000)
    dialog.apply_button.click()
    assert dialog.isVisible() and "longer than" in dialog.notice.text and not store.protocols()[-1].set_on
    dialog.briefing.setPlainText("A dry road")
    dialog.apply_button.click()
    assert store.card_settings == CardSettings("A dry road", 80, True)
    assert "before anybody" in store.protocols()[-1].timing


def test_background_and_consent_are_entered_with_the_name(window, store, qtbot):
    page = show(window, "experts")
    click_row(qtbot, page.table, 1)
    qtbot.mouseClick(page.details_button, LEFT_BUTTON)
    dialog = page.findChild(QDialog)
    qtbot.keyClicks(dialog.background, "Examiner")
    qtbot.keyClicks(dialog.consent, "Written")
    dialog.apply_button.click()
    assert (store.experts()[1].background, store.experts()[1].consent) == ("Examiner", "Written")


def test_a_comment_can_be_held_back_as_a_round_opens(window, store, qtbot, settle):
    for expert, text in zip(store.experts(), ("Fair", "Rude"), strict=False):
        store.log.record(expert.id, 1, {7: Answer(Kind.RATED, 5, text)})
    store.agenda = [7]
    agenda = show(window, "agreement").agenda.content
    settle()
    qtbot.mouseClick(agenda.round_button, LEFT_BUTTON)
    dialog = agenda.findChild(QDialog)
    dialog.list.setCurrentRow(1)
    qtbot.keyClick(dialog.list, Key.Key_Space)
    dialog.apply_button.click()
    assert {rule: each.comments for rule, each in store.feedback(2).items()} == {7: ("Fair",)}
    assert store.agenda == []


def test_pseudonyms_hide_the_names_on_every_page_and_in_comments(window, qtbot):
    store = window.workspace.panel
    store.add_expert("Benedikt", np.full(135, 3))
    anna = store.add_expert("Anna", np.full(135, 2))
    store.log.record(anna.id, 1, {0: Answer(Kind.RATED, 2, "Ask Benedikt")})
    qtbot.keyClick(show(window, "experts").findChild(QCheckBox), Key.Key_Space)
    for key in ("experts", "agreement", "consensus"):
        models = [table.model() for table in show(window, key).findChildren(RecordTable)]
        cells = {
            m.index(r, c).data() for m in models for r in range(m.rowCount()) for c in range(m.columnCount())
        }
        assert "Expert 2" in cells and not cells & {"Anna", "Benedikt"}
    assert window.view.current.detail.comments.toPlainText() == "Expert 2: Ask Expert 1"


def test_rules_travel_to_another_study_which_is_offered_their_profile(
    window, store, settle, monkeypatch, tmp_path
):
    window.workspace.set_profile(load_profile("published"))
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "rules.json")
    show(window, "consensus").export_button.menu().actions()[2].trigger()
    settle()
    window.switch_to(Study.create(tmp_path / "other.roadjury"), "start")
    import_rules(window.workspace, tmp_path / "rules.json")
    settle()
    page = window.view.current
    assert window.workspace.jury.rule_base.label == load_rules(tmp_path / "rules.json").rule_base.label
    assert (
        "8 experts gave 1,080 ratings" in page.detail.record.toPlainText() and "published" in page.notice.text
    )
    page.notice.action.click()
    assert window.workspace.jury.profile.name == "published" and not page.notice.text
