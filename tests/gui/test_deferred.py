from PySide6.QtWidgets import QLabel, QTabWidget, QWidget

from roadjury.gui.widgets.deferred import Deferred


def test_a_tab_is_built_when_seen_fills_its_room_and_gets_only_the_latest_update(qtbot):
    tabs, seen = QTabWidget(), []
    qtbot.addWidget(tabs)
    later = Deferred(lambda: seen.append("built") or QLabel())
    tabs.addTab(QWidget(), "first")
    tabs.addTab(later, "later")
    tabs.resize(900, 300)
    tabs.show()
    for text in ("old", "new"):
        later.fill(lambda _, text=text: seen.append(text))
    assert seen == []
    tabs.setCurrentIndex(1)
    qtbot.waitUntil(lambda: seen == ["built", "new"])
    qtbot.waitUntil(later.content.updatesEnabled)
    assert later.content.isVisible() and later.content.size() == later.size()
    later.fill(lambda _: seen.append("newer"))
    assert seen[-1] == "newer"
