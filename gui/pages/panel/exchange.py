"""Brings returned packs, rating tables and rules files into the open study."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from roadjury.engine.panel.rules_document import load_rules
from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.gui.pages.panel.names import name_filter
from roadjury.gui.state.workspace import Workspace
from roadjury.sessions.panel.packs import Merged

if TYPE_CHECKING:
    from roadjury.sessions.panel.rating_import import IfDifferent
    from roadjury.sessions.panel.rating_sources import Delivery


class RatingImporter(QObject):
    """One for each workspace, so that the Experts page hears of files dropped anywhere."""

    reported = Signal(str, str)
    """A report, and its kind of notice."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace

    @classmethod
    def of(cls, workspace: Workspace) -> "RatingImporter":
        return workspace.findChild(cls) or cls(workspace)

    def start(self, paths: Sequence[Path]) -> None:
        store = self._workspace.panel

        def read(progress: Progress) -> tuple["Delivery", list[str]]:
            from roadjury.sessions.panel.rating_import import attributed, differences
            from roadjury.sessions.panel.rating_sources import read_delivery

            delivery = read_delivery(store.study, paths, progress)
            counts = ((s, differences(store, attributed(store, delivery, s))) for s in delivery.submissions)
            lines = (f"{each.name}: {counted(n, 'rule')} ({each.source})" for each, n in counts if n)
            return delivery, list(map(name_filter(store), lines))

        self._workspace.jobs.run(f"ratings {paths}", "Reading ratings", read, lambda read: self._merge(*read))

    def _merge(self, delivery: "Delivery", contradictions: list[str]) -> None:
        from roadjury.sessions.panel.rating_import import IfDifferent, import_delivery

        store, notes = self._workspace.panel, list[str]()
        choice = ask_about_differences(contradictions) if contradictions else IfDifferent.KEEP
        if choice is None:
            return

        def decide(source: str, different: int) -> IfDifferent:
            if choice == IfDifferent.KEEP:
                notes.append(f"{source}: {counted(different, 'differing answer')} left out.")
            return choice

        def merge(_: Progress) -> list[Merged]:
            if (delivery.packs or delivery.submissions) and store.study.is_on_disk:
                store.study.backup("before merge")
            return import_delivery(store, delivery, lambda each, count: decide(each.source, count))

        # Untitled, so it offers no Cancel: a merge is one transaction, which cannot stop halfway.
        self._workspace.jobs.run(
            f"merge {id(delivery)}",
            "",
            merge,
            lambda merged: self._report(merged, [*map(str, delivery.refusals), *notes]),
        )

    def _report(self, merged: list[Merged], problems: list[str]) -> None:
        news = [each for each in merged if each.new_count]
        lines = [
            f"{each.expert.name} is removed, so {each.source} does not count."
            for each in merged
            if each.expert.removed
        ]
        lines += [str(each.note) for each in merged if each.note]
        if news:
            answers, experts = sum(each.new_count for each in news), {each.expert.id for each in news}
            lines.insert(0, f"Merged {counted(answers, 'answer')} from {counted(len(experts), 'expert')}.")
        if stale := sorted(
            {each.source for each in merged if not each.note} - {each.source for each in news}
        ):
            lines.append(f"Nothing new in {', '.join(Path(source).name for source in stale)}.")
        text = name_filter(self._workspace.panel)("\n".join(lines[:1] + problems + lines[1:]))
        self.reported.emit(text, "error" if problems else "info")


def import_ratings(workspace: Workspace, paths: Sequence[Path]) -> None:
    workspace.go_to("experts")
    RatingImporter.of(workspace).start(paths)


def import_rules(workspace: Workspace, path: Path) -> None:
    """Adds a rules.json to the study's frozen rule bases, and judges the trips with it."""

    def show(key: str) -> None:
        workspace.use_rule_base(key)
        workspace.go_to("consensus")

    workspace.jobs.run(f"rules {path}", "", lambda _: workspace.panel.frozen.adopt(load_rules(path)), show)


def ask_about_differences(contradictions: list[str]) -> "IfDifferent | None":
    from roadjury.sessions.panel.rating_import import IfDifferent

    text = "The study already has other answers from:\n\n" + "\n".join(contradictions[:12])
    box = QMessageBox(QApplication.activeWindow())
    box.setWindowTitle("The answers differ")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text + ("\n…" if contradictions[12:] else ""))
    titles = ("Keep the study's", "Use the file's", "Add as another expert")
    buttons = [box.addButton(title, QMessageBox.ButtonRole.ActionRole) for title in titles]
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    return next((c for b, c in zip(buttons, IfDifferent, strict=True) if b is box.clickedButton()), None)
