import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from roadjury.gui.widgets import preferences


@pytest.fixture
def press(window, qtbot):
    """Types at whatever has the focus, as a user does."""

    def type_keys(*keys):
        for key in keys:
            QApplication.processEvents()
            (qtbot.keyClicks if isinstance(key, str) else qtbot.keyClick)(window.focusWidget(), key)

    return type_keys


@pytest.fixture(autouse=True)
def in_english(own_user_folders):
    """Whatever the language of the developer's system."""
    preferences.put("card_language", "en")


@pytest.fixture
def page(window):
    window.workspace.panel.add_expert("Anna")
    window.workspace.go_to("rate")
    return window.view.page("rate")


@pytest.fixture
def session(page, press):
    """Anna at her first real card, in rating mode."""
    press(Qt.Key.Key_Return, Qt.Key.Key_Return, "555")
    return page.desk.session
