import pytest
from PySide6.QtCore import Qt

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.gui.shell.export.dialog import ExportDialog
from roadjury.gui.widgets import dialogs


@pytest.fixture
def export(window, settle, qtbot, tmp_path, monkeypatch):
    """Runs a command of the File menu, choosing a format and ticking boxes by name."""
    write_plain_csv(simulate_drive(0, 60), tmp_path / "drive.csv")
    window.workspace.importer.add([tmp_path / "drive.csv"])
    settle()

    def run(command, suffix, *ticks, driver=None):
        monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / f"out{suffix}")
        window.commands[command].trigger()
        [dialog] = [each for each in window.findChildren(ExportDialog) if each.isVisible()]
        dialog.kind.choose(suffix)
        settle()
        if driver:
            qtbot.keyClicks(dialog.filters.choices["driver"], driver)
        for name in ticks:
            qtbot.keyClick(getattr(dialog, name), Qt.Key.Key_Space)
        qtbot.mouseClick(dialog.save, Qt.MouseButton.LeftButton)
        settle()

    return run


def test_a_report_names_experts_only_when_asked_each_time(window, export, tmp_path):
    window.workspace.panel.add_expert("Ann Example", [5] * 135)
    for ticks, is_named in ((["real_names"], True), ([], False)):
        export("export_report", ".html", *ticks)
        assert ("Ann Example" in (tmp_path / "out.html").read_text(encoding="utf-8")) == is_named


def test_tables_replace_earlier_files_only_after_asking(export, tmp_path, monkeypatch):
    earlier = tmp_path / "out windows.csv"
    earlier.write_text("mine")
    for agrees, start in ((False, "mine"), (True, "trip,start_s")):
        monkeypatch.setattr(dialogs, "confirm", lambda *_, agrees=agrees: agrees)
        export("export_tables", ".csv")
        assert earlier.read_text().startswith(start)


def test_choosing_a_driver_in_the_dialog_gives_their_own_report(window, export, logs, tmp_path, settle):
    window.workspace.importer.add([logs])
    settle()
    window.workspace.trips.update([1], driver="Hal")
    export("export_report", ".html", driver="Hal")
    assert "<h1>Hal</h1>" in (tmp_path / "out.html").read_text(encoding="utf-8")
    assert window.workspace.selection.driver is None


def test_the_signals_go_out_only_when_asked_for(export, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    for ticks in ([], ["from_logs"]):
        export("export_tables", ".csv", *ticks)
        assert (tmp_path / "out signals.csv").exists() == bool(ticks)
