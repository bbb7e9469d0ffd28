from PySide6.QtCore import Qt

from roadjury.engine.io.table_files import open_table
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.style.profile import load_profile
from roadjury.gui.widgets import dialogs


def test_the_page_compares_follows_changes_and_exports(window, settle, qtbot, tmp_path, monkeypatch):
    workspace = window.workspace
    window.view.show_page("compare")
    settle()
    page, results = window.view.current, window.view.current.results
    assert not results.isVisible()

    write_plain_csv(simulate_drive(0, 150, briskness=0.6), tmp_path / "drive.csv")
    workspace.importer.add([tmp_path / "drive.csv"])
    settle()
    window.view.show_page("compare")
    settle()
    assert [method.name for method in results.table.rows] == ["Type-2", "Type-1"]

    qtbot.keyClick(results.groups, Qt.Key.Key_Right)
    assert "Single experts are not compared" in results.note.text()
    for number, ratings in enumerate(simulate_ratings(2)):
        workspace.panel.add_expert(f"Real name {number}", ratings)
    workspace.set_profile(load_profile("published"))
    assert not results.isVisible()
    settle()
    assert [method.name for method in results.table.rows] == ["Panel", "Expert 1", "Expert 2"]
    assert results.comparison.jury == workspace.jury

    qtbot.keyClick(results.table, Qt.Key.Key_Down)
    results.views.setCurrentIndex(1)
    settle()
    assert results.scatter.content.plots[1].titleLabel.text == "Expert 2"

    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "out.xlsx")
    qtbot.mouseClick(page.export, Qt.MouseButton.LeftButton)
    settle()
    assert len(open_table(tmp_path / "out.xlsx").rows) == 14
