import shutil

from PySide6.QtWidgets import QFileDialog, QListView

from roadjury.gui.widgets import dialogs, preferences
from roadjury.sessions import demo
from roadjury.sessions.panel.packs import export_pack
from roadjury.sessions.study import Study


def test_the_demo_starts_afresh_and_the_changed_one_is_kept(window, settle, demo_file, monkeypatch):
    def copy(path, _):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(demo_file, path)

    monkeypatch.setattr(demo, "create_demo", copy)
    window.commands["demo"].trigger()
    settle()
    window.workspace.panel.add_expert("Anna")
    window.commands["fresh_demo"].trigger()
    settle()
    assert len(window.workspace.panel.experts()) == 8
    (earlier,) = (path for path in preferences.recent_studies() if path.stem.startswith("Earlier demo"))
    assert Study.read(earlier).panel.experts()[-1].name == "Anna"


def test_the_file_dialog_does_not_take_the_dark_of_the_windows_sidebar(window):
    dialog = QFileDialog(window, options=QFileDialog.Option.DontUseNativeDialog)
    dialog.show()
    places = dialog.findChild(QListView, "sidebar").grab().toImage()
    dialog.close()
    assert places.pixelColor(places.width() // 2, places.height() - 20).lightness() > 200


def test_a_pack_opens_at_its_cards_even_while_another_study_is_open(window, settle, tmp_path, monkeypatch):
    elsewhere = Study.create(tmp_path / "elsewhere.roadjury").panel
    export_pack(elsewhere, elsewhere.add_expert("Anna"), tmp_path / "Anna.rjpack")
    window.workspace.panel.add_expert("Ben")
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: tmp_path / "Anna.rjpack")
    window.commands["open_study"].trigger()
    settle()
    assert window.workspace.in_rating_mode and window.view.current.title.text() == "Anna"
    window.view.current.toolbar.leave_button.click()
    assert window.view.current_key == "start"
