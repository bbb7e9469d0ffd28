"""The menu bar, and the commands that pages can ask for by key."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from roadjury.gui.shell.host import StudyHost
from roadjury.gui.shell.opener import Opener
from roadjury.gui.shell.page_list import PAGES
from roadjury.gui.widgets import preferences
from roadjury.gui.widgets.theme import THEMES

_Key = QKeySequence.StandardKey
_PAGE_COMMANDS = ("undo", "redo", "save_picture")
"""Offered where the page on show has a method of that name."""


def build_menus(window: StudyHost, opener: Opener) -> dict[str, QAction]:
    commands: dict[str, QAction] = {}

    def add(
        menu: QMenu, key: str, text: str, run: Callable[[], object], shortcut: _Key | str = ""
    ) -> QAction:
        action = commands[key] = menu.addAction(text)
        action.setShortcut(QKeySequence(shortcut))
        action.triggered.connect(lambda: run())
        return action

    def on_page(method: str) -> Callable[[], object]:
        return lambda: getattr(window.view.current, method)()

    def export(kind: str) -> None:
        from roadjury.gui.shell.export.commands import export_report, export_tables

        (export_report if kind == "report" else export_tables)(window, window.workspace)

    file = window.menuBar().addMenu("&File")
    add(file, "new_study", "&New study…", opener.new_study, _Key.New)
    add(file, "open_study", "&Open study or pack…", opener.ask_study, _Key.Open)
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(_list_recent, recent, opener))
    add(file, "save_as", "Save study &as…", opener.save_as, "Ctrl+Shift+S")
    add(file, "demo", "Try the &demo", opener.demo)
    add(file, "fresh_demo", "Start the demo afres&h", opener.fresh_demo)
    file.addSeparator()
    add(file, "add_trips", "Add &trips…", opener.ask_trips, "Ctrl+T")
    add(file, "add_folder", "Add a &folder of trips…", opener.ask_folder, "Ctrl+Shift+T")
    add(file, "import_trip", "Add a trip, choosing &columns…", opener.ask_trip_with_columns)
    add(file, "follow", "Follow a &live log…", opener.ask_live_log, "Ctrl+L")
    add(file, "reread", "Read all trips a&gain", lambda: window.workspace.importer.reread())
    file.addSeparator()
    add(file, "export_tables", "&Export tables…", partial(export, "tables"), "Ctrl+Shift+E")
    add(file, "export_report", "&Write a report…", partial(export, "report"), "Ctrl+R")
    add(file, "save_picture", "Save &plot…", on_page("save_picture"))
    file.addSeparator()
    add(file, "quit", "&Quit", window.close, "Ctrl+Q")

    edit = window.menuBar().addMenu("&Edit")
    add(edit, "undo", "&Undo", on_page("undo"), _Key.Undo)
    add(edit, "redo", "&Redo", on_page("redo"), _Key.Redo)

    view = window.menuBar().addMenu("&View")
    for number, (key, entry) in enumerate(PAGES.items()):
        add(
            view,
            f"page_{key}",
            entry.title,
            partial(window.show_page, key),
            f"Ctrl+{number}" if number < 10 else "",
        )
    view.addSeparator()
    themes = QActionGroup(view)
    for theme, text in zip(THEMES, ("The &system's colours", "&Light", "&Dark"), strict=True):
        action = themes.addAction(add(view, f"theme_{theme}", text, partial(window.set_theme, theme)))
        action.setCheckable(True)
        action.setChecked(theme == preferences.get("theme", "system"))

    help_menu = window.menuBar().addMenu("&Help")
    add(
        help_menu,
        "help",
        "&Manual",
        lambda: import_module("roadjury.gui.shell.help").show_manual(
            window, PAGES[window.view.current_key].manual
        ),
        "F1",
    )
    add(
        help_menu,
        "about",
        "&About RoadJury",
        lambda: import_module("roadjury.gui.shell.help").show_about(window),
    )
    return commands


def enable_commands(window: StudyHost, commands: dict[str, QAction]) -> None:
    """None in rating mode, where a shortcut would reveal the rest of the program."""
    for key, action in commands.items():
        offered = key not in _PAGE_COMMANDS or hasattr(window.view.current, key)
        action.setEnabled(offered and not window.workspace.in_rating_mode)


def _list_recent(menu: QMenu, opener: Opener) -> None:
    menu.clear()
    for path in preferences.recent_studies():
        action = menu.addAction(str(path).replace("&", "&&"))
        action.triggered.connect(lambda _=False, path=path: opener.open([path]))
    if menu.isEmpty():
        menu.addAction("No studies yet").setEnabled(False)
