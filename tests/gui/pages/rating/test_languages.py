import sys

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QListWidget, QTextBrowser

from roadjury.engine.languages import LANGUAGES
from roadjury.gui.pages.rating.review_view import ReviewView
from roadjury.gui.pages.rating.toolbar import preferred_language
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.protocol import CardSettings

Key, Modifier = Qt.Key, Qt.KeyboardModifier
SMALL_WINDOW = (1280, 650)


def choose(page, code):
    page.toolbar.language.choose(LANGUAGES[code])
    page.toolbar.language.activated.emit(0)


def type_native(window, character, scan_code=0, modifiers=Modifier.NoModifier):
    """`scan_code` is the hardware's, or 0 for none."""
    native = scan_code and scan_code + 8 * (sys.platform != "win32")
    event = QKeyEvent(QEvent.Type.KeyPress, ord(character.upper()), modifiers, native, 0, 0, character)
    QApplication.sendEvent(window.focusWidget(), event)


def texts_shown(page):
    widgets = [*page.findChildren(QLabel), *page.findChildren(QAbstractButton)]
    return {each.text() for each in widgets if each.isVisible() and sum(map(str.isalpha, each.text())) > 8}


def test_changing_the_language_keeps_the_card_and_the_comment_and_is_remembered(page, session, press):
    rule = session.rule
    press("c", "Wet")
    choose(page, "es")
    assert (session.rule, page.view.comment.text()) == (rule, "Wet")
    assert page.view.terms.buttons[1].name == "Más tranquilo que moderado"
    assert "Traducción automática" in page.subtitle.text()
    assert preferred_language() == LANGUAGES["es"]
    press("2")
    assert session.answer(rule) == Answer(Kind.RATED, 2, "Wet")


@pytest.mark.parametrize("code", sorted(LANGUAGES.keys() - {"en"}))
def test_every_screen_is_translated_and_fits_a_small_window(window, page, press, settle, code):
    window.resize(*SMALL_WINDOW)
    store = window.workspace.panel
    store.card_settings = CardSettings(briefing="1 2 3\n" * 60)

    def check():
        shown = []
        for each in ("en", code):
            choose(page, each)
            settle()
            shown.append(texts_shown(page))
        assert shown[0] and not shown[0] & shown[1] - {"Introduction"}
        assert window.size().toTuple() == SMALL_WINDOW, type(page.view)

    page.desk.seat(store.experts()[0], hide_the_rest=False)
    check()
    press(Key.Key_Down, Key.Key_Return)
    check()
    press("555", *"5" * 45)
    check()
    press("a", "f")
    check()
    store.log.record(store.add_expert("Ben", np.full(135, 1)).id, 1, {7: Answer(Kind.RATED, 9, "1 2 3")})
    store.open_round([7])
    page.desk.seat(store.experts()[0], hide_the_rest=False)
    press(Key.Key_Return)
    check()
    press("r")
    check()


@pytest.mark.parametrize("has_scan_codes", [True, False])
def test_shortcuts_work_on_a_cyrillic_keyboard(window, page, session, press, has_scan_codes):
    press("34")
    type_native(window, "г", 22 * has_scan_codes)
    assert np.count_nonzero(session.kinds) == 1
    type_native(window, "я", 44 * has_scan_codes, Modifier.ControlModifier)
    assert np.count_nonzero(session.kinds) == 0
    type_native(window, "к", 19 * has_scan_codes)
    assert isinstance(page.view, ReviewView)
    type_native(window, "с", 46 * has_scan_codes)
    assert window.focusWidget() is page.view.comment


def test_a_french_keyboard_rates_without_shift_and_a_shifted_digit_does_not_rate(window, session):
    type_native(window, "é", 3)
    type_native(window, "!", 2, Modifier.ShiftModifier)
    assert session.ratings[session.ratings > 0].tolist() == [2]


@pytest.mark.parametrize("code", LANGUAGES)
def test_help_shows_only_the_experts_page_in_their_language(page, session, code):
    choose(page, code)
    page.toolbar.help_button.click()
    dialog = page.findChild(QDialog)
    assert LANGUAGES[code].tr("cannot judge") in dialog.findChild(QTextBrowser).toPlainText()
    assert not dialog.findChild(QListWidget)
