import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from roadjury.engine.trips.trip import ColumnChoice, ReadOptions, Role
from roadjury.gui.pages.importing.dialog import ImportDialog
from roadjury.gui.widgets import dialogs
from roadjury.sessions.trips.mappings import recall


@pytest.fixture
def open_dialog(window, settle, tmp_path):
    def open_dialog(header, cells="50"):
        path = tmp_path / "log.csv"
        path.write_text(f"{header}\n" + "".join(f"{t / 2},{cells}\n" for t in range(61)))
        dialog = ImportDialog(path, ReadOptions(), window.workspace.jobs, window)
        dialog.open()
        settle()
        return dialog

    return open_dialog


def test_it_shows_what_was_found(open_dialog):
    dialog = open_dialog("Zeit (s),<b>note</b>,Speed (mph)", "<i>,50")
    assert (dialog.form.columns[Role.SPEED].value, dialog.form.units[Role.SPEED].value) == (
        "Speed (mph)",
        "mph",
    )
    assert dialog.rows.item(0, 2).text() == "<i>"
    assert dialog.summary.text() == "1 trip, 0:30 long"
    assert dialog.options() == ReadOptions()


def test_it_asks_for_an_undecided_unit_and_remembers_the_answer(open_dialog, qtbot, settle, tmp_path):
    dialog = open_dialog("time,speed")
    assert "Which unit" in dialog.notice.text
    assert not dialog.import_button.isEnabled()
    qtbot.keyClick(dialog.form.units[Role.SPEED], Qt.Key.Key_Down)
    settle()
    qtbot.mouseClick(dialog.import_button, Qt.MouseButton.LeftButton)
    settle()
    expected = ReadOptions({Role.SPEED: ColumnChoice("speed", "km/h")})
    assert (dialog.result(), dialog.options(), recall(tmp_path / "log.csv")) == (1, expected, expected)
    assert open_dialog("time,speed").options() == expected


def test_an_unknown_column_gets_its_role_and_the_choice_can_be_undone(open_dialog, qtbot, settle):
    dialog = open_dialog("time,channel 7 (km/h)")
    assert "neither speed nor position" in dialog.notice.text
    qtbot.keyClick(dialog.form.columns[Role.SPEED], Qt.Key.Key_End)
    settle()
    assert dialog.import_button.isEnabled()
    qtbot.mouseClick(dialog.reset_button, Qt.MouseButton.LeftButton)
    settle()
    assert (dialog.options(), dialog.import_button.isEnabled()) == (ReadOptions(), False)


def test_a_scene_can_be_imported_whole(window, shared, qtbot, settle):
    dialog = ImportDialog(
        shared / "data/trips/argoverse1/1.csv", ReadOptions(), window.workspace.jobs, window
    )
    dialog.open()
    settle()
    assert dialog.summary.text().startswith("1 trip,")
    qtbot.keyClick(dialog.all_tracks, Qt.Key.Key_Space)
    settle()
    assert dialog.options().all_tracks
    assert "trips," in dialog.summary.text()


def test_raw_can_asks_for_its_dbc(window, shared, qtbot, settle, tmp_path, monkeypatch):
    folder = shared / "data/trips/canedge"
    path = Path(shutil.copy(folder / "00000001-63BEF5CD.MF4", tmp_path))
    monkeypatch.setattr(dialogs, "ask_files", lambda *_: [folder / "gnss.dbc"])
    dialog = ImportDialog(path, ReadOptions(), window.workspace.jobs, window)
    dialog.open()
    settle()
    assert "DBC" in dialog.notice.text
    qtbot.mouseClick(dialog.dbc_button, Qt.MouseButton.LeftButton)
    settle()
    assert (dialog.summary.text(), dialog.options().dbc) == ("1 trip, 2:51 long", (folder / "gnss.dbc",))
